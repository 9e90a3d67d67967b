import Configuration
import Encodings
import MovieModel

/// Finds a table's separator and header, by splitting the head of its file with each separator that it may have.
struct TableSurvey {
    /// In order of preference. A bar comes late, since it also parts the names within a cell.
    private static let delimiters: [String] = ["\t", ":::", "::", ";", ",", "||", "|", "^", "~"]

    private let text: Bytes
    private let settings: FeedSettings
    /// Whether the feed's keys say what the separator is.
    let hasGivenDelimiter: Bool
    private let heads: [TableHead]
    private let undivided: TableHead

    /// `head` must last as long as this does.
    init(head: Bytes, settings: FeedSettings) throws {
        let given = settings.delimiter ?? (settings.format == .tsv ? "\t" : nil)
        let delimiters = given.map { [$0] } ?? Self.delimiters.filter { head.find($0.utf8.first ?? 0) != nil }
        text = head
        self.settings = settings
        hasGivenDelimiter = given != nil
        heads = try delimiters.map { try TableHead(head, delimiter: $0, quoting: settings.quoting ?? true) }
        undivided = try TableHead(head, delimiter: "", quoting: settings.quoting ?? true)
    }

    /// For the names in the key `columns`.
    func layout(naming names: [String]) throws -> TableLayout {
        let regular = heads.filter { $0.width > 1 }.sorted { $0.regularity > $1.regularity }
        let fitting = regular.first { $0.width == names.count } ?? regular.first ?? heads.first
        return try layout(of: names.count == 1 && !hasGivenDelimiter ? undivided : fitting ?? undivided, naming: names)
    }

    /// For a feed whose last import had this separator and no header.
    func headerless(delimiter: String) throws -> TableLayout? {
        try heads.first { $0.delimiter == delimiter }.map { try layout(of: $0, naming: [], guess: .noHeader) }
    }

    /// By the header that names the most fields, and among those the one with the most cells.
    func named() throws -> TableLayout? {
        let headers = (hasGivenDelimiter ? heads : heads + [undivided]).compactMap { table in
            table.namedHeader(settings).map { place, fields in
                // One column has no separator, whatever commas its titles have.
                (
                    table: table, place: place,
                    rank: (fields, table.rows[place].cells.count, table.delimiter.isEmpty ? 1 : 0)
                )
            }
        }
        return try headers.sorted { $0.rank > $1.rank }.first.map { try layout(of: $0.table, headerAt: $0.place) }
    }

    /// For a file in which no row names a title or an id. Nil if it is no table.
    func inferred(onlyIfTabbed: Bool) throws -> TableLayout? {
        guard let table = likeliest, !onlyIfTabbed || table.delimiter == "\t" else { return nil }
        let first = table.firstUsualRow
        let cells = table.rows[first].cells
        let namesFields = cells.contains { !ColumnNames.fields(for: $0, settings: settings).isEmpty }
        switch table.role(ofRow: first) {
        case .header: return try layout(of: table, headerAt: first)
        case .oddOneOut: return try layout(of: table, headerAt: first, guess: namesFields ? nil : .header)
        case .unclear where namesFields: return try layout(of: table, headerAt: first)
        case .record where settings.reader == .movielens && table.width == 3:
            return try layout(of: table, naming: ["movieId", "title", "genres"])
        case .record: return try layout(of: table, naming: [], guess: .noHeader)
        case .unclear:
            throw Failure(
                .unmapped,
                "no row names a title or id column, and the first may be a header or a film: "
                    + cells.joined(separator: table.delimiter).quoted(limit: 200),
                hint:
                    "If it is a film, \(TableLayout.namingHint) If it is a header, set field.title to the title's column."
            )
        }
    }

    /// The separator that gives rows of one width, and the most columns with values of one shape.
    private var likeliest: TableHead? {
        if hasGivenDelimiter { return heads.first { !$0.rows.isEmpty } }
        let tables = heads.filter { $0.width > 1 && $0.regularity >= 0.7 }.map { table in
            (table: table, shapes: table.shapes(below: table.firstUsualRow).count { $0?.isTelling == true })
        }
        guard let (table, shapes) = tables.sorted(by: { $0.shapes > $1.shapes }).first else { return nil }
        // People write a space after a comma, within a title and before its year alike.
        let isHandwritten =
            table.delimiter == "," && text.indices.dropLast().allSatisfy { text[$0] != "," || text[$0 + 1] == " " }
        guard isHandwritten else { return table }
        let hasHeader = [.header, .oddOneOut].contains(table.role(ofRow: table.firstUsualRow))
        return shapes > 0 && (hasHeader || table.width > 2) ? table : nil
    }

    private func layout(of table: TableHead, headerAt place: Int, guess: TableLayout.Guess? = nil) throws -> TableLayout
    {
        var layout = TableLayout(delimiter: table.delimiter)
        let isIMDbs = table.delimiter == "\t" && table.rows[place].cells.contains("tconst") && !text.hasPrefix("\"")
        layout.quoting = try settings.quoting ?? (!isIMDbs && !hasBareQuotes(table))
        layout.rowsToSkip = table.rows[place].number
        layout.guess = guess
        return layout
    }

    private func layout(of table: TableHead, naming given: [String], guess: TableLayout.Guess? = nil) throws
        -> TableLayout
    {
        var layout = TableLayout(delimiter: table.delimiter)
        layout.quoting = try settings.quoting ?? !hasBareQuotes(table)
        layout.rowsToSkip = table.rows.first { !$0.isRemark }?.number ?? 0
        layout.names = (0..<max(given.count, table.width)).map { column in
            column < given.count && !given[column].isEmpty ? given[column] : "column\(column + 1)"
        }
        layout.guess = guess
        return layout
    }

    /// Tab-separated files often have no quoting at all, which one quote that wraps nothing gives away.
    private func hasBareQuotes(_ table: TableHead) throws -> Bool {
        guard table.delimiter == "\t" else { return false }
        let scanner = RowScanner(InputWindow(MemorySource(text)), delimiter: "\t", quoting: true)
        let record = Record()
        while try scanner.next(into: record) {
            // An unclosed quote proves nothing where the head stops short of the file's end.
            if scanner.sawLiteralQuote { return record.defect == nil || text.count < FileLayout.headSize }
        }
        return false
    }
}
