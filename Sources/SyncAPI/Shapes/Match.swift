import Encodings
import MovieModel

/// The film that a name means, and those that it might.
package struct Match: Shape, Sendable {
    package var input: JSON = .null
    package var confidence: Verdict.Confidence = .none
    /// Nil unless it is certain or likely.
    package var movie: Movie?
    /// The other movies that fit, the likeliest first.
    package var candidates: [Movie] = []

    package init() {}

    package static var schemaName: String? { "Match" }

    package static let members: [WireMember<Match>] = [
        .key("input", \.input), .key("confidence", \.confidence), .key("movie", \.movie),
        .key("candidates", \.candidates),
    ]
}

/// A listing that sought a movie and joined none.
package struct Unmatched: Shape, Sendable {
    package var feed: String = ""
    package var key: String = ""
    package var title: String?
    package var year: Int?
    package var reason: String = ""
    package var candidates: [Movie] = []

    package init() {}

    package static var schemaName: String? { "Unmatched" }

    package static let members: [WireMember<Unmatched>] = [
        .key("feed", \.feed), .key("key", \.key), .key("title", \.title), .key("year", \.year),
        .key("reason", \.reason), .key("candidates", \.candidates),
    ]
}
