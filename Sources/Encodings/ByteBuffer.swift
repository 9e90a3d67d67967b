import Glibc

/// A growing run of bytes, made to be emptied and filled again without allocating.
@usableFromInline
package final class ByteBuffer {
    @usableFromInline var storage: UnsafeMutablePointer<UInt8>
    @usableFromInline var capacity: Int
    @usableFromInline package internal(set) var count: Int = 0

    package init(capacity: Int = 256) {
        self.capacity = capacity
        storage = .allocate(capacity: capacity)
    }

    deinit { storage.deallocate() }

    /// Valid until the next append.
    @inlinable
    package var bytes: Bytes { Bytes(start: storage, count: count) }
    @inlinable
    package var isEmpty: Bool { count == 0 }

    @inlinable
    package func removeAll() { count = 0 }

    @inlinable
    package func append(_ byte: UInt8) {
        if count == capacity { grow(by: 1) }
        storage[count] = byte
        count &+= 1
    }

    @inlinable
    package func append(_ bytes: Bytes) {
        guard let source = bytes.baseAddress else { return }
        if bytes.count > capacity &- count { grow(by: bytes.count) }
        memcpy(storage + count, source, bytes.count)
        count &+= bytes.count
    }

    @inlinable
    package func append(_ literal: StaticString) { append(Bytes(literal)) }
    package func append(text: String) { text.withBytes { append($0) } }
    package func append(scalar: Unicode.Scalar) { UTF8.encode(scalar) { append($0) } }

    /// Appends a number that is not negative, padded with zeros to `width`.
    package func append(decimal number: Int, width: Int = 1) {
        let digits = max(width, number.digitCount)
        if digits > capacity - count { grow(by: digits) }
        let start = storage + count
        var rest = number.magnitude
        for place in (0..<digits).reversed() {
            start[place] = UInt8(truncatingIfNeeded: 0x30 &+ rest % 10)
            rest /= 10
        }
        count += digits
    }

    @inlinable @inline(__always)
    package func append(varint value: UInt64) {
        if capacity &- count < 10 { grow(by: 10) }
        let storage = storage
        var rest = value
        var end = count
        while rest >= 0x80 {
            storage[end] = UInt8(truncatingIfNeeded: rest) | 0x80
            rest = rest >> 7
            end = end &+ 1
        }
        storage[end] = UInt8(truncatingIfNeeded: rest)
        count = end &+ 1
    }

    /// Eight bytes, for `Bytes.word(at:)`.
    @inlinable
    package func append(word: UInt64) {
        withUnsafeBytes(of: word.littleEndian) { append($0.assumingMemoryBound(to: UInt8.self)) }
    }

    /// Appends the length and then the bytes, for `ByteReader.counted()`.
    @inlinable @inline(__always)
    package func append(counted bytes: Bytes) {
        append(varint: UInt64(bytes.count))
        append(bytes)
    }

    @inline(never)
    @usableFromInline func grow(by needed: Int) {
        capacity = max(capacity * 2, count + needed)
        let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
        larger.update(from: storage, count: count)
        storage.deallocate()
        storage = larger
    }
}

/// Reads back what `ByteBuffer` appended. Past the end it reads zeros, so damaged bytes cannot trap.
@usableFromInline
package struct ByteReader {
    @usableFromInline let bytes: Bytes
    @usableFromInline package internal(set) var offset: Int = 0

    @inlinable
    package init(_ bytes: Bytes) { self.bytes = bytes }

    @inlinable
    package var rest: Bytes { bytes.slice(from: offset) }

    @inlinable
    package mutating func varint() -> UInt64 {
        var value: UInt64 = 0
        var shift: UInt64 = 0
        while offset < bytes.count {
            let byte = bytes[offset]
            offset &+= 1
            value |= UInt64(byte & 0x7F) &<< shift
            if byte < 0x80 { break }
            shift &+= 7
        }
        return value
    }

    @inlinable
    package mutating func integer() -> Int { Int(truncatingIfNeeded: varint()) }

    @inlinable
    package mutating func counted() -> Bytes {
        let length = Int(clamping: varint())
        let start = offset
        offset += min(length, bytes.count - start)
        return bytes.slice(start, offset)
    }
}

extension Int {
    @inlinable
    package var digitCount: Int {
        var digits = 1
        var rest = magnitude
        while rest >= 10 {
            rest /= 10
            digits += 1
        }
        return digits
    }
}
