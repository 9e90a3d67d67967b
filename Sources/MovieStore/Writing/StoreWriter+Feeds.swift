import Encodings
import MovieModel
import SyncAPI

/// What the store keeps about feeds and their runs, beside the catalogue.
extension StoreWriter {
    private static var runsKept: Int { 200 }

    /// Makes a feed known, or notes that its place in merging has changed. It writes only if either is so.
    package func register(feed name: String, priority: Int, matches: Bool) throws {
        try connection.transaction(writing: true) {
            let old = try connection.one("SELECT priority, matches FROM feed WHERE name = ?", name) {
                ($0[0], $0[1] == 1)
            }
            guard let old else {
                // From zero, since SQLite stores 0 and 1 in no bytes and every movie names its feed.
                return try connection.run(
                    """
                    INSERT INTO feed (id, name, priority, matches, has_matched)
                    SELECT ifnull(max(id) + 1, 0), ?1, ?2, ?3, ?3 FROM feed
                    """, name, priority, matches)
            }
            guard old != (priority, matches) else { return }
            try connection.run(
                "UPDATE feed SET priority = ?2, matches = ?3, has_matched = has_matched OR ?3 WHERE name = ?1", name,
                priority, matches)
            if old.0 != priority {
                try connection.run("UPDATE totals SET needs_merging = 1")
                settlement.restartMerging()
            }
            if old.1 != matches { try connection.run("UPDATE totals SET needs_matching = 1") }
        }
    }

    /// Every feed in the store, configured or not.
    package func feeds() throws -> [(name: String, state: FeedState, lastRun: Run?)] {
        let query =
            "SELECT name, state, (SELECT report FROM run WHERE feed = f.id ORDER BY id DESC LIMIT 1) FROM feed f"
        return try connection.all(query) { row in
            (row.string(0) ?? "", FeedState(json: row.parsedJSON(1) ?? .null), row.parsedJSON(2).map(Run.init))
        }
    }

    package func lastRunID() throws -> Int {
        try connection.integer("SELECT seq FROM sqlite_sequence WHERE name = 'run'") ?? 0
    }

    /// Saves a feed's state and, at the same stroke, a run and the problems that it found.
    package func save(_ state: FeedState, feed name: String, run: Run? = nil, problems: [Problem]? = nil) throws {
        let feed = try id(ofFeed: name)
        try connection.transaction(writing: true) {
            try connection.run("UPDATE feed SET state = ? WHERE id = ?", state.json.text, feed)
            if let problems {
                try connection.run("INSERT OR REPLACE INTO problem_list VALUES (?, ?)", feed, problems.json.text)
            }
            guard let run else { return }
            try connection.run("INSERT OR REPLACE INTO run VALUES (?, ?, ?)", run.id, feed, run.json.text)
            try connection.run(
                "DELETE FROM run WHERE feed = ?1 AND id <= (SELECT id FROM run WHERE feed = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
                feed, Self.runsKept)
        }
    }

    /// Forgets a feed whose listings and people have been removed.
    package func forget(feed name: String) throws {
        let feed = try id(ofFeed: name)
        defer { editor.tables.discard() }
        try connection.transaction(writing: true) {
            for table in ["run", "problem_list"] { try connection.run("DELETE FROM \(table) WHERE feed = ?", feed) }
            try connection.run("DELETE FROM feed WHERE id = ?", feed)
            try connection.execute(
                """
                DELETE FROM genre_set WHERE id NOT IN (SELECT genre_set FROM movie WHERE genre_set IS NOT NULL);
                DELETE FROM genre_member WHERE genre_set NOT IN (SELECT id FROM genre_set);
                """)
        }
    }
}

extension Statement {
    func parsedJSON(_ column: Int32) -> JSON? { bytes(column).flatMap { JSON(parsing: $0) } }
}
