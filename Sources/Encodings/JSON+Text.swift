extension JSON {
    /// Nil unless the bytes are one JSON value.
    package init?(parsing bytes: Bytes) {
        var cursor = JSONCursor(bytes)
        guard let value = try? JSON(from: &cursor, depth: 0), bytes.slice(from: cursor.offset).trimmed.isEmpty
        else { return nil }
        self = value
    }

    package init?(parsing bytes: [UInt8]) {
        guard let value = bytes.withUnsafeBufferPointer({ JSON(parsing: $0) }) else { return nil }
        self = value
    }

    package init?(parsing text: String) { self.init(parsing: Array(text.utf8)) }

    private init(from cursor: inout JSONCursor, depth: Int) throws(JSONCursor.Fault) {
        switch try cursor.peek() {
        case "{":
            try cursor.descend(to: depth)
            var members: [Member] = []
            while let key = try cursor.nextKey(isFirst: members.isEmpty) {
                members.append(Member(key.string, try JSON(from: &cursor, depth: depth + 1)))
            }
            self = .object(members)
        case "[":
            try cursor.descend(to: depth)
            var elements: [JSON] = []
            while try cursor.hasElement(isFirst: elements.isEmpty) {
                elements.append(try JSON(from: &cursor, depth: depth + 1))
            }
            self = .array(elements)
        case "\"", "'":
            self = .string(try cursor.string().string)
        default:
            switch try cursor.scalar() {
            case .null: self = .null
            case .boolean(let value): self = .boolean(value)
            case .number(let digits): self = Int(digits.string)?.json ?? Double(digits.string).json
            }
        }
    }

    /// On one line.
    package var text: String { text(indent: nil) }

    /// With a line for each member, for people to read.
    package var indentedText: String { text(indent: 0) }

    private func text(indent: Int?) -> String {
        let buffer = ByteBuffer()
        write(to: buffer, indent: indent)
        return withExtendedLifetime(buffer) { buffer.bytes.string }
    }

    package func write(to buffer: ByteBuffer, indent: Int? = nil) {
        func writeEach<Item>(_ items: [Item], indent: Int?, _ write: (Item) -> Void) {
            for (index, item) in items.enumerated() {
                if index > 0 { buffer.append(.comma) }
                buffer.breakLine(indent: indent.map { $0 + 1 })
                write(item)
            }
            if !items.isEmpty { buffer.breakLine(indent: indent) }
        }
        let deeper = indent.map { $0 + 1 }
        switch self {
        case .null: buffer.append("null")
        case .boolean(let value): buffer.append(value ? "true" : "false")
        case .integer(let value): value < 0 ? buffer.append(text: String(value)) : buffer.append(decimal: value)
        case .number(let value): buffer.append(text: String(value))
        case .string(let value): value.withBytes { buffer.append(jsonString: $0) }
        case .array(let elements):
            buffer.append("[")
            writeEach(elements, indent: indent) { $0.write(to: buffer, indent: deeper) }
            buffer.append("]")
        case .object(let members):
            buffer.append("{")
            writeEach(members, indent: indent) { member in
                member.key.withBytes { buffer.append(jsonString: $0) }
                buffer.append(indent == nil ? ":" : ": ")
                member.value.write(to: buffer, indent: deeper)
            }
            buffer.append("}")
        }
    }
}

extension ByteBuffer {
    fileprivate func breakLine(indent: Int?) {
        guard let indent else { return }
        append(.lineFeed)
        for _ in 0..<indent { append("  ") }
    }
}
