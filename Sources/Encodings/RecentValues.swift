/// A cache of fixed size, keyed by a hash. A value stays until another takes its slot.
///
/// A `Dictionary` would hash the hash again, which costs more than some of the work that this saves.
@usableFromInline
package struct RecentValues<Value> {
    @usableFromInline var slots: [(hash: UInt64, value: Value?)]

    @inlinable
    package init() { slots = Array(repeating: (0, nil), count: 1 << 14) }

    @inlinable
    package subscript(hash: UInt64) -> Value? {
        get {
            let slot = slots[Int(hash >> 50)]
            return slot.hash == hash ? slot.value : nil
        }
        set { slots[Int(hash >> 50)] = (hash, newValue) }
    }
}
