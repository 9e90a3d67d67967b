/// A set of ids that takes one bit for each in the stretches that are used.
package struct IntegerSet: Sendable {
    private var pages: [Int: Page] = [:]

    private typealias Page = SIMD8<UInt64>

    package init() {}

    package func contains(_ id: Int) -> Bool {
        guard let page = pages[id >> 9] else { return false }
        return page[id >> 6 & 7] >> UInt64(id & 63) & 1 == 1
    }

    /// Returns whether the id is new.
    @discardableResult
    package mutating func insert(_ id: Int) -> Bool {
        func set(_ word: inout UInt64) -> Bool {
            let before = word
            word |= 1 << UInt64(id & 63)
            return word != before
        }
        return set(&pages[id >> 9, default: .zero][id >> 6 & 7])
    }
}
