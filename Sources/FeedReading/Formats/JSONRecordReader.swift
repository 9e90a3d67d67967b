import Encodings
import MovieModel

/// The records of a JSON file, each flattened into cells under paths such as `ids.imdb` and `cast[].name`.
package final class JSONRecordReader: RecordReader {
    private let stream: JSONStream
    private let shape: JSONLayout.Shape
    private let salvage: Arena = Arena(blockSize: 256)
    private var isFirst: Bool = true
    private var isDone: Bool = false
    package private(set) var columns: [String] = []
    /// Each path's column, by a hash of its parent's column and its last key.
    private var columnsByHash: [UInt64: Int] = [:]
    /// The column that came after each one last time. Records are alike, so this spares most look-ups.
    private var successors: [(hash: UInt64, column: Int)] = [(0, 0)]
    private var previous: Int = root

    private static var root: Int { -1 }
    private static var maximumCells: Int { 200_000 }

    package init(_ window: InputWindow, shape: JSONLayout.Shape) throws {
        stream = JSONStream(window)
        self.shape = shape
        guard case .array(let path) = shape else { return }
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
        if case .array(let path) = shape, try !stream.hasElement(isFirst: isFirst) {
            isDone = true
            // `JSONLayout` has checked what follows an array under a key.
            if path.isEmpty { try stream.expectEnd() }
            return false
        }
        if shape == .lines, try stream.peek() == .comma { try stream.open() }
        guard let opener = try stream.peek() else { return false }
        do {
            try stream.step { cursor throws(JSONCursor.Fault) in
                record.reset()
                previous = Self.root
                try flatten(&cursor, column: Self.root, depth: 0, into: record)
            }
            if opener != "{" { record.defect = "the record is not a JSON object" }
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
            let elements = child(of: column, key: nil)
            while try cursor.hasElement(isFirst: isFirst) {
                try flatten(&cursor, column: elements, depth: depth + 1, into: record)
                isFirst = false
            }
            cell = Record.Cell(cursor.bytes.slice(start, cursor.offset), form: .container)
        case "\"", "'":
            let string = try cursor.string()
            cell = Record.Cell(string.raw, form: string.hasEscapes ? .escapedText : .text)
        default:
            switch try cursor.scalar() {
            case .null: return
            case .boolean(let value): cell = Record.Cell(Bytes(value ? "true" : "false"), form: .boolean)
            case .number(let digits): cell = Record.Cell(digits, form: .number)
            }
        }
        if column != Self.root { record.append(cell, column: column) }
    }

    /// The column for an object's key, or for an array's elements if `key` is nil.
    private func child(of parent: Int, key: JSONString?) -> Int? {
        let hash = (key?.raw.stableHash ?? 1) &+ UInt64(truncatingIfNeeded: parent &+ 2) &* 0x9E37_79B9_7F4A_7C15
        if successors[previous + 1].hash != hash {
            guard let column = columnsByHash[hash] ?? addColumn(under: parent, key: key, hash: hash) else { return nil }
            successors[previous + 1] = (hash, column)
        }
        previous = successors[previous + 1].column
        return previous
    }

    private func addColumn(under parent: Int, key: JSONString?, hash: UInt64) -> Int? {
        let prefix = parent == Self.root ? "" : columns[parent]
        guard prefix.utf8.count + (key?.raw.count ?? 0) < 500,
            // The top level has room of its own, so that keys of nested objects cannot crowd out a title.
            columns.count < Record.maximumColumns + (parent == Self.root ? 200 : 0)
        else { return nil }
        columns.append(key.map { prefix.isEmpty ? $0.string : "\(prefix).\($0.string)" } ?? "\(prefix)[]")
        successors.append((0, 0))
        columnsByHash[hash] = columns.count - 1
        return columns.count - 1
    }
}
