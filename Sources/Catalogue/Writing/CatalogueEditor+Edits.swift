import MovieModel
import SQLite

extension CatalogueEditor {
    /// The one way in which listings come, change and go. Call it within a transaction.
    ///
    /// Each strategy takes the edits that it can do more cheaply than the next, and the last takes all that are left.
    package func apply(_ edits: [Edit]) throws { try apply(edits, in: nil) }

    /// With an `owner`, the edits that merge movies are postponed, and it has to see its `BulkMerge` through.
    func apply(_ edits: [Edit], in owner: BulkOwner?) throws {
        let additions = LoneAdditions(editor: self)
        var postponed: [(edit: Edit, movie: Int)] = []
        var others: [Edit] = []
        for edit in edits where try !additions.take(edit) {
            if owner != nil, let movie = try postpone(edit) {
                postponed.append((edit, movie))
            } else {
                others.append(edit)
            }
        }
        if let owner { try PostponedEdits(owner: owner, connection: connection).add(postponed) }
        try EditBatch.apply(others, with: self, lettingLingerFor: nil)
        try countListings(after: edits)
    }

    /// Returns the movie that the edit will change; nil if it cannot wait.
    private func postpone(_ edit: Edit) throws -> Int? {
        switch edit.action {
        case .tie(.some, let movie?) where movie != Listing.noMovie: return movie
        case .set(let encoded):
            guard let hash = edit.prepared?.hash, let movie = try likelyMovie(of: Facts(encoded: encoded).ids) else {
                return nil
            }
            // Its row is written now, since these come in order of key.
            try listingTables.append(edit.reference, in: movie, hash: hash)
            return movie
        default: return nil
        }
    }

    /// The side with the IMDb id is the one that stays.
    private func likelyMovie(of ids: ExternalIDs) throws -> Int? {
        try connection.movies(claiming: ExternalIDs(imdb: ids.imdb)).first
            ?? connection.movies(claiming: ExternalIDs(tmdb: ids.tmdb, wikidata: ids.wikidata)).min()
    }

    private func countListings(after edits: [Edit]) throws {
        var rest = edits[...]
        while let feed = rest.first?.reference.feed {
            let own = rest.prefix { $0.reference.feed == feed }
            rest = rest.dropFirst(own.count)
            let growth = own.reduce(0) { $0 + $1.growth }
            if growth != 0 { try connection.run("UPDATE feed SET listings = listings + ? WHERE id = ?", growth, feed) }
        }
    }
}
