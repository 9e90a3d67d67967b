/// Some of the movies of one block, which is 4,096 ids in a row. A movie's place in its block is its slot.
package struct Selection: Equatable, Sendable {
    package static let none: Selection = Selection(words: .zero)

    var words: SIMD64<UInt64>

    package static var slots: Int { 4096 }

    package static func block(of movie: Int) -> Int { movie >> 12 }
    package static func slot(of movie: Int) -> Int { movie & 4095 }
    package static func movie(at slot: Int, of block: Int) -> Int { block << 12 | slot }

    /// By block.
    package static func all(of movies: [Int]) -> [Int: Selection] {
        var selections: [Int: Selection] = [:]
        for movie in movies { selections[block(of: movie), default: .none][slot(of: movie)] = true }
        return selections
    }

    package subscript(slot: Int) -> Bool {
        get { words[slot >> 6] >> UInt64(slot & 63) & 1 == 1 }
        set {
            let bit: UInt64 = 1 << UInt64(slot & 63)
            words[slot >> 6] = newValue ? words[slot >> 6] | bit : words[slot >> 6] & ~bit
        }
    }

    package var isEmpty: Bool { words == .zero }
    package var count: Int { Int(words.nonzeroBitCount.wrappedSum()) }

    package func intersection(_ other: Selection) -> Selection { Selection(words: words & other.words) }
    package func union(_ other: Selection) -> Selection { Selection(words: words | other.words) }
    package func subtracting(_ other: Selection) -> Selection { Selection(words: words & ~other.words) }

    /// Their ids, from the lowest.
    package func movies(of block: Int) -> [Int] {
        var movies: [Int] = []
        movies.reserveCapacity(count)
        forEachSlot { movies.append(Self.movie(at: $0, of: block)) }
        return movies
    }

    @inline(__always)
    func forEachSlot(_ body: (Int) -> Void) {
        withUnsafeBytes(of: words) { bytes in
            for (index, word) in bytes.assumingMemoryBound(to: UInt64.self).enumerated() {
                var rest = word
                while rest != 0 {
                    body(index << 6 | rest.trailingZeroBitCount)
                    rest &= rest &- 1
                }
            }
        }
    }
}
