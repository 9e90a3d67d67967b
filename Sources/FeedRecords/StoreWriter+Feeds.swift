import Catalogue
import Encodings
import MovieModel
import SQLite

/// What the store keeps about feeds and their runs, beside the catalogue.
extension StoreWriter {
    private var runTables: RunTables { RunTables(connection: connection) }

    /// Makes feeds and receivers known, all or none, and returns the feeds whose rules have changed.
    /// It writes only what is new.
    @discardableResult
    package func register(
        _ feeds: [(name: String, rules: MergeRules)], receivers: [String] = [], fromTMDB: [String] = []
    ) throws -> [String] {
        try connection.transaction(writing: true) {
            try register(receivers: receivers)
            let changed = try feeds.filter { try register($0.name, rules: $0.rules) }.map(\.name)
            for (name, _) in feeds {
                try connection.run(
                    "UPDATE feed SET is_from_tmdb = ?1 WHERE name = ?2 AND is_from_tmdb != ?1", fromTMDB.contains(name),
                    name)
            }
            return changed
        }
    }

    /// Puts what a feed of ratings has taught in place of what it taught before.
    package func save(films: [IMDbID], lessons: [[UInt8]], feed name: String) throws {
        let tables = ModelTables(feed: try id(ofFeed: name), connection: connection)
        try connection.transaction(writing: true) { try tables.replace(films: films, lessons: lessons) }
    }

    /// Every feed in the store, configured or not.
    package func feeds() throws -> [(name: String, state: FeedState, lastRun: Run?)] {
        try connection.all("SELECT id, name, state FROM feed WHERE NOT is_written") { row in
            let state = FeedState(stored: row.bytes(2).flatMap { JSON(parsing: $0) } ?? .null)
            return (row.string(1) ?? "", state, try runTables.runs(feed: row[0], limit: 1).first)
        }
    }

    package func lastRunID() throws -> Int {
        try connection.integer("SELECT seq FROM sqlite_sequence WHERE name = 'run'") ?? 0
    }

    /// Saves a feed's state and, at the same stroke, a run, the problems that it found and its event.
    package func save(_ state: FeedState, feed name: String, run: Run? = nil, problems: [Problem]? = nil) throws {
        let feed = try id(ofFeed: name)
        try connection.transaction(writing: true) {
            try connection.run("UPDATE feed SET state = ? WHERE id = ?", state.stored.text, feed)
            if let problems { try runTables.replaceProblems(of: feed, with: problems) }
            guard let run else { return }
            try runTables.save(run, feed: feed)
            try EventLog(connection: connection).noteOutcome(of: run, feed: feed, numberedBy: eventCounter)
        }
    }

    /// Forgets a feed whose listings and people have been removed.
    package func forget(feed name: String) throws {
        let feed = try id(ofFeed: name)
        try connection.transaction(writing: true) {
            try runTables.forget(feed: feed)
            try ModelTables(feed: feed, connection: connection).forget()
            try Arrivals(feed: feed, connection: connection).forgetDeparted()
            try connection.run("DELETE FROM fetched WHERE feed = ?", feed)
            try connection.run("DELETE FROM feed WHERE id = ?", feed)
        }
    }
}
