import Encodings
import MovieModel

/// The fields of a movie that a caller wants, in their order.
package struct FieldChoice: Sendable {
    package static let parameter: Parameter = Parameter(
        "fields", "NAMES", "Only these fields of each movie, such as imdb_id,title")

    /// Nil for all.
    package let names: [String]?

    package init(_ arguments: Arguments, among known: [String] = Field.all(.inJSON).map(\.name)) throws {
        let names = arguments.list(Self.parameter.name).distinct()
        if let unknown = names.first(where: { !known.contains($0) }) {
            throw arguments.unknown(unknown, for: Self.parameter.name, among: known)
        }
        self.names = names.isEmpty ? nil : names
    }

    package func apply(to movie: JSON) -> JSON { names.map { .object($0.map { JSON.Member($0, movie[$0]) }) } ?? movie }
}
