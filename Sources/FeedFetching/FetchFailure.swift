import Encodings
import FoundationEssentials
import MovieModel

/// A failed request, with what decides whether and when to try again.
package struct FetchFailure: Error {
    private static let longestRetryAfter: Double = 6 * 3600

    package private(set) var failure: Failure
    package let isTransient: Bool
    /// A resume was given up, which is no fault of the next try.
    private(set) var startsAfresh: Bool = false
    package private(set) var status: Int?
    private(set) var embargo: (host: String, wait: Duration)?

    init(_ failure: Failure, isTransient: Bool, startsAfresh: Bool = false) {
        self.failure = failure
        self.isTransient = isTransient
        self.startsAfresh = startsAfresh
    }

    init(_ error: HTTPClient.TransferError, host: String) {
        let (code, what, hint): (Failure.Code, String, String) =
            switch error.cause {
            case .refused: (.connection, "cannot connect to \(host)", "Check the url, and that the server is up.")
            case .unresolved: (.connection, "cannot find \(host)", "Check the url, and this machine's DNS.")
            case .stalled:
                (.stalled, "the transfer from \(host) stalled", "Raise stall-timeout if the server is just slow.")
            case .late:
                (.stalled, "the fetch from \(host) was given up", "Raise fetch-timeout if the server is just slow.")
            case .cutShort: (.cutShort, "the download broke off", Failure.triedAgainLater)
            case .broken: (.connection, "the connection to \(host) broke", Failure.triedAgainLater)
            case .handshake:
                (
                    .connection, "no TLS connection to \(host) came about",
                    "If it speaks plain HTTP, start the url with http://."
                )
            case .other: (.connection, "the request to \(host) failed", "Check the url.")
            case .certificate:
                (
                    .tls, "the TLS certificate of \(host) is not trusted",
                    "Check the clock, or name the right authority with ca-file."
                )
            }
        self.init(
            Failure(code, "\(what): \(error.detail)", hint: hint),
            isTransient: ![.certificate, .late, .other].contains(error.cause))
    }

    package func located(at place: String) -> FetchFailure {
        var copy = self
        copy.failure = failure.located(at: place)
        return copy
    }

    /// For a response that brought no file.
    init(_ response: HTTPClient.Response, body: [UInt8], host: String, missingSecrets: [String], now: Date) {
        let status = response.status
        let said = JSON(parsing: body).flatMap { json in
            ["status_message", "message", "error", "detail"].lazy.compactMap { json[$0].string }.first
        }
        let message = "\(host) answered HTTP \(status)\(said.map { ": \($0.quoted(limit: 200))" } ?? "")"
        let failure: Failure =
            switch status {
            case 200..<300:
                Failure(
                    .emptyResponse, "\(message) with \(body.isEmpty ? "an empty body" : "no list yet")",
                    hint: Failure.triedAgainLater)
            case 401, 403:
                Failure(
                    .httpStatus, message,
                    hint: missingSecrets.first.map {
                        "Put your key in the secret \($0), with: sudo syncctl secret \($0)"
                    }
                        ?? "Check the feed's key or header, and that the list is public.")
            case 429: Failure(.rateLimited, "\(message), too many requests", hint: "Raise interval if this goes on.")
            case 500...: Failure(.httpStatus, message, hint: Failure.triedAgainLater)
            default: Failure(.httpStatus, message, hint: "Check the url.")
            }
        self.init(failure, isTransient: [202, 408, 425, 429].contains(status) || (status >= 500 && status != 501))
        self.status = status
        guard let wait = response.retryAfter(now: now), wait > 0 else { return }
        embargo = (host, .seconds(min(wait, Self.longestRetryAfter)))
    }
}
