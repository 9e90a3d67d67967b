import Configuration
import Encodings

/// How a CSV or TSV file is laid out.
package struct TableLayout {
    package var delimiter: UInt8
    package var quoting: Bool = true
    /// The rows above the header.
    var rowsToSkip: Int = 0

    package init(delimiter: UInt8) { self.delimiter = delimiter }

    /// Finds the separator and the header: the row near the top that names the most fields.
    package init(head: Bytes, settings: FeedSettings) throws {
        let named: UInt8? = settings.delimiter ?? (settings.format == .tsv ? .tab : nil)
        var best: (layout: TableLayout, fields: Int, width: Int) = (TableLayout(delimiter: named ?? .comma), -1, 0)
        let record = Record()
        for delimiter in named.map({ [$0] }) ?? Array(",\t;|".utf8) {
            let scanner = RowScanner(
                InputWindow(MemorySource(head)), delimiter: delimiter, quoting: settings.quoting ?? true)
            var row = 0
            while row < 50, try scanner.next(into: record) {
                let names = record.cells.map { $0.bytes.trimmed.string }
                let fields = ColumnNames.fieldCount(in: names, settings: settings)
                let width = names.count { !$0.isEmpty }
                if fields > best.fields
                    || (fields == best.fields && width > best.width && (fields == 0 || row == best.layout.rowsToSkip))
                {
                    best = (TableLayout(delimiter: delimiter), fields, width)
                    best.layout.rowsToSkip = row
                    best.layout.quoting = !(delimiter == .tab && names.contains("tconst") && !head.hasPrefix("\""))
                }
                row += 1
            }
        }
        self = best.layout
        quoting = try settings.quoting ?? (quoting && !(delimiter == .tab && Self.hasBareQuotes(head)))
        // A plain list of titles has no separator, whatever commas the titles have.
        if best.width == 1, named == nil, !head.trimmed.slice(0, head.trimmed.lineEnd(from: 0)).contains(delimiter) {
            delimiter = 0
        }
    }

    /// Tab-separated files often have no quoting at all, which one quote that wraps nothing gives away.
    private static func hasBareQuotes(_ head: Bytes) throws -> Bool {
        let scanner = RowScanner(InputWindow(MemorySource(head)), delimiter: .tab, quoting: true)
        let record = Record()
        while try scanner.next(into: record) {
            // An unclosed quote proves nothing where the head stops short of the file's end.
            if scanner.sawLiteralQuote { return record.defect == nil || head.count < FileLayout.headSize }
        }
        return false
    }
}
