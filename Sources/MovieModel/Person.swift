import Encodings

/// Somebody whom a movie credits.
package struct Person: Sendable, JSONRepresentable {
    /// The number in their IMDb id; nil for a name that no feed gives an id.
    package let id: Int?
    /// Nil where IMDb's list of names lacks the person.
    package let name: String?
    package let birthYear: Int?
    package let deathYear: Int?

    package init(id: Int?, name: String?, birthYear: Int? = nil, deathYear: Int? = nil) {
        self.id = id
        self.name = name
        self.birthYear = birthYear
        self.deathYear = deathYear
    }

    package var json: JSON {
        ["imdb_id": id.map { "nm" + $0.padded(to: 7) }, "name": name, "birth_year": birthYear, "death_year": deathYear]
    }
}
