import Configuration
import Encodings

/// What a column's dates show of the order of their numbers, as `25/01` does for a `09/03` beside it.
struct DateOrderEvidence {
    /// How many dates each order would fit.
    private var fits: [FeedSettings.DateOrder: Int] = [:]
    private var dates: Int = 0
    private var firstNumbers: Set<Substring> = []
    private var lastNumbers: Set<Substring> = []

    mutating func add(_ text: Bytes) {
        let written = WrittenDate(text)
        guard written.needsOrder, case let orders = written.possibleOrders, !orders.isEmpty else { return }
        dates += 1
        for order in orders { fits[order, default: 0] += 1 }
        firstNumbers.insert(written.numbers[0])
        lastNumbers.insert(written.numbers[2])
    }

    /// Nil if both orders fit every date, or neither does. `earlier` then decides if it fits.
    func order(after earlier: FeedSettings.DateOrder?) -> FeedSettings.DateOrder? {
        var fitting = FeedSettings.DateOrder.allCases.filter { fits[$0, default: 0] == dates }
        if let earlier, fitting.contains(earlier) { return earlier }
        // A history has fewer years than days of the month.
        if fitting.contains(.ymd), fitting.count == 1 || lastNumbers.count >= max(3, firstNumbers.count * 2) {
            return .ymd
        }
        fitting.removeAll { $0 == .ymd }
        return fitting.count == 1 ? fitting[0] : nil
    }
}
