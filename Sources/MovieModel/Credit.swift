import Encodings

/// One person's part in a movie.
package struct Credit: Sendable, Shape {
    package var position: Int = 0
    /// It has an id, a name or both.
    package var person: Person = Person()
    package var role: String = ""
    package var character: String?

    package init() {}

    package var group: CreditGroup { CreditGroup(role: role) }

    /// Reads `Facts.credits`; `name` looks up the number of an IMDb id.
    package static func list(_ encoded: Bytes?, name: (Int) throws -> String?) rethrows -> [Credit] {
        try (encoded.flatMap { JSON(parsing: $0) }?.elements ?? []).enumerated().map { index, values in
            var credit = Credit()
            credit.position = index + 1
            credit.person = Person(id: values[0].integer, name: try values[0].string ?? values[0].integer.flatMap(name))
            credit.role = values[1].string ?? ""
            credit.character = values[2].string
            return credit
        }
    }

    package static let members: [WireMember<Credit>] = [
        .key("position", \.position), .derived("person_id") { $0.person.name == nil ? nil : $0.person.id },
        .key("imdb_id", \.person.imdbID), .key("name", \.person.name), .key("role", \.role),
        .key("character", \.character),
    ]
}
