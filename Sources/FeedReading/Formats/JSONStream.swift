import Encodings
import MovieModel

/// Runs a `JSONCursor` over a stream, one step at a time, so that only one step's bytes are in memory.
final class JSONStream {
    private let window: InputWindow
    /// The bytes of the last step, which stay in the window until the next.
    private var pending: Int = 0
    private var linesConsumed: Int = 0

    init(_ window: InputWindow) { self.window = window }

    /// The line on which the last step began.
    var line: Int { linesConsumed + 1 }

    /// Runs `step` again from its start whenever the bytes in the window run out.
    func step<Result>(_ step: (inout JSONCursor) throws(JSONCursor.Fault) -> Result) throws -> Result {
        consume(pending)
        while true {
            var cursor = JSONCursor(window.bytes, isWhole: window.isFinal)
            do throws(JSONCursor.Fault) {
                let result = try step(&cursor)
                pending = cursor.offset
                return result
            } catch {
                if window.isAtLimit { throw Failure.recordTooLarge.located(at: "line \(line)") }
                guard error == .endsEarly, try window.extend() else { throw failure(for: error) }
            }
        }
    }

    /// The first byte of the next token; nil at the end.
    func peek() throws -> UInt8? {
        let isFinal = { [window] in window.isFinal }
        return try step { cursor throws(JSONCursor.Fault) in
            do throws(JSONCursor.Fault) {
                return try cursor.peek()
            } catch {
                guard error == .endsEarly, isFinal() else { throw error }
                return nil
            }
        }
    }

    func open() throws {
        _ = try peek()
        try step { $0.open() }
    }

    func nextKey(isFirst: Bool) throws -> String? {
        try step { cursor throws(JSONCursor.Fault) in try cursor.nextKey(isFirst: isFirst)?.string }
    }

    func hasElement(isFirst: Bool) throws -> Bool {
        try step { cursor throws(JSONCursor.Fault) in try cursor.hasElement(isFirst: isFirst) }
    }

    /// The next value whole, which must fit the window.
    func value() throws -> Bytes {
        try step { cursor throws(JSONCursor.Fault) in
            _ = try cursor.peek()
            let start = cursor.offset
            try cursor.skipValue()
            return cursor.bytes.slice(start, cursor.offset)
        }
    }

    /// Steps over a value of any size.
    func skipValue(depth: Int = 0) throws {
        guard depth < 8, let opener = try peek(), opener == "{" || opener == "[" else {
            _ = try value()
            return
        }
        try open()
        var isFirst = true
        while try opener == "{" ? nextKey(isFirst: isFirst) != nil : hasElement(isFirst: isFirst) {
            try skipValue(depth: depth + 1)
            isFirst = false
        }
    }

    /// Steps over the rest of a line, and returns whether a line end closed it.
    func skipLine() throws -> Bool {
        consume(pending)
        guard let (text, length) = try window.peekLine() else { return false }
        pending = length
        return length > text.count
    }

    func expectEnd() throws {
        guard try peek() != nil else { return }
        throw failure(for: .expected("the end", offset: pending))
    }

    private func consume(_ count: Int) {
        linesConsumed += window.bytes.slice(0, count).lineFeedCount
        window.consume(count)
        pending = 0
    }

    private func failure(for fault: JSONCursor.Fault) -> Failure {
        func place(_ offset: Int) -> String { "line \(line + window.bytes.slice(0, offset).lineFeedCount)" }
        let bytes = window.bytes
        switch fault {
        case .endsEarly:
            let tail = bytes.slice(from: max(0, bytes.count - 30)).trimmed.string
            let after = tail.isEmpty ? "" : ", after \(tail.quoted())"
            return Failure(
                .cutShort, "the JSON ends early, at \(place(bytes.count))\(after)", hint: Failure.mayMendItself)
        case .tooDeep(let offset):
            let message = "the JSON is nested more than \(JSONCursor.maximumDepth) deep at \(place(offset))"
            return Failure(.tooLarge, message, hint: Failure.checkWithPreview)
        case .expected(let wanted, let offset):
            let found = bytes.slice(offset, min(bytes.count, offset + 80)).string.quoted(limit: 20)
            return Failure(
                .malformed, "the JSON is broken at \(place(offset)): expected \(wanted) but found \(found)",
                hint: Failure.mayMendItself)
        }
    }
}
