import Encodings

/// One row, object or item. Its bytes last until its reader moves on.
package final class Record {
    package struct Cell {
        enum Form {
            case text
            /// The inside of a JSON string that has escapes.
            case escapedText
            /// A JSON number, in which a point is always a decimal point.
            case number
            case boolean
            /// A whole JSON object or array.
            case container
        }

        package fileprivate(set) var bytes: Bytes
        let form: Form
        /// The next cell of the same column, or -1.
        fileprivate var next: Int32 = -1

        init(_ bytes: Bytes, form: Form = .text) {
            self.bytes = bytes
            self.form = form
        }

        /// Trimmed; nil for an object or array. Text that had escapes lasts until `buffer` changes.
        func text(unescapingIn buffer: ByteBuffer) -> Bytes? {
            switch form {
            case .container: nil
            case .escapedText: JSONString(raw: bytes, hasEscapes: true).unescaped(in: buffer).trimmed
            case .text, .number, .boolean: bytes.trimmed
            }
        }
    }

    /// Not an array, whose checks on every append cost as much as finding the cell.
    private var storage: UnsafeMutableBufferPointer<Cell> = .allocate(capacity: 32)
    private var count: Int = 0
    /// Why the record cannot be trusted.
    package internal(set) var defect: String?
    /// What is odd about a record that can.
    var oddity: String?
    /// Whether its reader knows that it is of something other than a film.
    var isOfOtherThing: Bool = false

    /// For each column, its first and last cell. Empty for a table, whose cells are its columns.
    private var chains: [(first: Int32, last: Int32)] = []

    package init() {}

    deinit { storage.deallocate() }

    package var cells: UnsafeBufferPointer<Cell> { UnsafeBufferPointer(start: storage.baseAddress, count: count) }

    subscript(column: Int) -> Cell? {
        if chains.isEmpty { return column < cells.count ? cells[column] : nil }
        return column < chains.count && chains[column].first >= 0 ? cells[Int(chains[column].first)] : nil
    }

    func cell(after cell: Cell) -> Cell? { cell.next < 0 ? nil : cells[Int(cell.next)] }

    func reset() {
        count = 0
        for index in chains.indices { chains[index] = (-1, -1) }
        if defect != nil { defect = nil }
        if oddity != nil { oddity = nil }
        isOfOtherThing = false
    }

    /// Makes the cells outlast the reader's window.
    func move(into arena: Arena) {
        arena.reset()
        for index in 0..<count { storage[index].bytes = arena.copy(storage[index].bytes) }
    }

    /// Adds the next cell of a table's row.
    func append(_ bytes: Bytes) { push(Cell(bytes)) }

    func append(_ cell: Cell, column: Int) {
        while chains.count <= column { chains.append((-1, -1)) }
        let index = Int32(truncatingIfNeeded: cells.count)
        if chains[column].first < 0 {
            chains[column].first = index
        } else {
            storage[Int(chains[column].last)].next = index
        }
        chains[column].last = index
        push(cell)
    }

    @inline(__always)
    private func push(_ cell: Cell) {
        if count == storage.count { grow() }
        storage.initializeElement(at: count, to: cell)
        count &+= 1
    }

    private func grow() {
        let larger = UnsafeMutableBufferPointer<Cell>.allocate(capacity: storage.count * 2)
        _ = larger.initialize(from: cells)
        storage.deallocate()
        storage = larger
    }

    /// Makes this the row of a line that has no quoting.
    func split(_ line: Bytes, at delimiter: UInt8) {
        reset()
        while storage.count <= min(line.count, Self.maximumColumns + 8) { grow() }
        // In locals, since after each write through a pointer the compiler would load the properties again.
        let storage = storage
        var count = 0
        var start = 0
        var index = 0
        while index < line.count, count < Self.maximumColumns {
            var marks = line.paddedWord(at: index).marking(delimiter)
            while marks != 0, case let end = index &+ marks.trailingZeroBitCount >> 3, end < line.count {
                storage[count] = Cell(line.slice(start, end))
                count = count &+ 1
                start = end &+ 1
                marks = marks & (marks &- 1)
            }
            index &+= 8
        }
        storage[count] = Cell(line.slice(from: start))
        self.count = count &+ 1
    }

    /// The same, for a delimiter of several bytes.
    func split(_ line: Bytes, atEach delimiter: Bytes) {
        reset()
        var start = 0
        var from = 0
        while count < Self.maximumColumns, let hit = line.find(delimiter[0], from: from) {
            from = hit + 1
            guard line.slice(hit, min(line.count, hit + delimiter.count)).equals(delimiter) else { continue }
            append(line.slice(start, hit))
            start = hit + delimiter.count
            from = start
        }
        append(line.slice(from: start))
    }

    /// Past the last column, the rest of a line is one cell. That is empty if it has only delimiters.
    func dropRest(ifOnly delimiter: UInt8) {
        if count > Self.maximumColumns, storage[count - 1].bytes.allSatisfy({ $0 == delimiter }) { count -= 1 }
    }

    /// For a record with paths for which there is no column left. Those at its top may be its title or its id.
    func noteUnreadPaths(atTop: Int) {
        let limit = Self.maximumColumns.grouped
        if atTop > 0, count + atTop > Self.maximumColumns {
            defect = "the record has more than \(limit) paths"
        } else {
            oddity = "the file has more than \(limit) paths, and the later ones are not read"
        }
    }

    /// Columns beyond these are not read, so that no file can fill the memory with their names.
    static var maximumColumns: Int { 2000 }
}

package protocol RecordReader: AnyObject {
    /// Names or paths. In JSON and XML they are found as records are read.
    var columns: [String] { get }
    /// The line on which the last record starts.
    var line: Int { get }
    func next(into record: Record) throws -> Bool
}
