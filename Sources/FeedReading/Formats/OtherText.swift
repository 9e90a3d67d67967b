import Encodings
import MovieModel

/// Text that has many short lines, as a list of titles does, and is none.
enum OtherText {
    /// `lines` are the first that would be read as films.
    static func refuse(_ lines: [ListLine]) throws {
        func isUsual(_ test: (ListLine) -> Bool) -> Bool { lines.count(where: test) * 3 > max(3, lines.count) }
        let override = "If each line is a film, set format = text."
        if isUsual(isOfListing) {
            throw Failure(
                .notAFeed, "this is a listing of folders and files, not a list of films",
                hint: "Add the folder itself, or list it with find. \(override)")
        }
        // Titles have colons too, but what stands before those names no field, or has a capital.
        let labels = Dictionary(grouping: lines.compactMap(label), by: \.self).filter { label, uses in
            uses.count > 1
                && (label.first?.isLowercase == true || ["BEGIN", "END"].contains(label)
                    || ColumnNames.isKnown(ColumnName(label)))
        }
        guard isUsual({ label(of: $0).map(labels.keys.contains) ?? false }) else { return }
        let names = labels.keys.sorted().prefix(4).map { "\($0):".quoted() }.joined(separator: ", ")
        throw Failure(
            .notAFeed, "its lines start with labels such as \(names), as YAML's do, and are no titles",
            hint: "Convert it to JSON or CSV; for YAML, yq does that. \(override)")
    }

    /// As `tree` and `ls -l` print them.
    private static func isOfListing(_ line: ListLine) -> Bool {
        ["├─", "└─", "│", "|-- ", "`-- ", "|   ", "+---", "\\---", "-rw", "drwx"].contains(where: line.whole.hasPrefix)
            && !line.whole.hasSuffix("|") && !line.whole.hasSuffix("+")
    }

    private static func label(of line: ListLine) -> String? {
        let label = line.unmarked.prefix { $0.isLetter || $0.isNumber || "_- ".contains($0) }
        let rest = line.unmarked.dropFirst(label.count)
        let isLabel = rest.hasPrefix(": ") || (rest.hasPrefix(":") && label == label.uppercased())
        return isLabel && (2...30).contains(label.count) ? String(label) : nil
    }
}
