import SQLite

/// How the sort `best` weighs a rating: as if each movie had some more votes for an ordinary one.
package struct RatingWeights {
    private static var ordinary: Double { 6.5 }

    private let addedVotes: Double
    /// By block.
    private let mostVotes: [Int: Int]

    /// They follow the best-known movie's votes, so they suit any source. A power of two keeps the order from drifting.
    package init(in tables: PackedTables) throws {
        mostVotes = Dictionary(uniqueKeysWithValues: try tables.bounds(of: .votes).map { ($0.block, $0.highest) })
        let most = mostVotes.values.max() ?? 0
        addedVotes = Double(max(32, most / 100)).binade
    }

    /// The same as `weighed`, of `score s`.
    package var sql: SQL {
        "((s.rating * ifnull(s.votes, 1) + \(addedVotes * Self.ordinary)) / (ifnull(s.votes, 1) + \(addedVotes)))"
    }

    /// Keys between which lie all the weighed ratings of a block, from those of its ratings.
    package func bounds(of block: Int, lowest: Int, highest: Int) -> (block: Int, lowest: Int, highest: Int) {
        let ends = [lowest, highest].map { weighed(PackedColumn.decimal(of: $0), votes: max(1, mostVotes[block] ?? 1)) }
        // The margin is for rounding.
        return (
            block, PackedColumn.key(of: min(ends[0], Self.ordinary) - 1e-9),
            PackedColumn.key(of: max(ends[1], Self.ordinary) + 1e-9)
        )
    }

    func weighed(_ rating: Double, votes: Int?) -> Double {
        let votes = Double(votes ?? 1)
        return (rating * votes + addedVotes * Self.ordinary) / (votes + addedVotes)
    }
}
