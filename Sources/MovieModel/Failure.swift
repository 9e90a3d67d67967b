import Encodings

/// What went wrong and what to do next, in the shape that every error takes on the socket.
package struct Failure: Error, Equatable, WireValue, CustomStringConvertible {
    /// Stable names for programs to match on.
    package enum Code: String, Sendable, CaseIterable {
        case usage, configuration, unauthorized, unreachable, forbidden, busy, conflict, paused, interrupted, crashed,
            timeout, system
        case notReady = "not-ready"
        case notFound = "not-found"
        case tokenInvalid = "token-invalid"
        case ambiguousID = "ambiguous-id"
        case methodNotAllowed = "method-not-allowed"
        case requestTooLarge = "request-too-large"
        case tooManyWrites = "too-many-writes"
        case sql
        case sqlLimit = "sql-limit"

        case connection, stalled, tls, redirect, paging, secret
        case httpStatus = "http-status"
        case rateLimited = "rate-limited"
        case emptyResponse = "empty-response"
        case cutShort = "cut-short"
        case fileUnreadable = "file-unreadable"
        case tooLarge = "too-large"

        case corruptArchive = "corrupt-archive"
        case notAFeed = "not-a-feed"
        case malformed, unmapped

        case emptySnapshot = "empty-snapshot"
        case tooManyRemovals = "too-many-removals"
        case fieldLost = "field-lost"
        case formatChanged = "format-changed"
        case otherPerson = "other-person"
        case diskFull = "disk-full"
        case store
        case storeRefused = "store-refused"
    }

    package let code: Code
    package var message: String
    package var hint: String?

    package init(_ code: Code, _ message: String, hint: String? = nil) {
        self.code = code
        self.message = message
        self.hint = hint
    }

    /// Any error as a failure.
    package init(_ error: any Error) {
        switch error {
        case let failure as Failure: self = failure
        case is CancellationError: self.init(.interrupted, "stopped before it was done")
        default: self.init(.system, String(describing: error))
        }
    }

    package init?(json: JSON) {
        guard let code = json["code"].string.flatMap(Code.init), let message = json["message"].string else {
            return nil
        }
        self.init(code, message, hint: json["hint"].string)
    }

    package init(decoding json: JSON) throws { try self.init(required: Failure(json: json)) }

    package static var schemaName: String? { "Error" }
    package static var definition: JSON {
        .record(["code": String.schema, "message": String.schema, "hint": String?.schema])
    }

    package var json: JSON { ["code": code.rawValue, "message": message, "hint": hint] }

    package var description: String { hint.map { "\(message). \($0)" } ?? message }

    /// The same failure, with the place where it happened in front.
    package func located(at place: String) -> Failure { Failure(code, "\(place): \(message)", hint: hint) }

    package static let triedAgainLater: String = "Nothing was removed, and it will be tried again."

    package static func exceedsMaxSize(_ limit: Int) -> Failure {
        Failure(
            .tooLarge, "the file is larger than max-size (\(limit.asByteSize))",
            hint: "Raise max-size if that is right.")
    }

    package static func noSuchFeed(_ name: String, among known: some Sequence<String>) -> Failure {
        Failure(
            .notFound, "there is no feed \(name.quoted())",
            hint: name.suggestion(from: known) ?? "syncctl status lists the feeds.")
    }

    package static func stillDefined(_ feed: String, in file: String) -> Failure {
        Failure(
            .conflict, "the feed \(feed) is defined in \(file)",
            hint: "Delete its section there, run syncctl reload, and remove it again.")
    }

    package static func noSuchProfile(_ name: String, among known: some Sequence<String>) -> Failure {
        Failure(
            .notFound, "there is no profile \(name.quoted())",
            hint: name.suggestion(from: known)
                ?? "syncctl profiles lists them, and sudo syncctl profile NAME makes one.")
    }

    package static func diskFull(_ detail: String) -> Failure {
        Failure(.diskFull, "the disk is full: \(detail)", hint: "Free some space. What was saved before is safe.")
    }
}
