import SQLite

/// How the sort `best` weighs a rating: as if each movie had some more votes for an ordinary one.
package struct RatingWeights {
    private static var ordinary: Double { 6.5 }

    private let addedVotes: Double

    /// They follow the best-known movie's votes, so they suit any source. A power of two keeps the order from drifting.
    package init(in tables: PackedTables) throws {
        let most = try tables.bounds(of: .votes).map(\.highest).max() ?? 0
        addedVotes = Double(max(32, most / 100)).binade
    }

    /// The same as `weighed`, of `score s`.
    package var sql: SQL {
        "((s.rating * ifnull(s.votes, 1) + \(addedVotes * Self.ordinary)) / (ifnull(s.votes, 1) + \(addedVotes)))"
    }

    package func weighed(_ rating: Double, votes: Int?) -> Double {
        let votes = Double(votes ?? 1)
        return (rating * votes + addedVotes * Self.ordinary) / (votes + addedVotes)
    }
}
