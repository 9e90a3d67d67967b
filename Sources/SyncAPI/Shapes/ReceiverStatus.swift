import Encodings
import FoundationEssentials
import MovieModel

package struct ReceiverStatus: Shape, Sendable {
    package var name: String = ""
    package var service: String = ""
    package var definedIn: String = ""
    /// The notifications that it has yet to get.
    package var waiting: Int = 0
    /// Since the daemon started.
    package var delivered: Int = 0
    /// Why the last try failed; nil once one has succeeded.
    package var error: Failure?
    package var nextTry: Date?

    package init() {}

    package static let members: [WireMember<ReceiverStatus>] = [
        .key("name", \.name), .key("type", \.service), .derived("healthy") { $0.error == nil },
        .key("waiting", \.waiting), .key("delivered", \.delivered), .key("error", \.error),
        .key("next_try", \.nextTry), .key("defined_in", \.definedIn),
    ]
}
