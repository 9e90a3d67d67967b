import Catalogue
import Encodings
import MovieModel
import SQLite

/// A random order of all ids, which can be read forwards and backwards without being written out.
struct Shuffle {
    let seed: Int
    /// The ids have twice so many bits.
    let halfBits: Int

    /// The number of places, not all of which have a movie.
    var count: Int { 1 << (2 * halfBits) }

    // Both are a Feistel network, which is one-to-one whatever its rounds do.
    func id(at place: Int) -> Int { mix(place, rounds: [0, 1, 2, 3, 4, 5]) }
    func place(of id: Int) -> Int { mix(id, rounds: [5, 4, 3, 2, 1, 0]) }

    private func mix(_ number: Int, rounds: [Int]) -> Int {
        let mask = 1 << halfBits - 1
        var halves = (kept: number >> halfBits, changed: number & mask)
        for round in rounds {
            let hash = withUnsafeBytes(of: halves.kept << 3 | round) {
                $0.assumingMemoryBound(to: UInt8.self).stableHash(after: UInt64(seed))
            }
            halves = (kept: halves.changed ^ Int(hash >> 1) & mask, changed: halves.kept)
        }
        return halves.changed << halfBits | halves.kept
    }
}

extension Shuffle {
    /// Small halves would mix badly.
    init(seed: Int, lastID: Int) {
        self.init(seed: seed, halfBits: max(5, (Int.bitWidth - lastID.leadingZeroBitCount + 1) / 2))
    }
}

/// The matches in a random order. It tries one id after another, so its time depends on their share and not on their number.
struct RandomListing: MovieListing {
    private let shuffle: Shuffle
    private let lastID: Int
    private let test: SQL
    private let matches: Matches

    /// A cursor carries its order on.
    init(seed: Int, after cursor: Cursor?, test: SQL, matches: Matches) throws {
        self.test = test
        self.matches = matches
        lastID = try Token.head(in: matches.connection).movie
        guard let cursor else {
            shuffle = Shuffle(seed: seed, lastID: lastID)
            return
        }
        guard let seed = cursor.value[0].integer, seed >= 0, let halfBits = cursor.value[1].integer,
            (1...18).contains(halfBits), (0..<1 << (2 * halfBits)).contains(cursor.id)
        else { throw Failure.badCursor }
        shuffle = Shuffle(seed: seed, halfBits: halfBits)
    }

    func cursor(at id: Int) -> Cursor { Cursor(sort: .random, value: [shuffle.seed, shuffle.halfBits].json, id: id) }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {

        var found: [Int] = []
        var place = cursor.map { shuffle.place(of: $0.id) + 1 } ?? 0
        let start = place
        // Rare matches are left to a scan, which passes over the others at next to no cost.
        while found.count < limit, place < shuffle.count, place - start < 4096 + found.count * 256 {
            let places = place..<min(shuffle.count, place + 512)
            found += try passing(among: places.map(shuffle.id(at:)).filter { $0 <= lastID }, limit: limit - found.count)
            place = places.upperBound
        }
        return try found.count < limit && place < shuffle.count
            ? found + scan(from: place, limit: limit - found.count) : found
    }

    private func passing(among ids: [Int], limit: Int) throws -> [Int] {
        try matches.connection.ids(of: "SELECT m.id FROM \(Ordering.tables(of: ids)) WHERE \(test) LIMIT \(limit)")
    }

    private func scan(from first: Int, limit: Int) throws -> [Int] {
        var places: [Int] = []
        for block in matches.blocks {
            let ids = try matches.selection(in: block).movies(of: block).filter { $0 < shuffle.count }
            places += ids.map(shuffle.place(of:)).filter { $0 >= first }
            if places.count / 2 > max(limit, 10_000) { places = Array(places.sorted().prefix(limit)) }
        }
        return places.sorted().prefix(limit).map(shuffle.id(at:))
    }
}
