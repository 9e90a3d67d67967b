import Encodings
import MovieModel

package struct PortStatus: Sendable, Shape {
    /// Such as `http://127.0.0.1:8087`.
    package var url: String
    package var needsToken: Bool
    /// It is no part of `json`, since the status is for anyone.
    package var token: String?
    /// Why it is not open.
    package var error: Failure?

    package init(url: String, needsToken: Bool, token: String? = nil, error: Failure? = nil) {
        self.token = token
        self.url = url
        self.needsToken = needsToken
        self.error = error
    }

    package init() { self.init(url: "", needsToken: false) }

    package static let members: [WireMember<PortStatus>] = [
        .key("url", \.url), .key("needs_token", \.needsToken), .key("error", \.error),
    ]
}

/// What the socket's readers are told of the port.
package struct PortAccess: Shape, Sendable {
    /// Nil if no port is configured.
    package var url: String?
    package var token: String?
    package var error: Failure?

    package init() {}

    package static var schemaName: String? { "Port" }

    package static let members: [WireMember<PortAccess>] = [
        .key("url", \.url), .key("token", \.token), .key("error", \.error),
    ]
}
