import Encodings
import SQLite

/// Runs get columns of their own, each feed a baseline for the import guard, and merged listings lose their copies.
///
/// It is released, so nothing in this folder may ever make another result.
enum Format2 {
    static let migration: Migration = Migration(
        name: "runs, baselines and merged listings", room: { (8 << 20) + $0 / 2 },
        perform: { connection, advance in
            try convertFeedStates(in: connection, advance: advance)
            try connection.execute(tables)
            try convertSharedListings(in: connection, advance: advance)
            try indexNames(in: connection)
            try indexKnownTitles(in: connection)
        })

    /// Format 1 had a whole copy of each merged listing, and no hash for it.
    private static func convertSharedListings(in connection: Connection, advance: (Double) -> Void) throws {
        let lastMovie = try connection.integer("SELECT last_movie FROM totals") ?? 0
        var last = 0
        while let movie = try connection.integer("SELECT min(movie) FROM shared_listing WHERE movie > ?", last) {
            try convertListings(of: movie, in: connection)
            last = movie
            advance(0.5 + Double(movie) / Double(lastMovie) / 2)
        }
        try connection.execute(
            """
            DROP TABLE shared_listing;
            -- A rating that lost a tie may now win it by its votes.
            UPDATE feed SET owes = max(owes, 1) WHERE id IN (SELECT feed FROM member WHERE rating IS NOT NULL AND votes);
            """)
    }

    private static func convertListings(of movie: Int, in connection: Connection) throws {
        let merged = try connection.one("SELECT \(Format1Facts.ofMovies) WHERE m.id = ?", movie) {
            Format1Facts($0, from: 0)
        }
        guard let merged else { throw Connection.corruption("movie \(movie) is missing") }
        let query = """
            SELECT l.rowid, l.facts FROM shared_listing l JOIN feed f ON f.id = l.feed
            WHERE l.movie = ? ORDER BY f.priority DESC, f.name, l.key
            """
        let listings = try connection.all(query, movie) {
            (row: $0[0], facts: Format1Facts(encoded: $0.bytes(1) ?? .empty))
        }
        // In format 1 the first listing with a rating gave it, as if no two had one priority.
        let rated = listings.first { $0.facts.rating != nil } ?? listings.first { $0.facts.votes != nil }
        let popular = listings.first { $0.facts.popularity != nil }
        for (row, facts) in listings {
            try connection.run(
                "INSERT OR REPLACE INTO listing SELECT feed, key, movie, ? FROM shared_listing WHERE rowid = ?",
                facts.hash, row)
            var rest = facts
            let shared = rest.removeValues(
                sharedWith: merged, givesRating: row == rated?.row, givesPopularity: row == popular?.row)
            try rest.content.withUnsafeBufferPointer { content in
                try connection.run(
                    """
                    INSERT INTO member SELECT movie, feed, key, age, ?, ?, ?, ?, ?, 'Q' || ?, ?, follows_feed,
                        iif(follows_feed IS NULL, NULL, ifnull(follows_key, '')), ?
                    FROM shared_listing WHERE rowid = ?
                    """, shared, rest.rating, rest.votes, rest.popularity, rest[.tmdbID], rest[.wikidataID],
                    rest[.year], Value.blob(content), row)
            }
        }
    }
}
