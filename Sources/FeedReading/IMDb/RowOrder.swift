import Encodings

/// Finds a few rows of a file without which the others are in order, so that only those have to be sorted.
struct RowOrder {
    /// So many late rows in a row mean that it is the rows before them which came early.
    private static var patience: Int { 64 }

    private(set) var strayLines: IntegerSet = IntegerSet()
    private(set) var hasStrays: Bool = false
    /// The last rows that are in order.
    private var recent: [(order: Int, line: Int)] = [(0, 0)]
    private var lateRows: Int = 0

    mutating func take(order: Int, line: Int) {
        if order < recent[recent.count - 1].order {
            hasStrays = true
            lateRows += 1
            guard lateRows > Self.patience, recent[0].order <= order else {
                strayLines.insert(line)
                return
            }
            while let last = recent.last, last.order > order {
                strayLines.insert(last.line)
                recent.removeLast()
            }
        }
        lateRows = 0
        recent.append((order, line))
        if recent.count == Self.patience * 16 { recent.removeFirst(Self.patience * 12) }
    }
}
