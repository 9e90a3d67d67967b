import Catalogue
import SQLite

/// The movies that pass a query's filters in one snapshot, worked out a block at a time.
struct Matches {
    /// Those in which there can be any, from the lowest.
    let blocks: [Int]
    let connection: Connection
    private let sieve: Sieve
    private let candidates: [Int: Selection]

    init(_ sieve: Sieve, connection: Connection) throws {
        self.sieve = sieve.ordered
        self.connection = connection
        candidates = try sieve.bound ?? PackedTables(connection).marks(of: PackedTables.catalogue)
        blocks = candidates.keys.sorted()
    }

    /// With `narrow`, only those that it leaves, which saves trying the others.
    func selection(in block: Int, narrow: (Selection) throws -> Selection = { $0 }) throws -> Selection {
        guard let candidates = candidates[block] else { return .none }
        try connection.checkProgress()
        return try sieve.sift(narrow(candidates), of: block, in: connection)
    }

    func count(upTo limit: Int) throws -> Int {
        var count = 0
        for block in blocks where count < limit { count += try selection(in: block).count }
        return min(count, limit)
    }

    /// By block.
    func all() throws -> [Int: Selection] {
        Dictionary(uniqueKeysWithValues: try blocks.map { ($0, try selection(in: $0)) }.filter { !$1.isEmpty })
    }

    /// From the lowest.
    func ids(upTo limit: Int = .max) throws -> [Int] {
        var ids: [Int] = []
        for block in blocks where ids.count < limit { ids += try selection(in: block).movies(of: block) }
        return Array(ids.prefix(limit))
    }
}
