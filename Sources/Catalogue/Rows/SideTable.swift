import MovieModel

/// A table beside `movie` that has a row for only the movies with one of its values.
final class SideTable: Sendable {
    /// The texts of a `MovieRow` that are no fields.
    enum Note {
        case ownKey, losingTitles, losingCredits
    }

    let name: String
    let columns: [(name: String, field: Field)]
    let notes: [(name: String, note: Note)]
    let fields: FieldSet

    static let all: [SideTable] = [
        SideTable(
            "detail", columns: Field.all(.inDetailTable).map { ($0.name, $0) },
            notes: [("key", .ownKey), ("losing_titles", .losingTitles)]),
        SideTable("credit_list", columns: [("list", .credits)], notes: [("losing", .losingCredits)]),
        SideTable("title_list", columns: [("list", .alternateTitles)]),
        SideTable("episode", columns: [("series", .series), ("season", .season), ("number", .episodeNumber)]),
    ]

    private init(_ name: String, columns: [(name: String, field: Field)], notes: [(name: String, note: Note)] = []) {
        self.name = name
        self.columns = columns
        self.notes = notes
        fields = FieldSet(of: columns.map(\.field))
    }

    /// Those of the fields, and then those of the notes.
    var columnNames: [String] { columns.map(\.name) + notes.map(\.name) }
}
