import Catalogue
import Encodings
import MovieModel
import Queries
import SQLite

/// A feed as one snapshot of the store has it, whether or not it is configured.
package struct StoredFeed: Sendable {
    package let name: String
    package let rules: MergeRules
    package let listings: Int
    package let state: FeedState
    /// Whether its movies have yet to be merged by new rules.
    package let owesMerging: Bool
}

extension StoreReader {
    package func feeds() throws -> [StoredFeed] {
        let query =
            "SELECT name, listings, state, owes, \(MergeRules.columns) FROM feed WHERE NOT is_written ORDER BY name"
        return try connection.all(query) { row in
            StoredFeed(
                name: row.string(0) ?? "", rules: MergeRules(row, from: 4), listings: row[1],
                state: FeedState(stored: row.bytes(2).flatMap { JSON(parsing: $0) } ?? .null), owesMerging: row[3] != 0)
        }
    }

    /// Newest first.
    package func runs(feed: String?, limit: Int) throws -> [Run] {
        try snapshot {
            try RunTables(connection: connection).runs(feed: feed.map(id(ofFeed:)), limit: limit)
        }
    }

    /// What the last run that read the feed could not read, and the conflicts that its listings are in now.
    package func problems(feed name: String) throws -> [Problem] {
        try snapshot {
            let feed = try id(ofFeed: name)
            let conflicts = try connection.all(
                "SELECT key, message FROM conflict WHERE feed = ? AND \(ConflictKind.isProblem) LIMIT 1000", feed
            ) {
                Problem(message: "listing \(($0.string(0) ?? "").quoted()): \($0.string(1) ?? "")")
            }
            return try RunTables(connection: connection).problems(feed: feed) + conflicts
        }
    }
}
