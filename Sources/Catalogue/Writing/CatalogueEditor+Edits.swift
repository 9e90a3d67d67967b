import SQLite

extension CatalogueEditor {
    /// The one way in which listings come, change and go. Call it within a transaction.
    ///
    /// Each strategy takes the edits that it can do more cheaply than the next, and the last takes all that are left.
    package func apply(_ edits: [Edit]) throws {
        let additions = LoneAdditions(editor: self)
        try EditBatch.apply(edits.filter { try !additions.take($0) }, with: self)
        try countListings(after: edits)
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
