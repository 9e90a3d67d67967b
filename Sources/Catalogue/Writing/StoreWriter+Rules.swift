import MovieModel
import SQLite

extension StoreWriter {
    /// Returns whether the feed was known with other rules. Call it within a transaction.
    package func register(_ name: String, rules: MergeRules) throws -> Bool {
        let old = try connection.one(
            "SELECT \(MergeRules.columns) FROM feed WHERE name = ?", name
        ) { MergeRules($0, from: 0) }
        guard old != rules else { return false }
        if old == nil {
            // Ids start from zero, since SQLite stores 0 and 1 in no bytes and every movie names its feed.
            try connection.run(
                "INSERT INTO feed (id, name, priority, matches) SELECT ifnull(max(id) + 1, 0), ?, 0, 0 FROM feed", name)
        }
        try connection.run(
            "UPDATE feed SET (\(MergeRules.columns)) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE name = ?",
            rules.priority, rules.match.rawValue, rules.addsMovies, rules.storedLinks,
            rules.ownership.profile, rules.ownership.isWatched, rules.ownership.isWanted, rules.ownership.isWritten,
            name)
        guard let old else { return false }
        var review = OwedReview.merging
        if old.match != rules.match || old.links != rules.links { review = .matching }
        if old.addsMovies != rules.addsMovies { review = .regrouping }
        if old.ownership != rules.ownership { review = .reassigning }
        try settlement.owe(review, feed: name)
        return true
    }
}
