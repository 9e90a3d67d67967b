import Catalogue
import Encodings
import MovieModel
import SQLite

/// A read-only connection. Each method reads one snapshot and lets go of it before it returns.
package final class StoreReader {
    package let connection: Connection
    /// Holds the text of the movie that is being read.
    let arena: Arena = Arena()
    private(set) var feedNames: [Int: String] = [:]
    var lookahead: Lookahead?

    package init(path: String) throws {
        connection = try Connection(path: path, readOnly: true)
        // A first read opens the WAL, which then stays at hand whatever becomes of its name.
        try connection.execute("PRAGMA user_version")
        connection.onProgress { Task.isCancelled }
    }

    /// Runs `body`, whose statements end with `CancellationError` once `end` has passed.
    package func stopping<Result>(at end: ContinuousClock.Instant?, _ body: () throws -> Result) rethrows -> Result {
        guard let end else { return try body() }
        connection.onProgress(every: 2000) { Task.isCancelled || .now > end }
        defer { dropDeadline() }
        return try body()
    }

    /// Lifts the deadline of `stopping(at:)`, for work that is as long as the answer that was asked for.
    package func dropDeadline() { connection.onProgress { Task.isCancelled } }

    package func overview() throws -> Overview {
        try connection.transaction(writing: false) {
            let query =
                "SELECT name, listings, (SELECT count(*) FROM conflict WHERE feed = id AND \(ConflictKind.isUnmatched)) FROM feed"
            let feeds = try connection.all(query) { ($0.string(0) ?? "", (listings: $0[1], unmatched: $0[2])) }
            return Overview(
                movies: try connection.integer("SELECT movies FROM totals") ?? 0, token: try Token.head(in: connection),
                feeds: Dictionary(uniqueKeysWithValues: feeds))
        }
    }

    /// All that `body` reads is of one moment.
    package func snapshot<Result>(_ body: () throws -> Result) throws -> Result {
        defer { arena.reset() }
        guard !connection.isInTransaction else { return try body() }
        return try connection.transaction(writing: false) {
            feedNames = try connection.feedNames()
            return try body()
        }
    }

    package func id(ofFeed name: String) throws -> Int {
        guard let id = feedNames.first(where: { $0.value == name })?.key else {
            throw Failure.noSuchFeed(name, among: feedNames.values)
        }
        return id
    }

    /// Valid until the next row is read.
    func row(_ id: Int) throws -> MovieRow? {
        arena.reset()
        return try MovieRow.load(id, from: connection, into: arena)
    }

    func movie(_ id: Int) throws -> Movie? {
        try row(id).map { try connection.movie(id, row: $0, feedNames: feedNames) }
    }

    /// The first of these movies that fit into `budget` bytes, and always at least one.
    ///
    /// Each has its position in `feed`.
    func movies(_ ids: some Sequence<Int>, budget: Int = MoviePage.byteBudget, placedIn feed: String? = nil) throws
        -> [Movie]
    {
        var movies: [Movie] = []
        var bytes: Int = 0
        for id in ids where bytes < budget {
            arena.reset()
            let row = try MovieRow.require(id, from: connection, into: arena)
            var movie = try connection.movie(id, row: row, feedNames: feedNames)
            if let feed { movie.place(in: feed) }
            movies.append(movie)
            bytes += arena.byteCount
        }
        return movies
    }
}

extension Connection {
    package func movie(_ id: Int, row: MovieRow, feedNames: [Int: String]) throws -> Movie {
        let feeds = try row.owner.map { [$0.feed] } ?? integers("SELECT DISTINCT feed FROM member WHERE movie = ?", id)
        var entries: [ListedEntry] = []
        if row.hasEntries {
            try forEachEntry(of: id) { listing, entry in
                entries.append(ListedEntry(entry, feed: feedNames[listing.feed]))
            }
        }
        return Movie(
            id: id, facts: row.facts, credits: try credits(of: row), feeds: feeds.compactMap { feedNames[$0] }.sorted(),
            entries: entries)
    }

    func credits(of row: MovieRow) throws -> [Credit] {
        try Credit.list(row.facts.credits) { person in
            try one("SELECT name FROM person WHERE id = ? ORDER BY feed LIMIT 1", person) { $0.string(0) ?? "" }
        }
    }
}

package struct Overview: Sendable {
    package let movies: Int
    package let token: Token
    package let feeds: [String: (listings: Int, unmatched: Int)]
}

/// Some movies of a list or a search.
package struct MoviePage: Sendable {
    package static var byteBudget: Int { 1 << 20 }

    package let movies: [Movie]
    /// The cursor for the rest, if there is more.
    package let next: String?
    package let token: Token
    /// Why they may not be the movies that were meant.
    package let warnings: [String]
    /// Whether a search ends here although more movies match.
    package var isTruncated: Bool = false
}
