import Glibc

// What parsers call for every byte is `@inlinable`, here and in the buffers, or it would be a call across modules.

/// Borrowed bytes, usually UTF-8. Whoever hands them out says how long they last.
@usableFromInline
package typealias Bytes = UnsafeBufferPointer<UInt8>

extension Bytes {
    @inlinable
    package static var empty: Bytes { Bytes("") }

    @inlinable
    package init(_ literal: StaticString) {
        self.init(start: literal.utf8Start, count: literal.utf8CodeUnitCount)
    }

    /// The bytes that a C function passed.
    @inlinable
    package init(_ start: UnsafeRawPointer?, count: Int) {
        self.init(start: start?.assumingMemoryBound(to: UInt8.self), count: start == nil ? 0 : count)
    }

    package var string: String { String(decoding: self, as: UTF8.self) }

    package var hexadecimal: String {
        let digits = Bytes("0123456789abcdef")
        return String(unsafeUninitializedCapacity: count * 2) { text in
            for (index, byte) in enumerated() {
                text[index * 2] = digits[Int(byte >> 4)]
                text[index * 2 + 1] = digits[Int(byte & 15)]
            }
            return count * 2
        }
    }

    @inlinable
    package func slice(_ start: Int, _ end: Int) -> Bytes {
        assert(0 <= start && start <= end && end <= count)
        return Bytes(start: baseAddress?.advanced(by: start), count: end &- start)
    }

    @inlinable
    package func slice(from start: Int) -> Bytes { slice(start, count) }

    @inlinable
    package func find(_ byte: UInt8, from start: Int = 0) -> Int? {
        guard start < count, let base = baseAddress, let hit = memchr(base + start, Int32(byte), count - start)
        else { return nil }
        return UnsafeRawPointer(hit) - UnsafeRawPointer(base)
    }

    package func find(_ needle: StaticString) -> Int? {
        let needle = Bytes(needle)
        var start = 0
        while let hit = find(needle[0], from: start), hit + needle.count <= count {
            if slice(hit, hit + needle.count).equals(needle) { return hit }
            start = hit + 1
        }
        return nil
    }

    /// Negative, zero or positive, in the order of SQLite's `BINARY` collation.
    @inlinable
    package func compare(_ other: Bytes) -> Int {
        guard let left = baseAddress, let right = other.baseAddress else { return count - other.count }
        let order = Int(memcmp(left, right, Swift.min(count, other.count)))
        return order != 0 ? order : count - other.count
    }

    @inlinable
    package func equals(_ other: Bytes) -> Bool { count == other.count && compare(other) == 0 }

    @inlinable
    package func equals(_ literal: StaticString) -> Bool { equals(Bytes(literal)) }

    /// Whether these bytes are `lowercase` in any ASCII letter case.
    @inlinable
    package func spells(_ lowercase: StaticString) -> Bool {
        let word = Bytes(lowercase)
        guard count == word.count else { return false }
        for index in 0..<count where self[index].lowercased != word[index] { return false }
        return true
    }

    @inlinable
    package func hasPrefix(_ literal: StaticString) -> Bool {
        count >= literal.utf8CodeUnitCount && slice(0, literal.utf8CodeUnitCount).equals(literal)
    }

    /// Without the white space, no-break spaces and NULs at either end.
    @inlinable
    package var trimmed: Bytes {
        guard count > 0, self[0] &- 0x21 < 0x5F, self[count &- 1] &- 0x21 < 0x5F else { return trimmedSlowly }
        return self
    }

    @usableFromInline
    var trimmedSlowly: Bytes {
        var start = 0
        var end = count
        while start < end {
            if self[start].isPadding {
                start += 1
            } else if self[start] == 0xC2, start + 1 < end, self[start + 1] == 0xA0 {
                start += 2
            } else {
                break
            }
        }
        while start < end {
            if self[end - 1].isPadding {
                end -= 1
            } else if self[end - 1] == 0xA0, start + 1 < end, self[end - 2] == 0xC2 {
                end -= 2
            } else {
                break
            }
        }
        return slice(start, end)
    }

    /// The value of one to eighteen digits with nothing around them.
    @inlinable
    package var wholeNumber: Int? {
        guard count > 0, count <= 18 else { return nil }
        var value = 0
        for byte in self {
            guard byte.isDigit else { return nil }
            value = value &* 10 &+ Int(byte &- 0x30)
        }
        return value
    }

    @inlinable
    package var isASCII: Bool { asciiPrefixCount(from: 0) == count }

    /// The index of the first byte at or after `start` that is not ASCII, else `count`.
    @inlinable
    package func asciiPrefixCount(from start: Int) -> Int {
        var index = start
        while index < count {
            let marks = paddedWord(at: index) & 0x8080_8080_8080_8080
            if marks != 0 { return index &+ marks.trailingZeroBitCount >> 3 }
            index &+= 8
        }
        return count
    }

    /// Eight bytes at once, the first in the lowest bits.
    @inlinable
    package func word(at index: Int) -> UInt64 {
        UInt64(littleEndian: UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: index, as: UInt64.self))
    }

    /// The same, with zeros for the bytes beyond the end.
    @inlinable
    package func paddedWord(at index: Int) -> UInt64 {
        guard count >= 8 else { return slice(from: index).reversed().reduce(0) { $0 << 8 | UInt64($1) } }
        let start = Swift.min(index, count &- 8)
        return word(at: start) &>> UInt64(truncatingIfNeeded: 8 &* (index &- start))
    }
}

extension Bytes? {
    @inlinable
    package func equals(_ other: Bytes?) -> Bool {
        guard let self, let other else { return self == nil && other == nil }
        return self.equals(other)
    }
}

extension UInt64 {
    /// The high bit of each of these eight bytes that equals `byte`.
    @inlinable
    package func marking(_ byte: UInt8) -> UInt64 {
        let lowBits: UInt64 = 0x7F7F_7F7F_7F7F_7F7F
        let difference = self ^ (0x0101_0101_0101_0101 &* UInt64(byte))
        return ~((difference & lowBits) &+ lowBits | difference | lowBits)
    }
}

extension UInt8 {
    /// 0x1A ends a file from DOS.
    fileprivate var isPadding: Bool { self == .space || self == 0 || self == 0x1A || (0x09...0x0D).contains(self) }

    @inlinable
    package static var quote: UInt8 { 0x22 }
    @inlinable
    package static var comma: UInt8 { 0x2C }
    @inlinable
    package static var space: UInt8 { 0x20 }
    @inlinable
    package static var tab: UInt8 { 0x09 }
    @inlinable
    package static var lineFeed: UInt8 { 0x0A }
    @inlinable
    package static var carriageReturn: UInt8 { 0x0D }
    @inlinable
    package static var backslash: UInt8 { 0x5C }

    @inlinable
    package var isDigit: Bool { self &- 0x30 < 10 }
    @inlinable
    package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
    @inlinable
    package var lowercased: UInt8 { self &- 0x41 < 26 ? self | 0x20 : self }

    @inlinable
    package static func == (byte: UInt8, ascii: Unicode.Scalar) -> Bool { UInt32(byte) == ascii.value }
    @inlinable
    package static func != (byte: UInt8, ascii: Unicode.Scalar) -> Bool { UInt32(byte) != ascii.value }
    @inlinable
    package static func ~= (ascii: Unicode.Scalar, byte: UInt8) -> Bool { byte == ascii }
}

extension String {
    @inlinable
    package func withBytes<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
        var copy = self
        return try copy.withUTF8(body)
    }
}

extension StringProtocol {
    package var trimmed: String { String(self).withBytes { $0.trimmed.string } }
}
