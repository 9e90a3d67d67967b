import Encodings
import Glibc
import MovieModel

/// The stretch of a stream that a parser is looking at. It grows only as far as one record needs.
package final class InputWindow {
    package static var usualCapacity: Int { 128 << 10 }
    package static var maximumRecordSize: Int { 4 << 20 }

    private let source: any ByteSource
    private let limit: Int
    private var storage: WritableBytes
    private var start: Int = 0
    private var end: Int = 0
    /// Whether `bytes` is all that is left of the stream.
    private(set) var isFinal: Bool = false

    package init(_ source: any ByteSource, capacity: Int = usualCapacity, limit: Int = maximumRecordSize) {
        self.source = source
        self.limit = limit
        storage = .allocate(capacity: capacity)
    }

    deinit { storage.deallocate() }

    /// What has not been consumed. These bytes, and consumed ones, last until the next `extend()`.
    var bytes: Bytes { Bytes(start: storage.baseAddress?.advanced(by: start), count: end &- start) }

    var isAtLimit: Bool { end - start >= limit }

    func consume(_ count: Int) { start &+= count }

    /// Reads on. Returns false if the window was final already, so that a parser always gets one look at the end.
    func extend() throws -> Bool {
        guard !isFinal else { return false }
        guard !isAtLimit else { throw Failure.recordTooLarge }
        let rest = bytes
        if rest.count == storage.count {
            let larger = WritableBytes.allocate(capacity: storage.count * 2)
            _ = larger.initialize(from: rest)
            storage.deallocate()
            storage = larger
        } else if let target = storage.baseAddress, let source = rest.baseAddress {
            memmove(target, source, rest.count)
        }
        start = 0
        end = rest.count
        while end < storage.count, !isFinal {
            let count = try source.read(into: WritableBytes(rebasing: storage[end...]))
            end += count
            isFinal = count == 0
        }
        return true
    }

    /// The first `count` bytes, or all if there are fewer.
    func peek(_ count: Int) throws -> Bytes {
        while bytes.count < count, try extend() {}
        return bytes.slice(0, min(count, bytes.count))
    }

    /// The next line, whatever ends it, and its length with that ending; nil at the end of the stream.
    func peekLine() throws -> (text: Bytes, length: Int)? {
        while true {
            let bytes = bytes
            let end = bytes.lineEnd(from: 0)
            // A carriage return at the edge may have a line feed behind it.
            if end &+ 1 < bytes.count || isFinal {
                return bytes.isEmpty ? nil : (bytes.slice(0, end), bytes.skippingLineEnd(at: end))
            }
            _ = try extend()
        }
    }

    /// Reads to the end, where an archive's checksum is.
    func drain() throws {
        repeat { consume(bytes.count) } while try extend()
    }
}

extension Bytes {
    func lineEnd(from start: Int) -> Int {
        var index = start
        while index &+ 8 <= count {
            let word = word(at: index)
            let marks = word.marking(.lineFeed) | word.marking(.carriageReturn)
            if marks != 0 { return index &+ marks.trailingZeroBitCount >> 3 }
            index &+= 8
        }
        while index < count, !self[index].endsLine { index &+= 1 }
        return index
    }

    func skippingLineEnd(at index: Int) -> Int {
        let isPair = index &+ 1 < count && self[index] == .carriageReturn && self[index &+ 1] == .lineFeed
        return Swift.min(count, index &+ (isPair ? 2 : 1))
    }

    var lineFeedCount: Int {
        var index = 0
        var total = 0
        while index &+ 8 <= count {
            // Multiplying adds up the eight marks in the top byte.
            total &+= Int((word(at: index).marking(.lineFeed) >> 7 &* 0x0101_0101_0101_0101) >> 56)
            index &+= 8
        }
        return total + slice(from: index).count { $0 == .lineFeed }
    }
}

extension UInt8 {
    var endsLine: Bool { self == .lineFeed || self == .carriageReturn }
}
