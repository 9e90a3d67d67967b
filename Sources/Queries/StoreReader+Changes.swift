import Catalogue
import Encodings
import MovieModel
import SQLite
import SyncAPI

package struct ChangePage: Sendable {
    package fileprivate(set) var changes: [Change] = []
    /// Where the next page starts, which may be beyond the last change.
    package fileprivate(set) var end: Token
    package fileprivate(set) var hasMore: Bool = true
}

extension StoreReader {
    /// Changes to the movies that the client has, and once there are no more of those, the movies that it lacks.
    package func changes(since token: Token?, skippingScores: Bool) throws -> ChangePage {
        try snapshot {
            let head = try Token.head(in: connection)
            try token?.validate(in: connection, head: head)
            let known = token?.movie ?? 0
            var page = ChangePage(
                end: Token(epoch: head.epoch, movie: known, change: known == 0 ? head.change : token?.change ?? 0))
            var bytes = 0
            func append(_ id: Int) throws {
                page.changes.append(try change(of: id, at: page.end))
                bytes += arena.byteCount
            }
            var isFull: Bool { page.changes.count >= Self.pageSize || bytes >= MoviePage.byteBudget }

            let number = skippingScores ? "content_number" : "number"
            // A movie beyond the client's last has no line for its removal, unless a merge may have named it.
            // The unary plus keeps SQLite on the index of numbers.
            let edits = try connection.all(
                """
                SELECT \(number), movie FROM change c
                WHERE \(number) > ? AND (+movie <= ? OR removed_at IS NOT NULL
                    AND EXISTS (SELECT 1 FROM change WHERE merged_into = c.movie))
                ORDER BY \(number) LIMIT ?
                """, page.end.change, known, Self.pageSize
            ) { (number: $0[0], movie: $0[1]) }
            for edit in edits where !isFull {
                page.end.change = edit.number
                try append(edit.movie)
            }
            guard !isFull else { return page }

            page.end.change = head.change
            for id in try connection.integers(
                "SELECT id FROM movie WHERE id > ? ORDER BY id LIMIT ?", known, Self.pageSize)
            where !isFull {
                page.end.movie = id
                try append(id)
            }
            if !isFull {
                page.end = head
                page.hasMore = false
            }
            return page
        }
    }

    /// With those that they were merged into. Nil if the history has forgotten some, or if they are so many that starting afresh is quicker.
    package func movies(changedSince token: Token) throws -> [Int]? {
        let most = 1000
        guard try connection.integer("SELECT pruned_change FROM totals") ?? 0 <= token.change else { return nil }
        let changed = try connection.all(
            "SELECT movie, merged_into FROM change WHERE number > ? LIMIT ?", token.change, most
        ) { [$0[0], $0.integer(1)].compactMap(\.self) }
        let added = try connection.integers("SELECT id FROM movie WHERE id > ? LIMIT ?", token.movie, most)
        return changed.count + added.count < most ? changed.joined() + added : nil
    }

    /// A merge names the movie at the end of its chain of merges, and is a deletion if that one is gone too.
    private func change(of id: Int, at token: Token) throws -> Change {
        var change = Change()
        change.token = token.description
        change.id = id
        change.movie = try movie(id)
        change.heir = change.movie == nil ? try connection.heir(of: id) : nil
        if change.movie != nil { change.kind = .upsert } else if change.heir != nil { change.kind = .merge }
        return change
    }

    private static var pageSize: Int { 200 }
}

extension Connection {
    /// The movie itself, or the one at the end of its chain of merges; nil if that is gone.
    package func heir(of movie: Int) throws -> Int? {
        let query = """
            WITH RECURSIVE heir (id) AS (SELECT ? UNION SELECT merged_into FROM change JOIN heir ON movie = heir.id)
            SELECT id FROM heir JOIN movie USING (id)
            """
        return try integer(query, movie)
    }
}
