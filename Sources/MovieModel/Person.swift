import Encodings

/// Somebody whom a movie credits.
package struct Person: Shape, Sendable, Hashable {
    /// The number in their IMDb id; nil for a name that no feed gives an id.
    package var id: Int?
    /// Nil where IMDb's list of names lacks the person.
    package var name: String?
    package var birthYear: Int?
    package var deathYear: Int?

    package init() {}

    package init(id: Int?, name: String?, birthYear: Int? = nil, deathYear: Int? = nil) {
        self.id = id
        self.name = name
        self.birthYear = birthYear
        self.deathYear = deathYear
    }

    package var imdbID: String? {
        get { id.map { "nm" + $0.padded(to: 7) } }
        set { id = newValue?.withBytes(ExternalIDs.person) }
    }

    package static let members: [WireMember<Person>] = [
        .key("imdb_id", \.imdbID), .key("name", \.name), .key("birth_year", \.birthYear),
        .key("death_year", \.deathYear),
    ]
}
