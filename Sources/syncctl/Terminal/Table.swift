import Encodings

/// Columns of text that fit the terminal. Every cell is made printable here, so no feed can steer the terminal.
struct Table {
    struct Column {
        let title: String
        let isNumeric: Bool
        /// How narrow it may get; nil if it is never cut.
        let minimum: Int?

        init(_ title: String, isNumeric: Bool = false, minimum: Int? = nil) {
            self.title = title
            self.isNumeric = isNumeric
            self.minimum = minimum
        }
    }

    private let columns: [Column]
    private var widths: [Int]
    private let limit: Int?

    /// The widths suit `rows`. A column that none of them fills is left out if `hidesEmpty`.
    init(_ columns: [Column], fitting rows: [[String]], hidesEmpty: Bool = false, fitsTerminal: Bool = true) {
        self.columns = columns
        limit = fitsTerminal ? Console.size?.columns : nil
        widths = columns.indices.map { index in
            let widest = rows.map { $0[index].printable.displayWidth }.max() ?? 0
            return widest == 0 && hidesEmpty ? 0 : max(widest, columns[index].title.printable.displayWidth)
        }
        guard let limit else { return }
        func slack(_ index: Int) -> Double { Double(widths[index]) / Double(columns[index].minimum ?? 1) }
        // The column that is furthest above its minimum gives way, and then columns go from the right.
        while widths.filter({ $0 > 0 }).reduce(-2, { $0 + $1 + 2 }) > limit {
            if let index = columns.indices.filter({ widths[$0] > columns[$0].minimum ?? .max }).max(by: {
                slack($0) < slack($1)
            }) {
                widths[index] = min(widths[index] - 1, limit)
            } else if let last = widths.lastIndex(where: { $0 > 0 }), last > 0 {
                widths[last] = 0
            } else {
                break
            }
        }
    }

    static func lines(_ columns: [Column], _ rows: [[String]]) -> [String] {
        let table = Table(columns, fitting: rows)
        return [table.header] + rows.map { table.line($0) }
    }

    var header: String { line(columns.map(\.title)).styled(.dim) }

    func line(_ row: [String], styles: [Int: Style] = [:]) -> String {
        let cells = columns.indices.filter { widths[$0] > 0 }.map { index in
            let whole = row[index].printable
            let text = limit == nil || columns[index].minimum == nil ? whole : whole.cut(to: widths[index])
            let padding = String(repeating: " ", count: max(0, widths[index] - text.displayWidth))
            return columns[index].isNumeric
                ? padding + text.styled(styles[index]) : text.styled(styles[index]) + padding
        }
        var line = cells.joined(separator: "  ")
        while line.last == " " { line.removeLast() }
        return line
    }
}
