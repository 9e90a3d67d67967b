import Encodings
import MovieModel

/// A saved query with its count, and what each program gets of it.
package struct QuerySummary: Shape, Sendable {
    package struct Format: Shape, Sendable {
        package var format: ListFormat = .radarr
        package var path: String = ""
        package var rows: Int = 0
        /// The movies that lack the id which its reader needs.
        package var leftOut: Int = 0
        package var hint: String?
        package var error: Failure?

        package init() {}

        package static let members: [WireMember<Format>] = [
            .key("format", \.format), .derived("reader", \.format.reader), .key("path", \.path),
            .key("rows", \.rows), .key("left_out", \.leftOut), .key("hint", \.hint), .key("error", \.error),
        ]
    }

    package var saved: SavedQuery = SavedQuery()
    /// Nil while there is an error.
    package var count: Int?
    package var error: Failure?
    package var warnings: [String] = []
    package var formats: [Format] = []

    package init() {}

    package var path: String { "/v1/queries/\(saved.name)" }

    package static var schemaName: String? { "Query" }
    package static var optionalKeys: [String] { ["path", "count", "error", "warnings", "formats"] }

    package static let members: [WireMember<QuerySummary>] = [
        .inline(\.saved), .derived("path", \.path), .key("count", \.count), .key("error", \.error),
        .key("warnings", \.warnings), .key("formats", \.formats),
    ]
}
