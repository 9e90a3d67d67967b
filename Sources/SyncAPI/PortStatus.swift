import Encodings
import MovieModel

package struct PortStatus: Sendable, JSONRepresentable {
    /// Such as `http://127.0.0.1:8087`.
    package let url: String
    package let needsToken: Bool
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

    package init(json: JSON) {
        self.init(
            url: json["url"].string ?? "", needsToken: json["needs_token"].boolean ?? false,
            error: Failure(json: json["error"]))
    }

    package var json: JSON { ["url": url, "needs_token": needsToken, "error": error] }
}
