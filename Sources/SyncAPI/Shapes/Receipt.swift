import Encodings
import MovieModel

/// The answer to a write, which is on the disk by then.
package struct Receipt: Shape, Sendable {
    /// Of the viewing that was logged or taken back.
    package var id: Int?
    package var profile: String = ""
    package var day: String?
    package var rating: Double?
    /// As it is after the write. Nil only for a viewing that was taken back from a film which cannot be told.
    package var movie: Movie?

    package init() {}

    package static var schemaName: String? { "Receipt" }

    package static let members: [WireMember<Receipt>] = [
        .key("id", \.id), .key("profile", \.profile), .key("day", \.day), .key("rating", \.rating),
        .key("movie", \.movie),
    ]
}
