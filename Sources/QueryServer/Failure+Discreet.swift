import MovieModel

// Outsiders learn what went wrong, and no path on this machine or address of a feed.

extension Failure {
    /// Only the messages that are known to name no place are kept.
    var discreet: Failure {
        let cause: String
        switch code {
        case .usage, .unauthorized, .forbidden, .notReady, .notFound, .tokenInvalid, .ambiguousID, .methodNotAllowed,
            .requestTooLarge, .tooManyWrites, .timeout, .interrupted, .crashed:
            return self
        case .emptySnapshot, .tooManyRemovals, .fieldLost, .formatChanged, .otherPerson:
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
