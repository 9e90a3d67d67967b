import Encodings
import LinuxSystem
import MovieModel

/// Turns a sheet's cells into the CSV that a spreadsheet would save, with a line for each row.
///
/// The rows wait in a file, since each is padded to the width of the widest.
final class SheetWriter {
    static var mostRows: Int { 1 << 20 }
    private static var headerSize: Int { 16 }

    let name: String

    private let folder: String
    private let limit: Int
    /// Each row is its number of cells and its length, and then its cells.
    private let rows: BufferedFile
    private let row: ByteBuffer = ByteBuffer()
    private var cellsInRow: Int = 0
    private var width: Int = 0
    private var rowCount: Int = 0
    /// Empty cells and rows are written only once something follows them, as a sheet may end in millions.
    private var owedCells: Int = 0
    private var owedRows: Int = 0

    init(name: String, folder: String, limit: Int) throws {
        self.name = name

        self.folder = folder
        self.limit = limit
        rows = try BufferedFile(in: folder)
    }

    /// What the CSV will take, at the most.
    var size: Int { rows.size + rowCount * width }

    func skip(toColumn column: Int) { owedCells = max(owedCells, column - cellsInRow) }
    func skip(toRow number: Int) { owedRows = max(owedRows, min(number, Self.mostRows + 1) - 1 - rowCount) }

    func addCell(_ text: Bytes, times: Int = 1) throws {
        let times = min(max(1, times), Self.mostRows)
        guard !text.trimmed.isEmpty else {
            owedCells += times
            return
        }
        guard cellsInRow + owedCells + times <= Record.maximumColumns else {
            throw tooLarge("\(Record.maximumColumns.grouped) columns")
        }
        for _ in 0..<exchange(&owedCells, with: 0) { append(.empty) }
        for _ in 0..<times {
            append(text)
            guard row.count <= InputWindow.maximumRecordSize else { throw Failure.recordTooLarge }
        }
    }

    func endRow(times: Int = 1) throws {
        let times = min(max(1, times), Self.mostRows + 1)
        owedCells = 0
        guard cellsInRow > 0 else {
            owedRows += times
            return
        }
        guard rowCount + owedRows + times <= Self.mostRows else { throw tooLarge("\(Self.mostRows.grouped) rows") }
        width = max(width, cellsInRow)
        for _ in 0..<exchange(&owedRows, with: 0) { try store(.empty, cells: 0) }
        for _ in 0..<times { try store(row.bytes, cells: cellsInRow) }
        row.removeAll()
        cellsInRow = 0
    }

    func finish() throws -> FeedFile {
        let input = InputWindow(FileSource(try rows.flushed(), range: 0..<rows.size), limit: .max)
        let csv = try BufferedFile(in: folder)
        let line = ByteBuffer()
        while case let header = try input.peek(Self.headerSize), !header.isEmpty {
            let count = Int(header.word(at: 0))
            let stored = try input.peek(Self.headerSize + Int(header.word(at: 8)))
            var cells = ByteReader(stored.slice(from: Self.headerSize))
            line.removeAll()
            for column in 0..<(count == 0 ? 0 : width) {
                if column > 0 { line.append(UInt8(ascii: ",")) }
                if column < count { write(cells.counted(), to: line) }
            }
            line.append(.lineFeed)
            try csv.append(line.bytes)
            input.consume(stored.count)
        }
        return FeedFile(utf8: try csv.flushed(), name: "sheet \(name.quoted())")
    }

    private func append(_ text: Bytes) {
        row.append(counted: text)
        cellsInRow += 1
    }

    private func store(_ cells: Bytes, cells count: Int) throws {
        try rows.append(word: count)
        try rows.append(word: cells.count)
        try rows.append(cells)
        rowCount += 1
        guard size <= limit else { throw Failure.workbookTooLarge }
    }

    /// One column is a plain list, which has no quoting.
    private func write(_ cell: Bytes, to line: ByteBuffer) {
        let quote = UInt8(ascii: "\"")
        let isQuoted = width > 1 && cell.contains { $0 == "," || $0 == quote || $0.endsLine }
        if isQuoted { line.append(quote) }
        for byte in cell {
            if isQuoted, byte == quote { line.append(quote) }
            line.append(byte.endsLine && !isQuoted ? .space : byte)
        }
        if isQuoted { line.append(quote) }
    }

    private func tooLarge(_ amount: String) -> Failure {
        Failure(
            .tooLarge, "the sheet \(name.quoted()) has more than \(amount)",
            hint: "Delete those that are not needed, or name another sheet with sheet = NAME.")
    }
}
