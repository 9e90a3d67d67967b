import Encodings
import MovieModel
import SQLite

/// The lists of genres, of which millions of movies share a few thousand.
final class GenreSets {
    private let connection: Connection
    private var recent: RecentValues<Int> = RecentValues()

    init(_ connection: Connection) { self.connection = connection }

    /// Adds the list if it is new.
    func id(of list: Bytes) throws -> Int {
        let hash = list.stableHash
        if let known = recent[hash] { return known }
        let id = try connection.integer("SELECT id FROM genre_set WHERE list = ?", list) ?? add(list)
        recent[hash] = id
        return id
    }

    /// For when the table has lost rows.
    func forget() { recent = RecentValues() }

    private func add(_ list: Bytes) throws -> Int {
        let id = (try connection.integer("SELECT max(id) FROM genre_set") ?? -1) + 1
        try connection.run("INSERT INTO genre_set VALUES (?, ?)", id, list)
        let words = TitleWords()
        for genre in JSON(parsing: list)?.strings ?? [] {
            try connection.run(
                "INSERT OR IGNORE INTO genre_member VALUES (?, ?, ?)", id, genre, genre.withBytes(words.nameHash))
        }
        return id
    }
}
