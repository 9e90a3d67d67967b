import Encodings
import MovieModel

/// One movie's latest state, and the token from which to go on after it.
package struct Change: Shape, Sendable {
    package enum Kind: String, CaseIterable, Sendable, WireValue {
        case upsert, delete, merge
    }

    package var token: String = ""
    package var kind: Kind = .delete
    package var id: Int = 0
    /// Only of an upsert.
    package var movie: Movie?
    /// Only of a merge.
    package var heir: Int?

    package init() {}

    package static var schemaName: String? { "Change" }
    package static var optionalKeys: [String] { ["movie", "into"] }

    package static let members: [WireMember<Change>] = [
        .key("token", \.token), .key("change", \.kind), .key("id", \.id), .key("movie", \.movie),
        .key("into", \.heir),
    ]

    package var json: JSON { .object(allMembers.filter { $0.value != .null }) }
}
