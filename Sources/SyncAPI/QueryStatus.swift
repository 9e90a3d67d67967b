import Encodings
import MovieModel

package struct QueryStatus: Sendable, JSONRepresentable {
    package let name: String
    /// Why it stays unable to answer. It is nil while the query only waits for work that is under way.
    package let error: Failure?

    package init(name: String, error: Failure?) {
        self.name = name
        self.error = error
    }

    package init(json: JSON) { self.init(name: json["name"].string ?? "", error: Failure(json: json["error"])) }

    package var json: JSON { ["name": name, "healthy": error == nil, "error": error] }
}
