import Encodings
import MovieModel
import SQLite

extension StoreWriter {
    /// Adds to `tally` which stored values a batch would blank. It writes nothing.
    package func blanking(by batch: PreparedBatch, feed name: String, addedTo tally: [String: ImportGuard.Blanking])
        throws -> [String: ImportGuard.Blanking]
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
                let kept = FieldCensus.names(in: Facts(encoded: encoded))
                for field in FieldCensus.names(in: stored.facts) {
                    tally[field, default: ImportGuard.Blanking()].had += 1
                    if !kept.contains(field) { tally[field]?.wouldLose += 1 }
                }
            }
        }
        extendLifetime(batch)
        return tally
    }
}
