/// Some of the movies of one block, which is 4,096 ids in a row. A movie's place in its block is its slot.
package struct Selection: Sendable {
    package static var none: Selection { Selection() }
    package static var all: Selection { Selection(words: InlineArray(repeating: .max)) }

    var words: InlineArray<64, UInt64> = InlineArray(repeating: 0)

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

    package var isEmpty: Bool {
        for index in words.indices where words[index] != 0 { return false }
        return true
    }

    package var count: Int { words.indices.reduce(0) { $0 &+ words[$1].nonzeroBitCount } }

    package func intersection(_ other: Selection) -> Selection {
        Selection(words: InlineArray { words[$0] & other.words[$0] })
    }
    package func union(_ other: Selection) -> Selection {
        Selection(words: InlineArray { words[$0] | other.words[$0] })
    }
    package func subtracting(_ other: Selection) -> Selection {
        Selection(words: InlineArray { words[$0] & ~other.words[$0] })
    }

    /// Their ids, from the lowest.
    package func movies(of block: Int) -> [Int] {
        var movies: [Int] = []
        movies.reserveCapacity(count)
        forEachSlot { movies.append(Self.movie(at: $0, of: block)) }
        return movies
    }

    @inline(__always)
    func forEachSlot(_ body: (Int) -> Void) {
        for index in words.indices {
            var rest = words[index]
            while rest != 0 {
                body(index &<< 6 | rest.trailingZeroBitCount)
                rest &= rest &- 1
            }
        }
    }
}
