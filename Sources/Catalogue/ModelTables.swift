import Encodings
import MovieModel
import SQLite

/// What one feed of ratings has taught: its films by their IMDb ids, and a lesson about each.
package struct ModelTables {
    private let feed: Int
    private let connection: Connection

    package init(feed: Int, connection: Connection) {
        self.feed = feed
        self.connection = connection
    }

    /// That of the feed with the highest priority, and its films as a JSON array. Nil if nothing has been learnt.
    package static func foremost(in connection: Connection) throws -> (tables: ModelTables, films: String)? {
        try connection.one(
            "SELECT m.feed, films FROM model m JOIN feed f ON f.id = m.feed ORDER BY priority DESC, name LIMIT 1"
        ) {
            (ModelTables(feed: $0[0], connection: connection), $0.string(1) ?? "[]")
        }
    }

    package func forEachLesson(at places: ClosedRange<Int> = 0...0xFFFF, _ body: (_ place: Int, Bytes) -> Void) throws {
        try connection.statement("SELECT id, weights FROM lesson WHERE id BETWEEN ? AND ?")
            .forEachRow([id(at: places.lowerBound), id(at: places.upperBound)]) {
                body($0[0] & 0xFFFF, $0.bytes(1) ?? .empty)
            }
    }

    /// Call it in a transaction, so that the old one answers until the new one is whole.
    package func replace(films: [IMDbID], lessons: [[UInt8]]) throws {
        try forget()
        try connection.run("INSERT INTO model VALUES (?, ?)", feed, films.map(\.description).json)
        for (place, lesson) in lessons.enumerated() where !lesson.isEmpty {
            try lesson.withUnsafeBufferPointer {
                try connection.run("INSERT INTO lesson VALUES (?, ?)", id(at: place), Value.blob($0))
            }
        }
    }

    package func forget() throws {
        try connection.run("DELETE FROM model WHERE feed = ?", feed)
        try connection.run("DELETE FROM lesson WHERE id BETWEEN ? AND ?", id(at: 0), id(at: 0xFFFF))
    }

    private func id(at place: Int) -> Int { feed << 16 | place }
}
