import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// Brings files into a feed's spool, for one fetch. It blocks, so it belongs on a thread of its own.
package final class Fetcher {
    /// How far the fetch is, where that is known, and the bytes of the current file.
    package typealias Progress = (_ fraction: Double?, _ bytes: Int) -> Void

    /// One file to download.
    package struct Request {
        let address: Address
        let name: String
        let slot: String
        /// The address in the configuration. Only its origin is sent the feed's headers and password.
        package var origin: Address
        /// Beside the feed's own.
        package var headers: [String] = []
        /// Its place among the fetch's files, and their number as far as that is known.
        package var position: (index: Int, count: Int) = (0, 1)
        /// Whether the copy that the slot's note describes would do, if the server says that it is current.
        package var accepts: (CachedCopy) -> Bool = { _ in false }

        /// `slot` names its place in the spool, and `name` is what messages call it.
        package init(_ address: Address, name: String, slot: String) {
            self.address = address
            self.name = name
            self.slot = slot
            origin = address
        }
    }

    package struct CachedCopy {
        package let digest: String
        /// False once its bytes have been freed.
        package let isInSpool: Bool
        package let isWholeFeed: Bool
    }

    package struct Answer {
        package let file: FetchedFile
        package let response: HTTPClient.Response
        /// Where the redirects ended.
        package let address: Address
    }

    package let secrets: Secrets
    package let spool: Spool
    let settings: FeedSettings
    let client: HTTPClient = HTTPClient()
    let now: () -> Date
    let deadline: ContinuousClock.Instant
    private let embargoes: Embargoes
    private let onProgress: Progress

    package init(
        settings: FeedSettings, secrets: Secrets, spool: Spool, embargoes: Embargoes = Embargoes(),
        now: @escaping () -> Date = { .now }, onProgress: @escaping Progress = { _, _ in }
    ) {
        self.settings = settings
        self.secrets = secrets
        self.spool = spool
        self.embargoes = embargoes
        self.now = now
        self.onProgress = onProgress
        deadline = .now + settings.fetchTimeout
    }

    /// Calls `fetch` with today's location, and with yesterday's if the url has a date and today's file is missing.
    package func atLatestLocation(_ fetch: (Location) throws -> Snapshot) throws -> Snapshot {
        func location(on day: Date) -> Location {
            Location(url: secrets.url, of: settings, day: day)
        }
        try FileSystem.makeFolder(spool.folder, mode: 0o700)
        do {
            do {
                return try fetch(location(on: now()))
            } catch  where settings.url.contains("{date:") && Self.saysMissing(error) {
                return try fetch(location(on: now() - 86400))
            }
        } catch let error as FetchFailure {
            throw error.failure
        }
    }

    /// Object stores answer 403 for a file that is not there.
    private static func saysMissing(_ error: any Error) -> Bool {
        [403, 404].contains((error as? FetchFailure)?.status) || (error as? Failure)?.code == .fileUnreadable
    }

    package func address(_ url: String) throws -> Address { try Address(url, of: settings) }

    /// Throws a `FetchFailure` for whatever the server or the network did wrong.
    package func download(_ request: Request) throws -> Answer {
        let answer = try downloadWithRetries(request)
        let file = answer.file
        guard answer.response.status == 304, FileSystem.exists(file.path), try !spool.isIntact(file) else {
            return answer
        }
        Log(feed: settings.name).warning("the copy of \(file.name) in the spool is damaged, so it is fetched again")
        try spool.discard([file])
        return try downloadWithRetries(request)
    }

    /// A local file is copied, so that it cannot change between the passes over it.
    package func copy(_ path: String, name: String, slot slotName: String) throws -> FetchedFile {
        guard !FileSystem.isFolder(path) else {
            throw Failure(
                .fileUnreadable, "\(path) is a folder",
                hint: "Name a file in it, or set the preset that reads such a folder: folder, imdb or movielens.")
        }
        let source = try File(reading: path)
        let length = try source.size()
        let slot = spool.slot(slotName)
        try slot.discard()
        let target = try File(appending: slot.path, mode: 0o600)
        let digest = Digest()
        var copied = 0
        try source.forEachChunk { bytes in
            try Task.checkCancellation()
            copied += bytes.count
            guard max(copied, length) <= settings.maxSize else { throw Failure.exceedsMaxSize(settings.maxSize) }
            try target.write(bytes)
            digest.update(bytes)
            onProgress(Double(copied) / Double(max(copied, length)), copied)
        }
        try target.synchronize()
        return FetchedFile(path: slot.path, name: name, digest: digest.text)
    }

    /// Puts a list that a source has made itself into the spool.
    package func keep(name: String, _ make: (_ write: (String) throws -> Void) throws -> Void) throws -> FetchedFile {
        let slot = spool.slot("1")
        try slot.discard()
        let target = try File(appending: slot.path, mode: 0o600)
        let digest = Digest()
        try make { text in
            try text.withBytes(target.write)
            text.withBytes(digest.update)
        }
        try target.synchronize()
        return FetchedFile(path: slot.path, name: name, digest: digest.text)
    }

    private func downloadWithRetries(_ request: Request) throws -> Answer {
        let partialPath = spool.slot(request.slot).partial.path
        var furthest = FileSystem.size(partialPath)
        var retries = 0
        // These do not count against `retries`.
        var freeRetries = 0
        while true {
            do {
                let answer = try Download(request, fetcher: self).perform()
                embargoes.lift(from: answer.address.host)
                return answer
            } catch let error as FetchFailure {
                try obeyRetryAfter(in: error)
                // A try that got further than any before it is progress, not a fault.
                let size = FileSystem.size(partialPath)
                let hasAdvanced = error.isTransient && furthest > 0 && size > furthest && settings.retries > 0
                furthest = max(furthest, size)
                if (error.startsAfresh && freeRetries == 0) || (hasAdvanced && freeRetries < 20) {
                    freeRetries += 1
                    continue
                }
                guard error.isTransient, retries < settings.retries else { throw error }
                try blockingSleep(for: .milliseconds(min(250 << retries, 8000)))
                retries += 1
            }
        }
    }

    private func obeyRetryAfter(in error: FetchFailure) throws {
        guard let (host, wait) = error.embargo else { return }
        embargoes.impose(on: host, for: wait, feed: settings.name)
        guard wait <= Embargoes.longestWait else {
            let message = "\(error.failure.message); it asks to wait \(wait.seconds.asTimeSpan)"
            throw Failure(.rateLimited, message, hint: "The next run waits that long.")
        }
    }

    /// Long embargoes are the scheduler's to obey, so that a person can still ask for a run.
    func waitForEmbargo(on host: String) throws {
        guard let wait = embargoes.wait(for: host), wait <= Embargoes.longestWait else { return }
        try blockingSleep(for: wait)
    }

    func report(bytes: Int, of length: Int?, for request: Request) {
        let (index, count) = request.position
        let share = length.map { Double(bytes) / Double(max(1, $0)) } ?? (count > 1 ? 0 : nil)
        onProgress(share.map { (Double(index) + $0) / Double(max(count, index + 1)) }, bytes)
    }
}
