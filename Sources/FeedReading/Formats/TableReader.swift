import Encodings
import MovieModel

/// The records of a file of separated cells.
package final class TableReader: RecordReader {
    private let scanner: RowScanner
    private let hasHeader: Bool
    /// Up to the last column with a name.
    package let columns: [String]
    /// With the empty cells at the end of the header, under which a spreadsheet has its owner's notes.
    private let width: Int

    package init(_ window: InputWindow, layout: TableLayout) throws {
        scanner = RowScanner(window, delimiter: layout.delimiter, quoting: layout.quoting)
        hasHeader = layout.names == nil
        let header = Record()
        for _ in 0..<layout.rowsToSkip + (hasHeader ? 1 : 0) { _ = try scanner.next(into: header) }
        var names = layout.names ?? header.cells.map { $0.bytes.trimmed.string }
        // A spreadsheet may end its rows in thousands of empty cells.
        guard !names.dropFirst(Record.maximumColumns).joined().contains(where: { $0.isLetter || $0.isNumber }) else {
            throw Failure(
                .tooLarge, "the file has more than \(Record.maximumColumns.grouped) columns",
                hint: "Leave out those that are not needed.")
        }
        names = Array(names.prefix(Record.maximumColumns))
        width = names.count
        while names.last == "" { names.removeLast() }
        columns = names
    }

    package var line: Int { scanner.line }

    package func next(into record: Record) throws -> Bool {
        while try scanner.next(into: record) {
            guard let last = record.cells.lastIndex(where: { !$0.bytes.trimmed.isEmpty }) else { continue }
            let first = record.cells[0].bytes.trimmed
            // QLever ends an answer that has failed with such a line, under status 200.
            if first.hasPrefix("!!!!>>#") { throw brokenOff(since: "failed") }
            if first.hasPrefix("```") || isHeader(record) || isRule(record) { continue }
            if record.defect == nil, record.cells.count != columns.count { judgeWidth(of: record, filled: last + 1) }
            if record.defect != nil || record.oddity != nil { try refuseStackTrace(in: record) }
            if first.spells("total") || first.spells("totals"), columns.count > 1, scanner.isAtEnd {
                record.defect = "this is a row of totals, not a film"
            }
            return true
        }
        return false
    }

    /// A SPARQL endpoint that runs out of time breaks off and appends its exception, all under status 200.
    private func refuseStackTrace(in record: Record) throws {
        let hasTrace = record.cells.contains {
            $0.bytes.find("SPARQL-QUERY: queryStr=") != nil
                || $0.bytes.find("java.util.concurrent.TimeoutException") != nil
        }
        if hasTrace { throw brokenOff(since: "timed out") }
    }

    private func brokenOff(since cause: String) -> Failure {
        Failure(
            .cutShort, "the server's query \(cause), and its answer breaks off at line \(line)",
            hint: "Nothing was removed. If it goes on, give the url of another SPARQL endpoint.")
    }

    private func judgeWidth(of record: Record, filled: Int) {
        let count = record.cells.count
        let message =
            "the row has \(count.counting("cell")) but \(hasHeader ? "the header has" : "the others have") \(columns.count)"
        if filled > columns.count, count != width {
            record.defect = "\(message); put quotes around a value that contains the separator"
        } else if count == 1 {
            record.defect = message
        } else if count < columns.count {
            record.oddity = "\(message); the last columns are taken as empty"
        }
    }

    /// The line under the header of a Markdown table.
    private func isRule(_ record: Record) -> Bool {
        record.cells.count > 1 && record.cells.allSatisfy { $0.bytes.isRule }
    }

    /// Files that were joined end to end repeat their header.
    private func isHeader(_ record: Record) -> Bool {
        columns.count > 1 && record.cells.count >= columns.count
            && zip(columns, record.cells).allSatisfy { $0.utf8.elementsEqual($1.bytes.trimmed) }
    }
}

extension Bytes {
    var isRule: Bool { allSatisfy { $0 == "-" || $0 == ":" || $0 == "=" || $0 == "+" || $0 == .space } }
}
