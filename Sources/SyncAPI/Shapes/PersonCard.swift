import Encodings
import MovieModel

package struct PersonSummary: Shape, Sendable {
    package var person: Person = Person()
    /// The titles of their best-known movies.
    package var knownFor: [String] = []

    package init() {}

    package static let members: [WireMember<PersonSummary>] = [.inline(\.person), .key("known_for", \.knownFor)]
}

/// One person with their movies, and the others whom a name may have meant.
package struct PersonCard: Shape, Sendable {
    package struct Work: Shape, Sendable {
        package var movie: Movie = Movie(id: nil, facts: Facts())
        package var roles: [String] = []

        package init() {}

        package static let members: [WireMember<Work>] = [.inline(\.movie), .key("roles", \.roles)]
    }

    package var person: Person = Person()
    /// The newest first.
    package var filmography: [Work] = []
    package var isTruncated: Bool = false
    package var others: [PersonSummary] = []

    package init() {}

    package static var schemaName: String? { "Person" }

    package static let members: [WireMember<PersonCard>] = [
        .inline(\.person), .key("filmography", \.filmography), .key("truncated", \.isTruncated),
        .key("others", \.others),
    ]
}
