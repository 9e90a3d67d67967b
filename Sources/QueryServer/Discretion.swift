import Encodings
import MovieModel

// Outsiders learn what went wrong, and no path on this machine or address of a feed.

extension Failure {
    /// Only the messages that are known to name no place are kept.
    var discreet: Failure {
        let cause: String
        switch code {
        case .usage, .unauthorized, .forbidden, .notReady, .notFound, .tokenInvalid, .ambiguousID, .methodNotAllowed,
            .requestTooLarge, .timeout, .interrupted, .crashed:
            return self
        case .emptySnapshot, .tooManyRemovals, .fieldLost, .formatChanged:
            cause = "the import is held, since it would take too much away"
        case .connection, .stalled, .tls: cause = "the server could not be reached"
        case .httpStatus, .rateLimited, .redirect: cause = "the server refused the request"
        case .emptyResponse, .cutShort, .paging, .corruptArchive: cause = "the answer was empty or incomplete"
        case .notAFeed, .malformed, .unmapped, .tooLarge: cause = "the answer could not be read as a list of films"
        case .fileUnreadable: cause = "a file could not be read"
        case .secret, .configuration: cause = "the configuration has a fault"
        case .diskFull: cause = "the disk is full"
        default: cause = "something went wrong in the daemon"
        }
        return Failure(code, cause, hint: "On the daemon's machine, sudo syncctl status has the details.")
    }
}

extension JSON {
    /// For the status, runs, problems, queries and events, in which these names always mean the same.
    var discreet: JSON {
        switch self {
        case .array(let elements): .array(elements.map(\.discreet))
        case .object(let members): .object(members.map { Member($0.key, Self.discreet($0.value, named: $0.key)) })
        default: self
        }
    }

    private static func discreet(_ value: JSON, named name: String) -> JSON {
        guard value != .null else { return value }
        switch name {
        case "error": return Failure(json: value).map(\.discreet).json
        case "defined_in", "file": return .string("")
        // A route is no secret, and a file is.
        case "path": return value.string?.hasPrefix("/v1/") == true ? value : .string("")
        case "movies": return value
        default: return value.discreet
        }
    }
}
