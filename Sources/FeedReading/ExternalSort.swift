import Encodings
import LinuxSystem

/// A stable sort by key of any number of items, in a fixed amount of memory.
final class ExternalSort {
    struct Item {
        let key: Bytes
        let payload: Bytes
    }

    private let folder: String
    private let memory: Int
    private let arena: Arena = Arena(blockSize: 256 << 10)
    /// The first sixteen bytes of each key decide most comparisons without a look at the rest.
    private var items: [(high: UInt64, low: UInt64, item: Item)] = []
    private var file: File?
    private var runs: [Range<Int>] = []
    private(set) var count: Int = 0

    static var usualMemory: Int { 12 << 20 }

    init(folder: String, memory: Int = usualMemory) {
        self.folder = folder
        self.memory = memory
    }

    func add(key: Bytes, payload: Bytes) throws {
        func prefix(from start: Int) -> UInt64 {
            (start..<start + 8).reduce(0) { $0 << 8 | ($1 < key.count ? UInt64(key[$1]) : 0) }
        }
        items.append((prefix(from: 0), prefix(from: 8), Item(key: arena.copy(key), payload: arena.copy(payload))))
        count += 1
        // Twice each item's size, since sorting needs room too.
        if arena.byteCount + items.count * 96 >= memory { try spill() }
    }

    /// The items in order. It may be called again, also after more have been added.
    func sorted() throws -> SortedItems {
        if !items.isEmpty { try spill() }
        items = []
        guard let file else { return try SortedItems([]) }
        let capacity = max(4 << 10, min(128 << 10, (4 << 20) / runs.count))
        return try SortedItems(runs.map { InputWindow(FileSource(file, range: $0), capacity: capacity, limit: .max) })
    }

    private func spill() throws {
        items.sort {
            ($0.high, $0.low) != ($1.high, $1.low)
                ? ($0.high, $0.low) < ($1.high, $1.low) : $0.item.key.compare($1.item.key) < 0
        }
        let file = try file ?? File.temporary(in: folder)
        self.file = file
        let buffer = ByteBuffer(capacity: 256 << 10)
        for (index, entry) in items.enumerated() {
            buffer.append(varint: UInt64(entry.item.key.count))
            buffer.append(varint: UInt64(entry.item.payload.count))
            buffer.append(entry.item.key)
            buffer.append(entry.item.payload)
            guard buffer.count >= 128 << 10 || index == items.count - 1 else { continue }
            try file.write(buffer.bytes)
            buffer.removeAll()
        }
        runs.append((runs.last?.upperBound ?? 0)..<(try file.size()))
        items.removeAll(keepingCapacity: true)
        arena.reset()
    }
}

/// Merges sorted runs through a heap. Among equal keys the earlier run comes first.
final class SortedItems {
    private let runs: [InputWindow]
    private var heap: [(item: ExternalSort.Item, run: Int)] = []
    private var hasStarted: Bool = false

    fileprivate init(_ runs: [InputWindow]) throws {
        self.runs = runs
        heap = try runs.indices.compactMap { run in try read(run).map { ($0, run) } }
        for index in heap.indices.reversed() { sink(index) }
    }

    /// The next item, whose bytes last until the one after it.
    func next() throws -> ExternalSort.Item? {
        if hasStarted, let run = heap.first?.run {
            if let item = try read(run) {
                heap[0].item = item
            } else {
                heap.swapAt(0, heap.count - 1)
                heap.removeLast()
            }
            sink(0)
        }
        hasStarted = true
        return heap.first?.item
    }

    private func read(_ run: Int) throws -> ExternalSort.Item? {
        let window = runs[run]
        var header = ByteReader(try window.peek(20))
        let keyLength = header.integer()
        let payloadLength = header.integer()
        guard header.offset > 0 else { return nil }
        let bytes = try window.peek(header.offset + keyLength + payloadLength).slice(from: header.offset)
        window.consume(header.offset + bytes.count)
        return ExternalSort.Item(key: bytes.slice(0, keyLength), payload: bytes.slice(from: keyLength))
    }

    private func sink(_ start: Int) {
        func precedes(_ left: Int, _ right: Int) -> Bool {
            let order = heap[left].item.key.compare(heap[right].item.key)
            return order != 0 ? order < 0 : heap[left].run < heap[right].run
        }
        var parent = start
        while case var child = parent * 2 + 1, child < heap.count {
            if child + 1 < heap.count, precedes(child + 1, child) { child += 1 }
            guard precedes(child, parent) else { return }
            heap.swapAt(child, parent)
            parent = child
        }
    }
}
