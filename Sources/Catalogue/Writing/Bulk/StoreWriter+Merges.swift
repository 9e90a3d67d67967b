import SQLite

/// The steps of a feed's `BulkMerge`.
extension StoreWriter {
    /// How much is left of the merges that a feed's batches have postponed. Each counts twice, for its two passes.
    package func mergesLeft(by feed: String) throws -> Int {
        let remaining = try merge(of: feed).remaining
        return remaining.postponed * 2 + remaining.lingering
    }

    /// After the last batch: takes them about `limit` further.
    package func mergeMore(of feed: String, limit: Int) throws {
        let merge = try merge(of: feed)
        // More than this would take the daemon past 100 MB.
        let limit = min(limit, 40_000)

        // The cache has to hold the indexes of ids, which a step changes in no order.
        try withCache(kibibytes: 22_000) {
            try writing(for: feed) { try editor.transaction { try merge.step(limit: limit) } }
        }

    }

    /// Deletes some of the movies that linger, whoever has left them. Returns false once there are none.
    package func sweepAnyLingering() throws -> Bool {
        guard let owner = try connection.integer("SELECT owner FROM lingering LIMIT 1") else { return false }
        try editor.transaction { try BulkMerge(owner: BulkOwner(number: owner), editor: editor).sweep(limit: 25_000) }
        return true
    }

    private func merge(of feed: String) throws -> BulkMerge {
        BulkMerge(owner: BulkOwner(number: try id(ofFeed: feed)), editor: editor)
    }
}
