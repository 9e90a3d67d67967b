import Encodings
import MovieModel

/// What each column of a feed has been used for. Later pages and runs keep to it, so that a mapping does not drift.
package struct Precedent: Sendable {
    struct Use: Sendable {
        /// Empty for a column that had values and was left unused.
        var fields: [Field] = []
        var isGuess: Bool = false
        /// The best rating, or how many of a runtime's units make a minute.
        var scale: Int?
    }

    var uses: [String: Use] = [:]
    var isPlainList: Bool = false

    package init() {}

    func hasColumn(for field: Field) -> Bool { uses.values.contains { $0.fields.contains(field) } }

    func adding(_ newer: Precedent) -> Precedent {
        var both = newer
        both.uses.merge(uses) { new, _ in new }
        both.isPlainList = isPlainList || newer.isPlainList
        return both
    }
}

// This text is in the store, so its keys are only ever added to.

extension Precedent {
    package init(stored text: String?) {
        let json = text.flatMap { JSON(parsing: $0) } ?? .null
        isPlainList = json["plain_list"].boolean ?? false
        uses = json["columns"].dictionary { use in
            Use(
                fields: use["fields"].strings.compactMap(Field.init(name:)), isGuess: use["guess"].boolean ?? false,
                scale: use["scale"].integer)
        }
    }

    package var stored: String {
        let columns = uses.mapValues { use -> JSON in
            use.fields.isEmpty ? [:] : ["fields": use.fields.map(\.name), "guess": use.isGuess, "scale": use.scale]
        }
        return (["plain_list": isPlainList, "columns": columns] as JSON).text
    }
}
