import Configuration
import Encodings
import MovieModel

/// The first rows of a file, as one separator splits them.
struct TableHead {
    struct Row {
        /// How many rows are above it, empty ones too.
        let number: Int
        let cells: [String]

        /// A comment, the fence of a block of code, or a spreadsheet's note of its separator.
        var isRemark: Bool { ["# ", "```", "sep="].contains(where: cells[0].hasPrefix) }
    }

    let delimiter: String
    /// Those that have something in them.
    private(set) var rows: [Row] = []

    init(_ head: Bytes, delimiter: String, quoting: Bool) throws {
        self.delimiter = delimiter
        let scanner = RowScanner(InputWindow(MemorySource(head)), delimiter: delimiter, quoting: quoting)
        let record = Record()
        var number = 0
        while number < 100, try scanner.next(into: record) {
            defer { number += 1 }
            guard !record.cells.allSatisfy({ $0.bytes.trimmed.isRule }) else { continue }
            rows.append(Row(number: number, cells: record.cells.map { $0.bytes.trimmed.string }))
        }
        // The head may end in the middle of a row.
        if number < 100, head.count >= FileLayout.headSize, rows.count > 1 { rows.removeLast() }
    }

    /// The commonest number of cells.
    var width: Int {
        let widths = Dictionary(grouping: rows.filter { !$0.isRemark }, by: \.cells.count)
        return widths.max { ($0.value.count, -$0.key) < ($1.value.count, -$1.key) }?.key ?? 0
    }

    /// The place in `rows` of the first that has the usual width, and is no caption with empty cells after it.
    var firstUsualRow: Int {
        rows.firstIndex { [width] row in
            row.cells.count == width && !row.isRemark && row.cells.count { !$0.isEmpty } >= min(2, width)
        } ?? 0
    }

    /// The share of the rows that have the usual width.
    var regularity: Double {
        let others = rows.filter { !$0.isRemark }
        return Double(others.count { [width] in $0.cells.count == width }) / Double(max(1, others.count))
    }

    /// For each cell of a row, the shape that the cells below it share, if any.
    func shapes(below place: Int) -> [ValueShape?] {
        let width = min(rows[place].cells.count, 100)
        let body = rows[(place + 1)...].filter { $0.cells.count >= width }.prefix(30)
        return (0..<width).map { column in
            let values = body.map { $0.cells[column] }.filter { !ValueShape.isPlaceholder($0) }
            return ValueShape.tellingRowsApart.first { $0.fits(values, share: 0.8) }
        }
    }

    /// What a row is, going by how it compares with those below it.
    enum Role {
        case header
        /// One cell is unlike its column, which a header and a bad value both are.
        case oddOneOut
        case record, unclear
    }

    func role(ofRow place: Int) -> Role {
        let cells = rows[place].cells
        let numbers = cells.filter { !$0.isEmpty }.map { Int($0) }
        if numbers.count > 1, numbers == Array(0..<numbers.count) { return .header }
        if Self.hasData(cells) { return .record }

        let witnesses = zip(cells, shapes(below: place)).compactMap { cell, shape in
            ValueShape.isPlaceholder(cell) ? nil : shape.map { (isTelling: $0.isTelling, isAlike: $0.isAlike(cell)) }
        }
        let unlike = witnesses.count { $0.isTelling && !$0.isAlike }
        let alike = witnesses.count { $0.isTelling && $0.isAlike }
        if unlike > alike { return witnesses.count { !$0.isAlike } > 1 ? .header : .oddOneOut }
        return witnesses.contains(where: \.isAlike) ? .record : .unclear
    }

    /// The row near the top that names the most fields, of which one identifies a film.
    func namedHeader(_ settings: FeedSettings) -> (place: Int, fields: Int)? {
        let counts = rows.prefix { $0.number < 50 }.map { ColumnNames.fieldCount(in: $0.cells, settings: settings) }
        let places = counts.indices.filter { counts[$0] > 0 }.sorted { counts[$0] > counts[$1] }
        // "Film" and "Movie" are also titles and kinds, but no record has three such words.
        return places.first { counts[$0] >= 3 || isHeader(at: $0, settings: settings) }.map { ($0, counts[$0]) }
    }

    private static func hasData(_ cells: [String]) -> Bool {
        cells.contains { cell in [ValueShape.imdbID, .address, .titleWithYear].contains { $0.fits(cell) } }
    }

    /// For a row that has a known name or two.
    private func isHeader(at place: Int, settings: FeedSettings) -> Bool {
        let row = rows[place]
        let chosen = Set(settings.fields.values.map(\.plain)).subtracting([""])
        if row.cells.contains(where: { chosen.contains($0.plain) }) { return true }
        guard row.cells.count > 1 else { return isLoneHeader(at: place) }
        let nameRecurs = row.cells.indices.contains { column in
            ColumnNames.fieldCount(in: [row.cells[column]], settings: settings) > 0
                && rows.contains { $0.cells != row.cells && $0.cells.dropFirst(column).first == row.cells[column] }
        }
        switch role(ofRow: place) {
        case .header, .oddOneOut: return true
        case .unclear: return !nameRecurs
        // A header may have years or numbers for names, so the first row is believed.
        case .record: return place == 0 && !nameRecurs && !Self.hasData(row.cells)
        }
    }

    /// With one column, only a caption and an empty line can stand above the header.
    private func isLoneHeader(at place: Int) -> Bool {
        let row = rows[place]
        guard !row.isRemark else { return false }
        guard place > 0, row.cells[0].plain != "title" else { return true }
        let above = rows[place - 1]
        return place <= 2 && (above.isRemark || above.number < row.number - 1)
    }
}
