import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// What the requests of one fetch share, and the retrying of each.
struct FetchContext {
    let settings: FeedSettings
    let secrets: Secrets
    /// The address in the configuration. Only its origin is sent the feed's headers.
    let origin: Address
    let client: HTTPClient
    let embargoes: Embargoes
    let now: () -> Date
    let onProgress: (_ bytes: Int, _ length: Int?) -> Void

    func download(_ address: Address, into slot: Spool.Slot, cached: (Spool.Note) -> Bool) throws -> (
        digest: String, response: HTTPClient.Response, address: Address
    ) {
        let source = Digest.of(([address.text] + secrets.headers).json.text)
        let note = slot.note(for: source).flatMap { cached($0) ? $0 : nil }
        var (retries, bonuses, furthest) = (0, 0, FileSystem.size(slot.partial.path))
        while true {
            do {
                let result = try Download(into: slot, source: source, cached: note, context: self).perform(address)
                embargoes.lift(from: result.address.host)
                return result
            } catch let error as FetchFailure {
                if let (host, end) = error.embargo {
                    embargoes.impose(on: host, until: end, feed: settings.name, now: now())
                    let wait = end.timeIntervalSince(now())
                    guard wait <= Embargoes.longestWait else {
                        let message = "\(error.failure.message); it asks to wait \(wait.asTimeSpan)"
                        throw Failure(.rateLimited, message, hint: "The next run waits that long.")
                    }
                }
                // A try that got further than any before it is progress, not a fault.
                let size = FileSystem.size(slot.partial.path)
                let advanced = furthest > 0 && size > furthest && settings.retries > 0
                furthest = max(furthest, size)
                if (error.startsAfresh && bonuses == 0) || (error.isPassing && advanced && bonuses < 20) {
                    bonuses += 1
                    continue
                }
                guard error.isPassing, retries < settings.retries else { throw error }
                try blockingSleep(for: .milliseconds(min(250 << retries, 8000)))
                retries += 1
            }
        }
    }

    /// Long embargoes are the scheduler's to obey, so that a person can still ask for a run.
    func waitForEmbargo(on host: String) throws {
        guard let wait = embargoes.end(for: host)?.timeIntervalSince(now()), wait <= Embargoes.longestWait else {
            return
        }
        try blockingSleep(for: .seconds(wait))
    }
}
