import Glibc

/// A growing run of bytes, made to be emptied and filled again without allocating.
package final class ByteBuffer {
    private var storage: UnsafeMutablePointer<UInt8>
    private var capacity: Int
    package private(set) var count: Int = 0

    package init(capacity: Int = 256) {
        self.capacity = capacity
        storage = .allocate(capacity: capacity)
    }

    deinit { storage.deallocate() }

    /// Valid until the next append.
    package var bytes: Bytes { Bytes(start: storage, count: count) }
    package var isEmpty: Bool { count == 0 }

    package func removeAll() { count = 0 }
    package func truncate(to length: Int) { count = min(count, length) }

    package func append(_ byte: UInt8) {
        if count == capacity { grow(by: 1) }
        storage[count] = byte
        count &+= 1
    }

    package func append(_ bytes: Bytes) {
        guard let source = bytes.baseAddress else { return }
        if bytes.count > capacity &- count { grow(by: bytes.count) }
        memcpy(storage + count, source, bytes.count)
        count &+= bytes.count
    }

    package func append(_ literal: StaticString) { append(Bytes(literal)) }
    package func append(text: String) { text.withBytes { append($0) } }
    package func append(scalar: Unicode.Scalar) { UTF8.encode(scalar) { append($0) } }

    /// Appends a number that is not negative, padded with zeros to `width`.
    package func append(decimal number: Int, width: Int = 1) {
        let digits = max(width, number.digitCount)
        if digits > capacity - count { grow(by: digits) }
        var rest = UInt(number.magnitude)
        for place in (0..<digits).reversed() {
            storage[count + place] = UInt8(truncatingIfNeeded: 0x30 + rest % 10)
            rest /= 10
        }
        count += digits
    }

    package func append(varint value: UInt64) {
        var rest = value
        while rest >= 0x80 {
            append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        append(UInt8(truncatingIfNeeded: rest))
    }

    /// Appends the length and then the bytes, for `ByteReader.counted()`.
    package func append(counted bytes: Bytes) {
        append(varint: UInt64(bytes.count))
        append(bytes)
    }

    @inline(never)
    private func grow(by needed: Int) {
        capacity = max(capacity * 2, count + needed)
        let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
        larger.update(from: storage, count: count)
        storage.deallocate()
        storage = larger
    }
}

/// Reads back what `ByteBuffer` appended. Past the end it reads zeros, so damaged bytes cannot trap.
package struct ByteReader {
    private let bytes: Bytes
    package private(set) var offset: Int = 0

    package init(_ bytes: Bytes) { self.bytes = bytes }

    package var rest: Bytes { bytes.slice(from: offset) }

    package mutating func varint() -> UInt64 {
        var (value, shift): (UInt64, UInt64) = (0, 0)
        while offset < bytes.count {
            let byte = bytes[offset]
            offset &+= 1
            value |= UInt64(byte & 0x7F) &<< shift
            if byte < 0x80 { break }
            shift &+= 7
        }
        return value
    }

    package mutating func integer() -> Int { Int(truncatingIfNeeded: varint()) }

    package mutating func counted() -> Bytes {
        let length = Int(clamping: varint())
        let start = offset
        offset += min(length, bytes.count - start)
        return bytes.slice(start, offset)
    }
}

extension Int {
    package var digitCount: Int {
        var (digits, rest) = (1, magnitude)
        while rest >= 10 {
            rest /= 10
            digits += 1
        }
        return digits
    }
}
