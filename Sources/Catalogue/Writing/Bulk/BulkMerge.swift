import Encodings
import MovieModel
import SQLite

/// Makes many merges so that each page of the store is written about once, a transaction at a time.
///
/// A merge has two sides, which lie in unrelated orders. So the postponed edits are first made in the order of the
/// movies that stay. The movies that go *linger* as they were, and a second pass deletes them in their own order.
/// Until then the row in `listing` still names the one that lingers, and whoever edits that is led to its heir.
struct BulkMerge {
    let owner: BulkOwner
    let editor: CatalogueEditor

    private var connection: Connection { editor.connection }
    private var postponed: PostponedEdits { PostponedEdits(owner: owner, connection: connection) }

    /// Those that have work left.
    static func owners(in connection: Connection, except busy: Set<BulkOwner>) throws -> [BulkOwner] {
        try connection.integers("SELECT owner FROM postponed UNION SELECT owner FROM lingering").map(BulkOwner.init)
            .filter { !busy.contains($0) }
    }

    /// The edits and the movies that are left.
    var remaining: (postponed: Int, lingering: Int) {
        get throws {
            let lingering = try connection.integer("SELECT count(*) FROM lingering WHERE owner = ?", owner.number)
            return (try postponed.count, lingering ?? 0)
        }
    }

    /// Goes about `limit` edits or movies further, within a transaction.
    func step(limit: Int) throws {
        let texts = Arena(blockSize: 64 << 10)
        defer { extendLifetime(texts) }
        guard try postponed.count > 0 else { return try sweep(limit: limit) }
        try EditBatch.apply(postponed.take(limit: limit, into: texts), with: editor, lettingLingerFor: owner)
    }

    func sweep(limit: Int) throws {
        let query = "SELECT movie FROM lingering WHERE owner = ? ORDER BY movie LIMIT ?"
        let movies = try connection.integers(query, owner.number, limit)
        for movie in movies {
            defer { editor.arena.reset() }
            let row = try editor.load(movie)
            guard let heir = row.heir, let (feed, key) = row.owner else {
                throw Failure.corruptStore("movie \(movie) lingers without a listing")
            }
            editor.listingTables.move(Listing.Reference(feed: feed, key: key), from: movie, to: heir)
            try editor.remove(movie, row, mergedInto: heir)
            editor.packer.mark(movie, for: feed, false)
        }
        try connection.run("DELETE FROM lingering WHERE owner = ? AND movie <= ?", owner.number, movies.last)
    }
}
