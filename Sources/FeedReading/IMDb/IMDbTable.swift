import Configuration
import Encodings
import MovieModel

/// A cursor over one of IMDb's files, in order of title id. A row is split only if someone looks at it.
final class IMDbTable {
    let part: IMDbDataset.Part
    let record: Record = Record()
    let log: FileLog
    /// The `textOrder` of the current row's title; `Int.max` after the last row.
    private(set) var order: Int = 0
    private(set) var line: Int = 1

    private let window: InputWindow
    /// The line of the last row that was taken from `window`.
    private var windowLine: Int = 1
    private let strays: SortedItems?
    /// The first of those that has not been given yet.
    private var nextStray: (order: Int, line: Int, text: Bytes)?
    private let columnIndexes: [Int]
    private(set) var text: Bytes = .empty
    private(set) var titleID: IMDbID?

    /// Starts before the first row. Problems are listed only if `isReporting`, so that a second pass adds none.
    init(_ part: IMDbDataset.Part, context: ReadContext, isReporting: Bool) throws {
        self.part = part
        log = FileLog(file: part.file.name, context: isReporting ? context : nil)
        columnIndexes = part.name.columns.compactMap(part.columns.firstIndex)
        strays = try part.strays?.rows.sorted()
        window = try part.file.open(context.settings)
        if let header = try window.peekLine() { window.consume(header.length) }
        log.line = { [unowned self] in line }
    }

    /// The cell in one of `IMDbPart.columns`, by its place in that list.
    subscript(column: Int) -> Bytes? {
        let text = record.cells[columnIndexes[column]].bytes.trimmed
        return text.isBlank ? nil : text
    }

    /// Moves to the next row of any sort.
    func nextRow() throws -> Bool {
        repeat {
            if let strays {
                guard try nextRow(mergingWith: strays) else { return false }
            } else {
                guard let (next, length) = try window.peekLine() else { return false }
                window.consume(length)
                text = next
                line = line &+ 1
            }
        } while text.trimmed.isEmpty
        log.counts.read &+= 1
        return true
    }

    /// Takes the earlier of the next stray and the next row that is in its place. Among equals that is the first in the file.
    private func nextRow(mergingWith strays: SortedItems) throws -> Bool {
        if nextStray == nil, let item = try strays.next() {
            var payload = ByteReader(item.payload)
            nextStray = (Int(item.key.word(at: 0).bigEndian), payload.integer(), payload.rest)
        }
        var row = try window.peekLine()
        while let length = row?.length, part.strays?.lines.contains(windowLine + 1) == true {
            window.consume(length)
            windowLine += 1
            row = try window.peekLine()
        }
        let rowOrder = row.map { $0.text.leadingIMDbID?.textOrder ?? 0 } ?? .max
        if let stray = nextStray, (stray.order, stray.line) < (rowOrder, windowLine + 1) {
            text = stray.text
            line = stray.line
            nextStray = nil
            return true
        }
        guard let row else { return false }
        window.consume(row.length)
        windowLine += 1
        text = row.text
        line = windowLine
        return true
    }

    /// Moves to the next row that has a title id.
    func advance() throws {
        while try nextRow() {
            titleID = text.leadingIMDbID
            if let id = titleID {
                order = id.textOrder
                return
            }
            log.reject("the row does not start with a title id")
        }
        order = .max
    }

    /// Splits the current row, and rejects it if it has the wrong number of cells.
    func split() -> Bool {
        record.split(text, at: .tab)
        guard record.cells.count != part.columns.count else { return true }
        log.reject("the row has \(record.cells.count.counting("cell")) but the header has \(part.columns.count)")
        return false
    }

    /// Passes over the rows of titles that were not kept, and returns whether the title at `target` has a row.
    func seek(_ target: Int) throws -> Bool {
        if order == 0 { try advance() }
        while order < target {
            log.counts.filtered &+= 1
            try advance()
        }
        return order == target
    }

    func forEachRow(at target: Int, _ body: () -> Void) throws {
        guard try seek(target) else { return }
        while order == target {
            if split() { body() }
            try advance()
        }
    }

    /// For files with a row for each title, in which the first wins.
    func firstRow(at target: Int, _ body: () -> Void) throws {
        var isFirst = true
        try forEachRow(at: target) {
            if isFirst { body() } else { log.counts.duplicates += 1 }
            isFirst = false
        }
    }
}
