import Configuration
import Encodings
import MovieModel

/// How a file of separated cells is laid out.
package struct TableLayout {
    /// Empty for a file with one column.
    package var delimiter: String
    package var quoting: Bool = true
    /// The rows above the header, or above the first record if there is none.
    var rowsToSkip: Int = 0
    /// The columns of a file that has no header.
    var names: [String]?
    /// Whether it was the values that showed that there is no header.
    var lacksHeaderByGuess: Bool = false

    /// In order of preference. A bar comes late, since it also parts the names within a cell.
    private static let delimiters: [String] = ["\t", ":::", "::", ";", ",", "||", "|", "^", "~"]

    package init(delimiter: String) { self.delimiter = delimiter }

    /// Finds the separator and the header. Nil for a file that is no table, but may be a plain list.
    init?(head: Bytes, settings: FeedSettings) throws {
        let chosen = settings.delimiter ?? (settings.format == .tsv ? "\t" : nil)
        let heads = try (chosen.map { [$0] } ?? Self.delimiters).filter {
            chosen != nil || head.find($0.utf8.first ?? 0) != nil
        }
        .map { try TableHead(head, delimiter: $0, quoting: settings.quoting ?? true) }
        let undivided = try TableHead(head, delimiter: "", quoting: settings.quoting ?? true)
        if let names = settings.columns {
            guard names.map(\.plain) != ["title"] || chosen != nil else { return nil }
            self.init(
                names.count == 1 && chosen == nil ? undivided : Self.best(of: heads, for: names) ?? undivided,
                names: names)
        } else if let (table, place) = Self.namedHeader(
            in: heads + (chosen == nil ? [undivided] : []), settings: settings)
        {
            self.init(table, headerAt: place)
            let isIMDbs = delimiter == "\t" && table.rows[place].cells.contains("tconst") && !head.hasPrefix("\"")
            quoting = !isIMDbs
        } else if let table = Self.likeliest(of: heads, isChosen: chosen != nil, text: head) {
            try self.init(unnamed: table, settings: settings)
        } else {
            return nil
        }
        quoting = try settings.quoting ?? (quoting && !(delimiter == "\t" && Self.hasBareQuotes(head)))
    }

    private init(_ table: TableHead, headerAt place: Int) {
        delimiter = table.delimiter
        rowsToSkip = table.rows[place].number
    }

    private init(_ table: TableHead, names given: [String]) {
        delimiter = table.delimiter
        rowsToSkip = table.rows.first { !$0.isRemark }?.number ?? 0
        names = (0..<max(given.count, table.width)).map { column in
            column < given.count && !given[column].isEmpty ? given[column] : "column\(column + 1)"
        }
    }

    /// For a table in which no row names a title or an id.
    private init(unnamed table: TableHead, settings: FeedSettings) throws {
        let first = table.firstUsualRow
        let cells = table.rows[first].cells
        let namesFields = cells.count { !ColumnNames.fields(for: $0, settings: settings).isEmpty } > 0
        guard let hasHeader = table.standsOut(first) ?? (namesFields ? true : nil) else {
            throw Failure(
                .unmapped,
                "no row names a title or id column, and the first may be a header or a film: "
                    + cells.joined(separator: table.delimiter).quoted(limit: 200),
                hint: "If it is a film, \(Self.namingHint) If it is a header, set field.title to the title's column.")
        }
        if hasHeader {
            self.init(table, headerAt: first)
        } else if settings.reader == .movielens, table.width == 3 {
            self.init(table, names: ["movieId", "title", "genres"])
        } else {
            self.init(table, names: [])
            lacksHeaderByGuess = true
        }
    }

    static var namingHint: String { "name the cells in their order, as in columns = id, title, year." }

    /// The header that names the most fields, and among those the one with the most cells.
    private static func namedHeader(in heads: [TableHead], settings: FeedSettings) -> (TableHead, place: Int)? {
        let headers = heads.compactMap { table in
            table.namedHeader(settings).map { header in
                let width = table.rows[header.place].cells.count
                // One column has no separator, whatever commas its titles have.
                let rank = (header.fields, width, table.delimiter.isEmpty ? 1 : 0)
                return (table: table, place: header.place, rank: rank)
            }
        }
        return headers.sorted { $0.rank > $1.rank }.first.map { ($0.table, $0.place) }
    }

    private static func best(of heads: [TableHead], for names: [String]) -> TableHead? {
        let regular = heads.filter { $0.width > 1 }.sorted { $0.regularity > $1.regularity }
        return regular.first { $0.width == names.count } ?? regular.first ?? heads.first
    }

    /// The separator that gives rows of one width, and the most columns with values of one shape.
    private static func likeliest(of heads: [TableHead], isChosen: Bool, text: Bytes) -> TableHead? {
        let tables = heads.filter { isChosen ? !$0.rows.isEmpty : $0.width > 1 && $0.regularity >= 0.7 }.map { table in
            let shapes = table.shapes(below: table.firstUsualRow).compactMap(\.self)
            return (table: table, shapes: shapes.count { $0 != .people && $0 != .genres })
        }
        guard let (table, shapes) = tables.sorted(by: { $0.shapes > $1.shapes }).first else { return nil }
        // People write a space after a comma, within a title and before its year alike.
        let isProse =
            table.delimiter == "," && text.indices.dropLast().allSatisfy { text[$0] != "," || text[$0 + 1] == " " }
        let isHeaded = table.standsOut(table.firstUsualRow) == true && shapes > 0
        return isProse && !isChosen && !isHeaded && (table.width == 2 || shapes == 0) ? nil : table
    }

    /// Tab-separated files often have no quoting at all, which one quote that wraps nothing gives away.
    private static func hasBareQuotes(_ head: Bytes) throws -> Bool {
        let scanner = RowScanner(InputWindow(MemorySource(head)), delimiter: "\t", quoting: true)
        let record = Record()
        while try scanner.next(into: record) {
            // An unclosed quote proves nothing where the head stops short of the file's end.
            if scanner.sawLiteralQuote { return record.defect == nil || head.count < FileLayout.headSize }
        }
        return false
    }
}
