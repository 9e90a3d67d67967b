/// Steps through JSON in borrowed bytes without allocating.
///
/// It forgives what people and Python write: comments, code fences, trailing commas, single quotes, `None`, `NaN`.
package struct JSONCursor {
    package enum Fault: Error, Equatable {
        case endsEarly
        case tooDeep(offset: Int)
        case expected(String, offset: Int)
    }

    package enum Scalar {
        case null
        case boolean(Bool)
        case number(Bytes)
    }

    package static var maximumDepth: Int { 64 }

    package let bytes: Bytes
    package private(set) var offset: Int = 0
    /// Whether the text ends where the bytes do; otherwise a number at their end may go on.
    private let isWhole: Bool

    package init(_ bytes: Bytes, isWhole: Bool = true) {
        self.bytes = bytes
        self.isWhole = isWhole
    }

    /// The first byte of the next token.
    package mutating func peek() throws(Fault) -> UInt8 {
        while offset < bytes.count {
            let byte = bytes[offset]
            if byte <= .space {
                offset &+= 1
            } else if byte == "/" || byte == "`" {
                try skipComment()
            } else {
                return byte
            }
        }
        throw .endsEarly
    }

    /// Steps over the bracket or brace that `peek()` returned.
    package mutating func open() { offset &+= 1 }

    /// The next key of an open object, or nil after stepping over its end.
    package mutating func nextKey(isFirst: Bool) throws(Fault) -> JSONString? {
        guard try hasMore(before: "}", isFirst: isFirst) else { return nil }
        guard try peek().opensJSONString else { throw .expected("a key in quotes", offset: offset) }
        let key = try string()
        guard try peek() == ":" else { throw .expected("a colon", offset: offset) }
        offset &+= 1
        return key
    }

    /// Whether an open array has another element; if not, steps over its end.
    package mutating func hasElement(isFirst: Bool) throws(Fault) -> Bool {
        try hasMore(before: "]", isFirst: isFirst)
    }

    /// Reads the string whose opening quote `peek()` returned.
    package mutating func string() throws(Fault) -> JSONString {
        let quote = bytes[offset]
        let start = offset &+ 1
        var index = start
        var hasEscapes = false
        while index < bytes.count {
            if index &+ 8 <= bytes.count {
                let word = bytes.word(at: index)
                let marks = word.marking(quote) | word.marking(.backslash)
                index &+= marks.trailingZeroBitCount >> 3
                if marks == 0 { continue }
            }
            if bytes[index] == quote {
                offset = index &+ 1
                return JSONString(raw: bytes.slice(start, index), hasEscapes: hasEscapes)
            }
            if bytes[index] == .backslash {
                hasEscapes = true
                index &+= 1
            }
            index &+= 1
        }
        throw .endsEarly
    }

    package mutating func scalar() throws(Fault) -> Scalar {
        var end = offset
        while end < bytes.count, bytes[end].continuesScalar { end &+= 1 }
        guard end < bytes.count || isWhole else { throw .endsEarly }
        let start = offset
        let token = bytes.slice(start, end)
        offset = end
        if let first = token.first, first.isDigit || first == "-" || token.equals("Infinity") { return .number(token) }
        if token.spells("null") || token.equals("None") || token.spells("nan") { return .null }
        if token.spells("true") { return .boolean(true) }
        if token.spells("false") { return .boolean(false) }
        throw end == bytes.count ? .endsEarly : .expected("a value", offset: start)
    }

    package mutating func skipValue(depth: Int = 0) throws(Fault) {
        var isFirst = true
        switch try peek() {
        case "{":
            try descend(to: depth)
            while try nextKey(isFirst: isFirst) != nil {
                try skipValue(depth: depth + 1)
                isFirst = false
            }
        case "[":
            try descend(to: depth)
            while try hasElement(isFirst: isFirst) {
                try skipValue(depth: depth + 1)
                isFirst = false
            }
        case "\"", "'": _ = try string()
        default: _ = try scalar()
        }
    }

    /// `open()` for recursive readers, whose stack the depth limit protects.
    package mutating func descend(to depth: Int) throws(Fault) {
        guard depth < Self.maximumDepth else { throw .tooDeep(offset: offset) }
        open()
    }

    private mutating func hasMore(before closer: Unicode.Scalar, isFirst: Bool) throws(Fault) -> Bool {
        var byte = try peek()
        if !isFirst, byte != closer {
            guard byte == .comma else { throw .expected("a comma or \(closer)", offset: offset) }
            offset &+= 1
            byte = try peek()
        }
        if byte == closer { offset &+= 1 }
        return byte != closer
    }

    private mutating func skipComment() throws(Fault) {
        let rest = bytes.slice(from: offset)
        guard rest.count >= 3 else { throw .endsEarly }
        if rest.hasPrefix("/*") {
            guard let end = rest.slice(from: 2).find("*/") else { throw .endsEarly }
            offset += end + 4
        } else if rest.hasPrefix("//") || rest.hasPrefix("```") {
            guard let end = rest.firstIndex(where: { $0 == .lineFeed || $0 == .carriageReturn }) else {
                if isWhole { offset = bytes.count }
                throw .endsEarly
            }
            offset += end
        } else {
            throw .expected("a value", offset: offset)
        }
    }
}

extension UInt8 {
    package var opensJSONString: Bool { self == .quote || self == "'" }

    fileprivate var continuesScalar: Bool { isDigit || isLetter || self == "." || self == "-" || self == "+" }
}
