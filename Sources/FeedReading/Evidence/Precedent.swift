import Encodings
import MovieModel

/// How a feed's files have been read. Later pages and runs keep to it, so that a mapping does not drift.
package struct Precedent: Sendable {
    struct Use: Sendable {
        /// Empty for a column that had values and was left unused.
        var fields: [Field] = []
        var isGuess: Bool = false
        /// The best rating, or how many of a runtime's units make a minute.
        var scale: Int?
        /// Whether its titles start with a rank, or its names with the surname.
        var isIndexed: Bool = false
    }

    var uses: [String: Use] = [:]
    /// Nil unless it was a plain list.
    var list: ListLayout.Habits?
    /// Nil unless it was a table that seemed to have no header.
    var headerlessDelimiter: String?

    package init() {}

    func hasColumn(for field: Field) -> Bool { uses.values.contains { $0.fields.contains(field) } }

    func adding(_ newer: Precedent) -> Precedent {
        var both = newer
        both.uses.merge(uses) { new, _ in new }
        return both
    }

    mutating func note(_ layout: FileLayout) {
        if case .list(let lines) = layout { list = lines.habits }
        if case .table(let table) = layout, table.guess == .noHeader { headerlessDelimiter = table.delimiter }
    }
}

// This text is in the store, so its keys are only ever added to.

extension Precedent {
    package init(stored text: String?) {
        let json = text.flatMap { JSON(parsing: $0) } ?? .null
        headerlessDelimiter = json["headerless"].string
        list = json["list"].nonNull.map { habits in
            ListLayout.Habits(
                countsLines: habits["counted"].boolean ?? false, hasRanks: habits["ranked"].boolean ?? false,
                yearPlace: habits["year"].string.flatMap(LineContent.YearPlace.init), heading: habits["heading"].string)
        }
        uses = json["columns"].dictionary { use in
            Use(
                fields: use["fields"].strings.compactMap(Field.init(name:)), isGuess: use["guess"].boolean ?? false,
                scale: use["scale"].integer, isIndexed: use["indexed"].boolean ?? false)
        }
    }

    package var stored: String {
        let columns = uses.mapValues { use -> JSON in
            guard !use.fields.isEmpty else { return [:] }
            return [
                "fields": use.fields.map(\.name), "guess": use.isGuess, "scale": use.scale, "indexed": use.isIndexed,
            ]
        }
        let habits = list.map {
            ["counted": $0.countsLines, "ranked": $0.hasRanks, "year": $0.yearPlace?.rawValue, "heading": $0.heading]
                as JSON
        }
        return (["columns": columns, "list": habits, "headerless": headerlessDelimiter] as JSON).text
    }
}
