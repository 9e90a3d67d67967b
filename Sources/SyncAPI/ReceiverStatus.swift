import Encodings
import FoundationEssentials
import MovieModel

package struct ReceiverStatus: Sendable, JSONRepresentable {
    package let name: String
    package let service: String
    package let definedIn: String
    /// The notifications that it has yet to get.
    package var waiting: Int = 0
    /// Since the daemon started.
    package var delivered: Int = 0
    /// Why the last try failed; nil once one has succeeded.
    package var error: Failure?
    package var nextTry: Date?

    package init(name: String, service: String, definedIn: String) {
        self.name = name
        self.service = service
        self.definedIn = definedIn
    }

    package init(json: JSON) {
        self.init(
            name: json["name"].string ?? "", service: json["type"].string ?? "",
            definedIn: json["defined_in"].string ?? "")
        waiting = json["waiting"].integer ?? 0
        delivered = json["delivered"].integer ?? 0
        error = Failure(json: json["error"])
        nextTry = json["next_try"].date
    }

    package var json: JSON {
        [
            "name": name, "type": service, "healthy": error == nil, "waiting": waiting, "delivered": delivered,
            "error": error,
            "next_try": nextTry, "defined_in": definedIn,
        ]
    }
}
