import Encodings

/// Splits delimited text into rows, as RFC 4180 has it and as forgivingly as spreadsheets read it.
final class RowScanner {
    private enum Quoted {
        case cell(Bytes, end: Int)
        /// The quote was part of the text, as in `"Hop" to It`.
        case literal
        case unclosed
    }

    private let window: InputWindow
    private let delimiter: UInt8
    /// The whole of a separator of several bytes, such as `::`. Such files have no quoting.
    private let longDelimiter: String?
    private let quoting: Bool
    private let arena: Arena = Arena()
    private let buffer: ByteBuffer = ByteBuffer()
    private var nextLine: Int = 1
    private(set) var line: Int = 0
    /// Whether some quote opened a cell and did not wrap it.
    private(set) var sawLiteralQuote: Bool = false

    /// With an empty `delimiter`, each row is one cell.
    init(_ window: InputWindow, delimiter: String, quoting: Bool) {
        self.window = window
        self.delimiter = delimiter.utf8.first ?? 0
        longDelimiter = delimiter.utf8.count > 1 ? delimiter : nil
        self.quoting = quoting
    }

    var isAtEnd: Bool { window.isFinal && window.bytes.allSatisfy { $0 <= .space || $0 == delimiter } }

    func next(into record: Record) throws -> Bool {
        line = nextLine
        guard let (text, length) = try window.peekLine() else { return false }
        if let longDelimiter {
            longDelimiter.withBytes { record.split(text, atEach: $0) }
            finishRow(length: length, lines: 1)
            return true
        }
        guard quoting, text.find(.quote) != nil else {
            record.split(text, at: delimiter)
            record.dropRest(ifOnly: delimiter)
            finishRow(length: length, lines: 1)
            return true
        }
        while !scanQuotedRow(into: record) { _ = try window.extend() }
        return true
    }

    private func finishRow(length: Int, lines: Int) {
        window.consume(length)
        nextLine += lines
    }

    /// Returns false if the row may go on beyond the window.
    private func scanQuotedRow(into record: Record) -> Bool {
        let bytes = window.bytes
        record.reset()
        arena.reset()
        var start = 0
        var lines = 1
        while true {
            var end = start
            while end < bytes.count, bytes[end] == .space, delimiter != .space { end += 1 }
            var quoted: Bytes?
            if end < bytes.count, bytes[end] == .quote {
                switch scanQuoted(bytes, from: end + 1) {
                case .cell(let text, let after):
                    quoted = text
                    end = after
                    lines += text.lineFeedCount
                case .literal:
                    sawLiteralQuote = true
                case .unclosed:
                    guard window.isFinal || window.isAtLimit else { return false }
                    sawLiteralQuote = true
                    record.defect = "a quote is opened and never closed"
                }
            }
            while end < bytes.count, bytes[end] != delimiter, !bytes[end].endsLine { end += 1 }
            guard end + 1 < bytes.count || window.isFinal else { return false }
            if record.cells.count <= Record.maximumColumns { record.append(quoted ?? bytes.slice(start, end)) }
            guard end < bytes.count, bytes[end] == delimiter else {
                finishRow(length: bytes.skippingLineEnd(at: end), lines: lines)
                return true
            }
            start = end + 1
        }
    }

    private func scanQuoted(_ bytes: Bytes, from start: Int) -> Quoted {
        buffer.removeAll()
        var from = start
        while let quote = bytes.find(.quote, from: from) {
            var after = quote + 1
            if after < bytes.count, bytes[after] == .quote {
                buffer.append(bytes.slice(from, after))
                from = after + 1
                continue
            }
            while after < bytes.count, bytes[after] == .space, delimiter != .space { after += 1 }
            if after == bytes.count || bytes[after] == delimiter || bytes[after].endsLine {
                guard from > start else { return .cell(bytes.slice(start, quote), end: after) }
                buffer.append(bytes.slice(from, quote))
                return .cell(arena.copy(buffer.bytes), end: after)
            }
            guard bytes[quote - 1] == .backslash else { return .literal }
            buffer.append(bytes.slice(from, quote - 1))
            buffer.append(.quote)
            from = quote + 1
        }
        return .unclosed
    }
}
