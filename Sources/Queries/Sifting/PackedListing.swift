import Catalogue
import Encodings
import MovieModel
import SQLite

/// The matches in the order of a packed column, and then those without a value by their ids.
///
/// It reads the blocks with the best values first, and stops once no other block can add to the page.
struct PackedListing: MovieListing {
    /// A movie's place, with its key and id turned so that the order always ascends.
    private struct Rank: Comparable {
        let key: Int
        let id: Int

        static func < (left: Rank, right: Rank) -> Bool { (left.key, left.id) < (right.key, right.id) }
    }

    private let sort: MovieQuery.Sort
    /// Nil for the order in which they were added.
    private let column: SortKeys?
    private let keysAscend: Bool
    private let idsAscend: Bool
    private let matches: Matches

    /// Nil for a sort that only SQL can make.
    init?(_ sort: MovieQuery.Sort, isReversed: Bool, ranking: Ranking? = nil, matches: Matches) throws {
        let tables = PackedTables(matches.connection)
        switch sort {
        case .rating: column = SortKeys(.rating, in: tables)
        case .votes: column = SortKeys(.votes, in: tables)
        case .popularity: column = SortKeys(.popularity, in: tables)
        case .year: column = SortKeys(.year, in: tables)
        case .released: column = SortKeys(.released, in: tables)
        case .best: column = try SortKeys(weighedRatingsIn: tables)
        case .recommended, .similar: column = try ranking.map { try SortKeys($0, blocks: matches.blocks, in: tables) }
        case .added: column = nil
        default: return nil
        }
        self.sort = sort
        self.matches = matches
        keysAscend = isReversed
        idsAscend = sort.hasOldestFirstAmongEquals != isReversed
    }

    func cursor(at id: Int) throws -> Cursor {
        guard let column else { return Cursor(sort: sort, value: id.json, id: id) }
        let key = try column.read(Selection.block(of: id))[Selection.slot(of: id)]
        return Cursor(sort: sort, value: column.isDecimal ? key.map(PackedColumn.decimal(of:)).json : key.json, id: id)
    }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {
        guard let column else { return try byID(after: cursor?.id, ascending: idsAscend, limit: limit) }
        if let cursor, cursor.value == .null { return try byID(after: cursor.id, ascending: true, limit: limit) }
        let start = try cursor.map { cursor in
            guard let key = column.isDecimal ? cursor.value.number.map(PackedColumn.key(of:)) : cursor.value.integer
            else {
                throw Failure.badCursor
            }
            // Each rating puts all the values of a ranking on a new scale, so only the cursor's movie still tells the place.
            let isRanked =
                sort.isRanked && matches.blocks.contains(Selection.block(of: cursor.id))
            let current =
                isRanked ? try column.read(Selection.block(of: cursor.id))[Selection.slot(of: cursor.id)] : nil
            return rank(key: current ?? key, id: cursor.id)
        }
        let found = try leaders(by: column, after: start, limit: limit).map { idsAscend ? $0.id : ~$0.id }
        return try found + byID(after: nil, ascending: true, limit: limit - found.count)
    }

    private func leaders(by column: SortKeys, after start: Rank?, limit: Int) throws -> [Rank] {
        guard limit > 0 else { return [] }
        var leaders: [Rank] = []
        // Once there are enough, what another has to beat.
        var last: Rank?
        for (block, best) in try blocks(of: column, after: start) {
            if let last, last < best { break }
            var keys = ColumnBlock.empty
            let selection = try matches.selection(in: block) { candidates in
                keys = try column.read(block)
                let ranks = (start?.key ?? .min)...(last?.key ?? .max)
                return candidates.intersection(
                    keys.select(keysAscend ? ranks : ~ranks.upperBound ... ~ranks.lowerBound))
            }
            for (slot, key) in keys.keys(of: selection) {
                let rank = rank(key: key, id: Selection.movie(at: slot, of: block))
                if start.map({ $0 < rank }) ?? true, last.map({ rank < $0 }) ?? true { leaders.append(rank) }
            }
            if leaders.count / (last == nil ? 1 : 2) >= limit {
                leaders = Array(leaders.sorted().prefix(limit))
                last = leaders.last
            }
        }
        return Array(leaders.sorted().prefix(limit))
    }

    /// Those that can have a movie after `start`, each with the best rank that it can have, and in that order.
    private func blocks(of column: SortKeys, after start: Rank?) throws -> [(block: Int, best: Rank)] {
        let blocks = try column.bounds().compactMap { block, lowest, highest -> (block: Int, best: Rank)? in
            let firstID = Selection.movie(at: idsAscend ? 0 : Selection.slots - 1, of: block)
            let ends = [rank(key: lowest, id: firstID), rank(key: highest, id: firstID)].sorted()
            return ends[1].key >= start?.key ?? .min ? (block, ends[0]) : nil
        }
        return blocks.sorted { $0.best < $1.best }
    }

    /// The matches that have no key.
    private func byID(after start: Int?, ascending: Bool, limit: Int) throws -> [Int] {
        func isLater(_ id: Int) -> Bool { start.map { ascending ? id > $0 : id < $0 } ?? true }
        var found: [Int] = []
        for block in ascending ? matches.blocks : matches.blocks.reversed() where found.count < limit {
            guard isLater(Selection.movie(at: ascending ? Selection.slots - 1 : 0, of: block)) else { continue }
            let selection = try matches.selection(in: block) { candidates in
                candidates.subtracting(
                    try column?.holders(block) ?? .none)
            }
            let ids = selection.movies(of: block).filter(isLater)
            found += (ascending ? ids : ids.reversed()).prefix(limit - found.count)
        }
        return found
    }

    private func rank(key: Int, id: Int) -> Rank { Rank(key: keysAscend ? key : ~key, id: idsAscend ? id : ~id) }
}

extension MovieQuery.Sort {
    var hasOldestFirstAmongEquals: Bool { self != .year && self != .added }
}
