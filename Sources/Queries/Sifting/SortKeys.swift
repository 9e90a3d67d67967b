import Catalogue
import MovieModel

/// What a `PackedListing` sorts by.
struct SortKeys {
    typealias Bounds = (block: Int, lowest: Int, highest: Int)

    let isDecimal: Bool
    /// Of each block that has any keys. They may be wider than its keys are.
    let bounds: () throws -> [Bounds]
    let read: (_ block: Int) throws -> ColumnBlock
    /// The movies that have a key.
    let holders: (_ block: Int) throws -> Selection
}

extension SortKeys {
    init(_ column: PackedColumn, in tables: PackedTables) {
        self.init(
            isDecimal: column.isDecimal, bounds: { try tables.bounds(of: column) },
            read: { try tables.read(column, block: $0) },
            holders: { try tables.read(column, block: $0).select(Int.min...Int.max) })
    }

    init(weighedRatingsIn tables: PackedTables) throws {
        let weights = try RatingWeights(in: tables)
        let plain = SortKeys(.rating, in: tables)
        self.init(
            isDecimal: true, bounds: { try plain.bounds().map(weights.bounds) },
            read: {
                ColumnBlock(ratings: try plain.read($0), votes: try tables.read(.votes, block: $0), weights: weights)
            },
            holders: plain.holders)
    }

    /// Without a history, what is recommended is what is best.
    init(_ ranking: Ranking, blocks: [Int], in tables: PackedTables) throws {
        guard !ranking.isEmpty else {
            let best = try SortKeys(weighedRatingsIn: tables)
            self.init(
                isDecimal: true, bounds: best.bounds, read: { try best.read($0).keeping(ranking.rateable(in: $0)) },
                holders: { try best.holders($0).intersection(ranking.rateable(in: $0)) })
            return
        }
        self.init(
            isDecimal: true, bounds: { blocks.map { ($0, .min, .max) } },
            read: { ColumnBlock(decimals: try ranking.values(in: $0)) },
            holders: { _ in .all })
    }
}
