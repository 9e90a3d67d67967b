/// The bytes between a JSON string's quotes, unescaped only when someone needs them.
package struct JSONString {
    package let raw: Bytes
    package let hasEscapes: Bool

    package init(raw: Bytes, hasEscapes: Bool) {
        self.raw = raw
        self.hasEscapes = hasEscapes
    }

    package var string: String {
        guard hasEscapes else { return raw.string }
        let buffer = ByteBuffer(capacity: raw.count)
        return withExtendedLifetime(buffer) { unescaped(in: buffer).string }
    }

    /// The text itself; where it has escapes, it replaces what `buffer` held.
    package func unescaped(in buffer: ByteBuffer) -> Bytes {
        guard hasEscapes else { return raw }
        buffer.removeAll()
        var index = 0
        while let escape = raw.find(.backslash, from: index), escape + 1 < raw.count {
            buffer.append(raw.slice(index, escape))
            index = escape + 2
            switch raw[escape + 1] {
            case "n": buffer.append(.lineFeed)
            case "t": buffer.append(.tab)
            case "r": buffer.append(.carriageReturn)
            case "b": buffer.append(0x08)
            case "f": buffer.append(0x0C)
            case "u": buffer.append(scalar: scalar(at: &index, digits: 4))
            case "x": buffer.append(scalar: scalar(at: &index, digits: 2))
            case let other: buffer.append(other)
            }
        }
        buffer.append(raw.slice(from: index))
        return buffer.bytes
    }

    private func scalar(at index: inout Int, digits: Int) -> Unicode.Scalar {
        guard var value = hexadecimal(at: index, digits: digits) else { return "\u{FFFD}" }
        index += digits
        if (0xD800..<0xDC00).contains(value), raw.slice(from: index).hasPrefix("\\u"),
            let low = hexadecimal(at: index + 2, digits: 4), (0xDC00..<0xE000).contains(low)
        {
            value = 0x10000 + (value - 0xD800) << 10 + (low - 0xDC00)
            index += 6
        }
        return Unicode.Scalar(value) ?? "\u{FFFD}"
    }

    private func hexadecimal(at index: Int, digits: Int) -> UInt32? {
        index + digits <= raw.count ? UInt32(raw.slice(index, index + digits).string, radix: 16) : nil
    }
}

extension ByteBuffer {
    /// Appends UTF-8 text as a JSON string. C1 controls and DEL are escaped too, since JSON is read in terminals.
    package func append(jsonString text: Bytes) {
        append(.quote)
        var start = 0
        var index = text.plainJSONPrefixCount
        while index < text.count {
            let byte = text[index]
            index &+= 1
            let isC1 = byte == 0xC2 && index < text.count && text[index] < 0xA0
            guard byte < 0x20 || byte == .quote || byte == .backslash || byte == 0x7F || isC1 else { continue }
            append(text.slice(start, index - 1))
            if isC1 { index += 1 }
            appendEscape(for: text[index - 1])
            start = index
        }
        append(text.slice(from: start))
        append(.quote)
    }

    /// Starts a JSON array, or separates its next element.
    package func beginElement() { append(isEmpty ? "[" : ",") }

    /// Ends the array that `beginElement()` began; nil if it has no elements.
    package func endArray() -> Bytes? {
        guard !isEmpty else { return nil }
        append("]")
        return bytes
    }

    private func appendEscape(for byte: UInt8) {
        switch byte {
        case .quote: append("\\\"")
        case .backslash: append("\\\\")
        case .lineFeed: append("\\n")
        case .tab: append("\\t")
        default: append(text: (byte < 16 ? "\\u000" : "\\u00") + String(byte, radix: 16))
        }
    }
}

extension Bytes {
    /// The most bytes that this takes as a JSON string, once what is not UTF-8 has been replaced.
    package var jsonStringLength: Int {
        var length = 2
        var index = 0
        while index < count {
            let (character, size) = scalar(at: index) ?? ("\u{FFFD}", 1)
            switch character.value {
            case 0x09, 0x0A, 0x22, 0x5C: length += 2
            case 0..<0x20, 0x7F..<0xA0: length += 6
            default: length += UTF8.width(character)
            }
            index += size
        }
        return length
    }

    /// How many of the first bytes are sure to need no escape, told eight at a time.
    fileprivate var plainJSONPrefixCount: Int {
        guard count >= 8 else { return 0 }
        for index in stride(from: 0, to: count, by: 8) {
            let word = word(at: Swift.min(index, count &- 8))
            let controls = (word & 0xE0E0_E0E0_E0E0_E0E0).marking(0)
            let others = word.marking(.quote) | word.marking(.backslash) | word.marking(0x7F) | word.marking(0xC2)
            if controls | others != 0 { return index }
        }
        return count
    }
}
