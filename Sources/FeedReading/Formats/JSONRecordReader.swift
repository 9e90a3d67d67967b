import Encodings
import MovieModel

/// The records of a JSON file, each flattened into cells under paths such as `ids.imdb` and `cast[].name`.
///
/// An element with a `Qualifier` has its cells a second time, as in `crew[director].name`.
package final class JSONRecordReader: RecordReader {
    private let stream: JSONStream
    private let shape: JSONLayout.Shape
    private let salvage: Arena = Arena(blockSize: 256)
    private var isFirst: Bool = true
    private var isDone: Bool = false
    /// Whether the first record was a bare string.
    private var isOfTexts: Bool = false
    package private(set) var columns: [String] = []
    /// Each path's column, by a hash of its parent's column and its last key.
    private var columnsByHash: [UInt64: Int] = [:]
    /// The column that came after each one last time. Records are alike, so this spares most look-ups.
    private var successors: [(hash: UInt64, column: Int)] = [(0, 0)]
    private var previous: Int = root
    /// Whether each column can hold a qualifier of the element that it is in.
    private var isQualifying: [Bool] = []
    /// Of the element that is being read.
    private var qualifier: Qualifier?
    private let keyArena: Arena = Arena(blockSize: 256)

    /// The columns for the key under which a record stands, and for a record that is a bare string.
    static var keyColumn: String { "(key)" }
    static var textColumn: String { "(text)" }

    private static var root: Int { -1 }
    /// Nil unless this record has a path for which no column is left.
    private var unreadPathsAtTop: Int?

    private static var maximumCells: Int { 200_000 }

    package init(_ window: InputWindow, shape: JSONLayout.Shape) throws {
        stream = JSONStream(window)
        self.shape = shape
        guard let path = shape.path else { return }
        for wanted in path {
            try stream.open()
            var isFirstKey = true
            while let key = try stream.nextKey(isFirst: isFirstKey), key != wanted {
                try stream.skipValue()
                isFirstKey = false
            }
        }
        try stream.open()
    }

    package var line: Int { stream.line }

    package func next(into record: Record) throws -> Bool {
        guard !isDone else { return false }
        defer { isFirst = false }
        var key: String?
        if case .members = shape {
            key = try stream.nextKey(isFirst: isFirst)
            isDone = key == nil
        } else if case .array(let path) = shape, try !stream.hasElement(isFirst: isFirst) {
            isDone = true
            // `JSONLayout` has checked what follows an array under a key.
            if path.isEmpty { try stream.expectEnd() }
        }
        guard !isDone else { return false }
        if shape == .lines, try stream.peek() == .comma { try stream.open() }
        guard let opener = try stream.peek() else { return false }
        do {
            try stream.step { cursor throws(JSONCursor.Fault) in
                record.reset()
                previous = Self.root
                try flatten(&cursor, column: Self.root, depth: 0, into: record)
            }
            if isFirst { isOfTexts = opener.opensJSONString }
            if opener != "{", !(isOfTexts && opener.opensJSONString) {
                record.defect = "the record is not a JSON object"
            }
            if let key, let column = child(of: Self.root, hash: 2, path: { _ in Self.keyColumn }) {
                keyArena.reset()
                record.append(Record.Cell(keyArena.copy(key)), column: column)
            }
            if let unread = unreadPathsAtTop.take() { record.noteUnreadPaths(atTop: unread) }
            if record.cells.count >= Self.maximumCells { record.defect = "the record has too many values" }
        } catch let failure as Failure where shape == .lines && [.malformed, .cutShort].contains(failure.code) {
            // What came before the fault may hold the record's key.
            record.move(into: salvage)
            // A last line that merely stops means that the rest of the file is missing.
            guard try stream.skipLine() else { throw failure }
            record.defect = "the line is not valid JSON"
        }
        return true
    }

    private func flatten(_ cursor: inout JSONCursor, column: Int?, depth: Int, into record: Record)
        throws(JSONCursor.Fault)
    {
        guard let column, record.cells.count < Self.maximumCells else { return try cursor.skipValue(depth: depth) }
        let opener = try cursor.peek()
        let start = cursor.offset
        var isFirst = true
        let cell: Record.Cell
        switch opener {
        case "{":
            try cursor.descend(to: depth)
            while let key = try cursor.nextKey(isFirst: isFirst) {
                try flatten(&cursor, column: child(of: column, key: key), depth: depth + 1, into: record)
                isFirst = false
            }
            cell = Record.Cell(cursor.bytes.slice(start, cursor.offset), form: .container)
        case "[":
            try cursor.descend(to: depth)
            try flattenElements(&cursor, column: column, depth: depth + 1, into: record)
            cell = Record.Cell(cursor.bytes.slice(start, cursor.offset), form: .container)
        case "\"", "'":
            let string = try cursor.string()
            cell = Record.Cell(string.raw, form: string.hasEscapes ? .escapedText : .text)
            if column == Self.root, let text = child(of: column, hash: 3, path: { _ in Self.textColumn }) {
                record.append(cell, column: text)
            } else if column != Self.root, isQualifying[column] {
                qualifier = qualifier ?? Qualifier(string.raw)
            }
        default:
            switch try cursor.scalar() {
            case .null: return
            case .boolean(let value): cell = Record.Cell(Bytes(value ? "true" : "false"), form: .boolean)
            case .number(let digits): cell = Record.Cell(digits, form: .number)
            }
        }
        if column != Self.root { record.append(cell, column: column) }
    }

    private func flattenElements(_ cursor: inout JSONCursor, column: Int, depth: Int, into record: Record)
        throws(JSONCursor.Fault)
    {
        let outerQualifier = qualifier
        defer { qualifier = outerQualifier }
        let elements = child(of: column, hash: 1) { "\($0)[]" }
        var isFirst = true
        while try cursor.hasElement(isFirst: isFirst) {
            isFirst = false
            var again = cursor
            qualifier = nil
            try flatten(&cursor, column: elements, depth: depth, into: record)
            guard let found = qualifier else { continue }
            let qualified = child(of: column, hash: found.suffix.withBytes(\.stableHash) &+ 1) { $0 + found.suffix }
            try flatten(&again, column: qualified, depth: depth, into: record)
        }
    }

    private func child(of parent: Int, key: JSONString) -> Int? {
        child(of: parent, hash: key.raw.stableHash) { $0.isEmpty ? key.string : "\($0).\(key.string)" }
    }

    /// `hash` tells it from its siblings, and `path` makes its name from its parent's.
    @inline(__always)
    private func child(of parent: Int, hash own: UInt64, path: (String) -> String) -> Int? {
        let hash = own &+ UInt64(truncatingIfNeeded: parent &+ 2) &* 0x9E37_79B9_7F4A_7C15
        if successors[previous + 1].hash != hash {
            guard let column = columnsByHash[hash] ?? addColumn(under: parent, hash: hash, path: path) else {
                return nil
            }
            successors[previous + 1] = (hash, column)
        }
        previous = successors[previous + 1].column
        return previous
    }

    private func addColumn(under parent: Int, hash: UInt64, path: (String) -> String) -> Int? {
        // The top level has room of its own, so that keys of nested objects cannot crowd out a title.
        guard columns.count < Record.maximumColumns + (parent == Self.root ? 200 : 0) else {
            unreadPathsAtTop = (unreadPathsAtTop ?? 0) + (parent == Self.root ? 1 : 0)
            return nil
        }
        let prefix = parent == Self.root ? "" : columns[parent]
        let name = path(prefix)
        guard name.utf8.count < 500 else { return nil }
        // Only the outermost array is read twice, or the work would double with each level.
        let isInOneArray = prefix.hasSuffix("[]") && prefix.count { $0 == "[" } == 1
        isQualifying.append(isInOneArray && Qualifier.isKey(String(name.dropFirst(prefix.count + 1))))
        columns.append(name)
        successors.append((0, 0))
        columnsByHash[hash] = columns.count - 1
        return columns.count - 1
    }
}
