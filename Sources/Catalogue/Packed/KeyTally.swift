/// How many movies have each key of a column.
package struct KeyTally {
    /// Years, kinds and sets of genres are nearly all below this, and an array is far quicker than a dictionary.
    private var small: [Int] = [Int](repeating: 0, count: 8192)
    private var others: [Int: Int] = [:]

    package init() {}

    package var counts: [Int: Int] {
        others.merging(small.enumerated().lazy.filter { $1 > 0 }.map { ($0, $1) }, uniquingKeysWith: +)
    }

    package mutating func add(_ selection: Selection, of block: ColumnBlock) {
        block.tally(selection) { key, count in
            if small.indices.contains(key) { small[key] += count } else { others[key, default: 0] += count }
        }
    }
}
