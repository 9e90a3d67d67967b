import Encodings
import MovieModel
import SQLite

extension StoreWriter {
    /// Adds to `tally` which stored values a batch would blank. It writes nothing.
    package func blanking(by batch: PreparedBatch, feed name: String, addedTo tally: [String: Blanking])
        throws -> [String: Blanking]
    {
        let feed = try id(ofFeed: name)
        var tally = tally
        try connection.transaction(writing: false) {
            for entry in batch.listings.entries {
                defer { editor.arena.reset() }
                let reference = Listing.Reference(feed: feed, key: entry.key)
                guard let encoded = entry.encoded,
                    let stored = try Listing.find(reference, in: connection, into: editor.arena)
                else { continue }
                tally.count(replacing: stored.facts, with: Facts(encoded: encoded))
            }
        }
        extendLifetime(batch)
        return tally
    }

    /// After `countAbsentListings`: the titles of a few, the best-known first.
    package func examplesOfAbsentListings(of name: String) throws -> [String] {
        let query = """
            SELECT ifnull(m.title, a.key) FROM (SELECT * FROM temp.absent WHERE feed = ? LIMIT 1000) a
            CROSS JOIN listing l USING (feed, key) LEFT JOIN movie m ON m.id = l.movie
            LEFT JOIN score s ON s.movie = l.movie ORDER BY s.votes DESC, a.key LIMIT ?
            """
        return try connection.all(query, id(ofFeed: name), Hold.mostExamples) { $0.string(0) ?? "" }
    }
}
