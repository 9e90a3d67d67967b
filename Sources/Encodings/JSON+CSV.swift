extension JSON {
    /// As a cell shows it: text without quotes, and nothing for null.
    package var plain: String { self == .null ? "" : string ?? text }

    /// As a cell of CSV, which a spreadsheet takes for text unless it is a number.
    package func csvCell(lineBreak: String = "\n") -> String {
        var text =
            switch self {
            case .array: strings.joined(separator: "|")
            case .object([]): ""
            default: plain
            }
        // A spreadsheet would run these as formulas.
        if number == nil, let first = text.utf8.first, "=+-@\t\r".utf8.contains(first) { text = "'" + text }
        text = text.split(separator: "\n", omittingEmptySubsequences: false).map { String($0).printable }
            .joined(separator: lineBreak)
        return text.utf8.contains(where: ",;\"\n".utf8.contains) ? "\"\(text.replacing("\"", with: "\"\""))\"" : text
    }
}
