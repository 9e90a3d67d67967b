import Encodings
import MovieModel
import SQLite

/// One column's keys for one block. Each key is there once, so a test is made of a few keys and not of every movie.
package struct ColumnBlock: Sendable {
    /// Stands for a movie's key where it has none, or where there is no movie.
    package static var missing: Int { .min }

    /// `missing`, and then the keys in the order in which the slots have them.
    private var keys: [Int] = [missing]
    /// Each slot's place in `keys`, for a multiple of 64 slots beyond which none has a key.
    private var codes: [UInt16] = []

    package static let empty: ColumnBlock = ColumnBlock(slots: [])

    /// `slots` has each slot's key.
    init(slots: [Int]) {
        let used = (slots.lastIndex { $0 != Self.missing } ?? -1) + 1
        // Open addressing is several times as quick as a dictionary, and this runs for every value that is imported.
        var known = [UInt16](repeating: 0, count: 8192)
        codes = [UInt16](repeating: 0, count: (used + 63) / 64 * 64)
        for slot in 0..<used where slots[slot] != Self.missing {
            let key = slots[slot]
            var place = Int((UInt(truncatingIfNeeded: key ^ key >> 32) &* 0x9E37_79B9_7F4A_7C15) >> 51)
            while known[place] != 0, keys[Int(known[place])] != key { place = (place + 1) & 8191 }
            if known[place] == 0 {
                known[place] = UInt16(keys.count)
                keys.append(key)
            }
            codes[slot] = known[place]
        }
    }

    /// The ratings, each drawn towards the usual one as far as it lacks votes.
    package init(ratings: ColumnBlock, votes: ColumnBlock, weights: RatingWeights) {
        codes = [UInt16](repeating: 0, count: ratings.codes.count)
        keys.reserveCapacity(codes.count + 1)
        for slot in codes.indices {
            guard let rating = ratings[slot] else { continue }
            codes[slot] = UInt16(keys.count)
            keys.append(PackedColumn.key(of: weights.weighed(PackedColumn.decimal(of: rating), votes: votes[slot])))
        }
    }

    /// One for each slot.
    package init(decimals: [Float]) {
        keys = [Int](unsafeUninitializedCapacity: decimals.count + 1) { keys, count in
            keys[0] = Self.missing
            for slot in decimals.indices { keys[slot &+ 1] = PackedColumn.key(of: Double(decimals[slot])) }
            count = decimals.count + 1
        }
        codes = Self.ownCodes
    }

    private static let ownCodes: [UInt16] = Array(1...UInt16(Selection.slots))

    /// The same, in which only these movies have a key.
    package func keeping(_ selection: Selection) -> ColumnBlock {
        var kept = self
        for slot in codes.indices where !selection[slot] { kept.codes[slot] = 0 }
        return kept
    }

    /// Multiplies each slot's value by the factor for its key.
    package func multiply(_ values: inout [Float], by factor: (Int?) -> Float) {
        keys.map { factor($0 == Self.missing ? nil : $0) }.withUnsafeBufferPointer { factors in
            values.withUnsafeMutableBufferPointer { values in
                codes.withUnsafeBufferPointer { codes in
                    let count = min(codes.count, values.count)
                    for slot in 0..<count { values[slot] *= factors[Int(codes[slot])] }
                    for slot in count..<values.count { values[slot] *= factors[0] }
                }
            }
        }
    }

    /// Each slot's key, at least up to the last that has one.
    package var slots: [Int] { codes.map { keys[Int($0)] } }

    /// Nil if no movie has a key.
    var bounds: ClosedRange<Int>? {
        guard let lowest = keys.dropFirst().min(), let highest = keys.dropFirst().max() else { return nil }
        return lowest...highest
    }

    package func select(_ range: ClosedRange<Int>) -> Selection { select { range.contains($0) } }

    package func select(withBit bit: Int) -> Selection { select { $0 >> bit & 1 == 1 } }

    /// `isAmong` has a place for each key up to the last that passes.
    package func select(among isAmong: [Bool]) -> Selection { select { isAmong.indices.contains($0) && isAmong[$0] } }

    /// The movies that have a key which passes.
    @inline(__always)
    private func select(where passes: (Int) -> Bool) -> Selection {
        select(verdicts: keys.map { $0 != Self.missing && passes($0) ? 1 : 0 })
    }

    /// Calls `body` with each key that some of these movies have, and how many do.
    @inline(__always)
    func tally(_ selection: Selection, _ body: (_ key: Int, _ count: Int) -> Void) {
        var counts = [Int](repeating: 0, count: keys.count)
        counts.withUnsafeMutableBufferPointer { counts in
            codes.withUnsafeBufferPointer { codes in
                selection.forEachSlot { if $0 < codes.count { counts[Int(codes[$0])] &+= 1 } }
            }
        }
        for code in counts.indices.dropFirst() where counts[code] > 0 { body(keys[code], counts[code]) }
    }

    package func sum(_ selection: Selection) -> Int {
        var sum = 0
        tally(selection) { sum &+= $0 &* $1 }
        return sum
    }

    /// Those of these movies that have a key, each with it.
    package func keys(of selection: Selection) -> [(slot: Int, key: Int)] {
        var found: [(slot: Int, key: Int)] = []
        selection.forEachSlot { if let key = self[$0] { found.append(($0, key)) } }
        return found
    }

    package subscript(slot: Int) -> Int? {
        slot < codes.count && codes[slot] != 0 ? keys[Int(codes[slot])] : nil
    }

    private func select(verdicts: [UInt8]) -> Selection {
        var selection = Selection.none
        // Every code was checked when the block was read.
        verdicts.withUnsafeBufferPointer { verdicts in
            codes.withUnsafeBufferPointer { codes in
                for index in 0..<codes.count / 64 {
                    var word: UInt64 = 0
                    for bit in 0..<64 { word |= UInt64(verdicts[Int(codes[index &* 64 &+ bit])]) &<< UInt64(bit) }
                    selection.words[index] = word
                }
            }
        }
        return selection
    }
}

