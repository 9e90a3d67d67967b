import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// One kept-alive connection to an API that gives small answers. It blocks, so it belongs on a thread of its own.
package final class APIConnection {
    private static var longestAnswer: Int { 4 << 20 }
    /// A longer wait is left to the schedule.
    private static var longestWait: Duration { .seconds(300) }
    private static var mostRefusals: Int { 8 }

    private let client: HTTPClient = HTTPClient()
    private let settings: FeedSettings
    private let secrets: Secrets
    private let pace: RequestPace
    private let embargoes: Embargoes

    package init(settings: FeedSettings, secrets: Secrets, pace: RequestPace, embargoes: Embargoes) {
        self.settings = settings
        self.secrets = secrets
        self.pace = pace
        self.embargoes = embargoes
    }

    /// Asks for a path below the feed's url. It waits out a 429, and tries again after a passing fault.
    ///
    /// It throws where no other request could succeed either: without a connection, or with a key that is refused.
    package func get(_ path: String, query: String) throws -> (status: Int, body: [UInt8]) {
        let address = try Address(secrets.url, of: settings).appending(path, query: query)
        var retries = 0
        var refusals = 0
        while true {
            do {
                return try send(to: address)
            } catch let error as FetchFailure where error.status == 429 {
                refusals += 1
                let wait = error.embargo?.wait ?? .seconds(1 << (refusals - 1))
                guard wait <= Self.longestWait, refusals < Self.mostRefusals else {
                    embargoes.impose(on: address.host, for: wait, feed: settings.name)
                    throw Failure(
                        .rateLimited, error.failure.message,
                        hint: "The next run goes on from here. Lower max-requests if this recurs.")
                }
                pace.holdBack(for: wait)
            } catch let error as FetchFailure where error.isTransient && retries < settings.retries {
                try blockingSleep(for: .milliseconds(250 << retries))
                retries += 1
            } catch let error as FetchFailure {
                guard let status = error.status, status != 401, status != 403 else { throw error.failure }
                return (status, [])
            }
        }
    }

    private func send(to address: Address) throws -> (status: Int, body: [UInt8]) {
        var request = HTTPClient.Request(url: address.text)
        request.headers = ["Accept: application/json"] + secrets.headers
        request.caFile = settings.caFile
        request.stallTimeout = settings.stallTimeout
        request.deadline = .now + settings.stallTimeout * 5
        try pace.waitForTurn()

        var body: [UInt8] = []
        do {
            let response = try client.perform(request) { _, bytes in
                body += bytes.prefix(Self.longestAnswer - body.count)
            }
            guard response.status == 200 || response.status == 404 else {
                throw FetchFailure(response, body: body, host: address.host, missingSecrets: secrets.missing, now: .now)
            }
            return (response.status, body)
        } catch let error as HTTPClient.TransferError {
            throw FetchFailure(error, host: address.host)
        }
    }
}
