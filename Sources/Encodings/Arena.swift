import Glibc

/// Keeps copies of bytes at addresses that hold until `reset()` or the arena's end.
package final class Arena {
    private let blockSize: Int
    private var first: UnsafeMutablePointer<UInt8>
    private var later: [UnsafeMutablePointer<UInt8>] = []
    private var next: UnsafeMutablePointer<UInt8>
    private var room: Int
    package private(set) var byteCount: Int = 0

    package init(blockSize: Int = 16 << 10) {
        self.blockSize = blockSize
        first = .allocate(capacity: blockSize)
        next = first
        room = blockSize
    }

    deinit {
        for block in later { block.deallocate() }
        first.deallocate()
    }

    package func reset() {
        if !later.isEmpty {
            for block in later { block.deallocate() }
            later.removeAll()
        }
        #if POISON_ARENAS
            // The sanitizer poisons freed memory. Unlike poison by hand, that lasts while the arena is filled again.
            if byteCount > 0 {
                first.deallocate()
                first = .allocate(capacity: blockSize)
            }
        #endif
        next = first
        room = blockSize
        byteCount = 0
    }

    package func copy(_ bytes: Bytes) -> Bytes {
        guard let source = bytes.baseAddress else { return .empty }
        makeRoom(for: bytes.count)
        memcpy(next, source, bytes.count)
        let copy = Bytes(start: next, count: bytes.count)
        next += bytes.count
        room &-= bytes.count
        byteCount &+= bytes.count
        return copy
    }

    /// The two as one run of bytes.
    package func copy(_ first: Bytes, and second: Bytes) -> Bytes {
        makeRoom(for: first.count + second.count)
        let start = next
        return Bytes(start: start, count: copy(first).count + copy(second).count)
    }

    package func copy(_ text: String) -> Bytes { text.withBytes { copy($0) } }

    private func makeRoom(for count: Int) {
        guard count > room else { return }
        room = max(blockSize, count)
        next = .allocate(capacity: room)
        later.append(next)
    }
}