// The form is stored: keys of eight bytes, and codes of one byte while there are fewer than 256 keys, or else of two.
extension ColumnBlock {
    init(keys stored: Bytes, codes storedCodes: Bytes) throws {
        keys += Self.numbers(in: stored) as [Int]
        codes = hasShortCodes ? Self.widened(storedCodes) : Self.numbers(in: storedCodes)
        var highest: UInt16 = 0
        for code in codes { highest = max(highest, code) }
        guard codes.count <= Selection.slots, codes.count.isMultiple(of: 64), highest < keys.count else {
            throw Failure.corruptStore("a packed column has a code without a key")
        }
    }

    /// The bytes last as long as `body` runs.
    func withStoredForm(_ body: (_ keys: Bytes, _ codes: Bytes) throws -> Void) rethrows {
        let storedCodes =
            hasShortCodes ? codes.map { UInt8(truncatingIfNeeded: $0) } : codes.withUnsafeBytes(Array.init)
        try keys.dropFirst().withUnsafeBytes { keys in
            try storedCodes.withUnsafeBufferPointer { try body(keys.assumingMemoryBound(to: UInt8.self), $0) }
        }
    }

    private var hasShortCodes: Bool { keys.count <= 256 }

    /// The compiler turns this loop into vector instructions, as it does not `map`.
    private static func widened(_ bytes: Bytes) -> [UInt16] {
        [UInt16](unsafeUninitializedCapacity: bytes.count) { codes, count in
            for index in 0..<bytes.count { codes[index] = UInt16(bytes[index]) }
            count = bytes.count
        }
    }

    private static func numbers<Number: FixedWidthInteger>(in bytes: Bytes) -> [Number] {
        var numbers = [Number](repeating: 0, count: bytes.count / MemoryLayout<Number>.size)
        numbers.withUnsafeMutableBytes {
            $0.copyMemory(from: UnsafeRawBufferPointer(rebasing: UnsafeRawBufferPointer(bytes).prefix($0.count)))
        }
        return numbers
    }
}
