import Encodings
import MovieModel

package struct QueryStatus: Shape, Sendable {
    package var name: String = ""
    /// Why it stays unable to answer. It is nil while the query only waits for work that is under way.
    package var error: Failure?

    package init() {}

    package static let members: [WireMember<QueryStatus>] = [
        .key("name", \.name), .derived("healthy") { $0.error == nil }, .key("error", \.error),
    ]
}
