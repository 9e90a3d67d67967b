import Configuration
import FeedFetching
import MovieModel

/// Says why a notice did not arrive, and what to do. It never names any part of the address.
struct Diagnosis {
    let settings: ReceiverSettings
    /// A test is sent once, and whoever reads its failure has the receiver's answer already.
    let isTest: Bool

    private var outageHint: String {
        isTest
            ? "Check that it runs and can be reached from here, and test again."
            : "The messages wait, and it will be tried again."
    }

    /// Apprise's working targets have had the message, and would get it again at every try.
    func isPartial(_ status: Int) -> Bool { status == 424 && settings.service == .apprise }

    /// Discord bans those who go on using a webhook that has been deleted.
    func isGone(_ status: Int) -> Bool { status == 410 || (status == 404 && settings.service == .discord) }

    func failure(forStatus status: Int) -> Failure? {
        let hint: String
        switch status {
        case 204 where settings.service == .apprise:
            hint = "Apprise has no configuration under that key. Check the url."
        case 200..<300: return nil
        case 300..<400: hint = "No redirect is followed. Make its target the url."
        case 401, 403: hint = "Check its key or header."
        case _ where isPartial(status):
            hint =
                "One of Apprise's targets failed, or none has the tag; its log says which. The message is not sent again."
        case _ where isGone(status):
            hint =
                "It wants no more. Nothing is sent until its section changes, a test succeeds or the daemon restarts."
        case 429, 500...: hint = outageHint
        case _ where isTest: hint = "Check the url and the type."
        default: hint = "Check the url and the type. This shows its answer: sudo syncctl test-notify \(settings.name)"
        }
        return Failure(status == 429 ? .rateLimited : .httpStatus, "the receiver answered HTTP \(status)", hint: hint)
    }

    /// libcurl's own words name the host.
    func failure(for cause: HTTPClient.TransferError.Cause) -> Failure {
        switch cause {
        case .refused: Failure(.connection, "cannot connect to the receiver", hint: outageHint)
        case .unresolved:
            Failure(.connection, "cannot find the receiver's host", hint: "Check the url, and this machine's DNS.")
        case .stalled, .late: Failure(.stalled, "the receiver did not answer in time", hint: outageHint)
        case .cutShort, .broken: Failure(.connection, "the connection to the receiver broke", hint: outageHint)
        case .handshake:
            Failure(
                .connection, "no TLS connection to the receiver came about",
                hint: "If it speaks plain HTTP, start the url with http://.")
        case .certificate:
            Failure(
                .tls, "the receiver's TLS certificate is not trusted", hint: "Name the right authority with ca-file.")
        case .other: Failure(.connection, "the request to the receiver failed", hint: "Check the url.")
        }
    }
}
