import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// One try at bringing one address into its slot: conditional, resumed where that is safe, and checked for length.
final class Download {
    /// What a request asks of the server. A validator means something only to the address that gave it.
    private enum Condition {
        case none
        case unlessUnchanged(digest: String, header: String)
        case resume(Spool.Note, offset: Int, validator: String)
    }

    private let request: Fetcher.Request
    private let fetcher: Fetcher
    private let slot: Spool.Slot
    private var settings: FeedSettings { fetcher.settings }
    private var secrets: Secrets { fetcher.secrets }

    /// A digest of the request that is under way, which may hold secrets itself.
    private var source: String = ""
    private var condition: Condition = .none
    private var body: (file: File, note: Spool.Note)?
    private let digest: Digest = Digest()
    private var size: Int = 0
    private var received: Int = 0
    private var errorBody: [UInt8] = []
    private let started: ContinuousClock.Instant = .now

    init(_ request: Fetcher.Request, fetcher: Fetcher) {
        self.request = request
        self.fetcher = fetcher
        slot = fetcher.spool.slot(request.slot)
    }

    func perform() throws -> Fetcher.Answer {
        var address = request.address
        for _ in 0...10 {
            try fetcher.waitForEmbargo(on: address.host)
            let response = try send(to: address)
            if [301, 302, 303, 307, 308].contains(response.status), let location = response["location"] {
                address = try address.following(location, from: request.origin, secrets: secrets)
                continue
            }
            let file = FetchedFile(
                path: slot.path, name: request.name, digest: try finish(response, host: address.host))
            return Fetcher.Answer(file: file, response: response, address: address)
        }
        throw Failure(
            .redirect, "the server redirects in a loop", hint: "Check the url, and whether it wants a sign-in.")
    }

    private func send(to address: Address) throws -> HTTPClient.Response {
        source = Digest.of(([address.text] + secrets.headers).json.text)
        condition = resumption() ?? revalidation() ?? .none
        errorBody = []
        var transfer = HTTPClient.Request(url: address.text)
        transfer.caFile = settings.caFile
        transfer.stallTimeout = settings.stallTimeout
        transfer.deadline = fetcher.deadline
        transfer.headers = headers(for: address)
        do {
            return try fetcher.client.perform(transfer, onBody: receive)
        } catch let error as HTTPClient.TransferError {
            throw FetchFailure(error, host: address.host)
        } catch let endless as EndlessBody {
            return endless.response
        }
    }

    private func headers(for address: Address) -> [String] {
        var headers = address.hasOrigin(of: request.origin) ? secrets.headers + request.headers : []
        if !headers.contains(where: { $0.lowercased().hasPrefix("accept-encoding:") }) {
            headers.append("Accept-Encoding: gzip")
        }
        switch condition {
        case .none: return headers
        case .unlessUnchanged(_, let header): return headers + [header]
        case .resume(_, let offset, let validator):
            return headers + ["Range: bytes=\(offset)-", "If-Range: \(validator)"]
        }
    }

    /// For the part that an earlier try left, if the server can tell whether it still fits.
    private func resumption() -> Condition? {
        let offset = FileSystem.size(slot.partial.path)
        guard offset > 0, let note = slot.partial.note, note.source == source,
            let validator = note.entityTag ?? note.lastModified
        else { return nil }
        // A weak tag does not promise the same bytes.
        return validator.hasPrefix("W/") ? nil : .resume(note, offset: offset, validator: validator)
    }

    private func revalidation() -> Condition? {
        guard let note = slot.note, note.source == source, let digest = note.digest, isRecent(note) else { return nil }
        let copy = Fetcher.CachedCopy(
            digest: digest, isInSpool: FileSystem.exists(slot.path), isWholeFeed: note.isWholeFeed)
        let header =
            note.entityTag.map { "If-None-Match: \($0)" } ?? note.lastModified.map { "If-Modified-Since: \($0)" }
        guard request.accepts(copy), let header else { return nil }
        return .unlessUnchanged(digest: digest, header: header)
    }

    /// Some servers keep a validator when the content changes, so each is believed only for a while.
    private func isRecent(_ note: Spool.Note) -> Bool {
        let week: Duration = .seconds(7 * 86400)
        let lifetime = settings.interval.map { min($0 * 24, week) } ?? week
        return (0..<lifetime.seconds).contains(fetcher.now().timeIntervalSince(note.fetchedAt))
    }

    private func receive(_ response: HTTPClient.Response, _ bytes: Bytes) throws {
        // A proxy that has changed the headers answers 203.
        guard [200, 203, 206].contains(response.status) else {
            errorBody += bytes
            if errorBody.count > 64 << 10 { throw EndlessBody(response: response) }
            return
        }
        let (file, note) = try body ?? open(for: response)
        size += bytes.count
        guard max(size, note.length ?? 0) <= settings.maxSize else {
            try slot.partial.discard()
            throw Failure.exceedsMaxSize(settings.maxSize)
        }
        let isStartOfGzip = size == bytes.count && note.coding?.lowercased() == "gzip"
        try bytes.withGzipTime(cleared: isStartOfGzip) { bytes in
            try file.write(bytes)
            digest.update(bytes)
        }
        received += bytes.count
        fetcher.report(bytes: size, of: note.length, for: request)
        if let rate = settings.maxDownloadRate {
            try blockingSleep(for: started + .seconds(Double(received) / Double(rate)) - .now)
        }
    }

    private func open(for response: HTTPClient.Response) throws -> (file: File, note: Spool.Note) {
        try response.requireKnownCoding()
        let note = try response.status == 206 ? resumedNote(for: response) : freshNote(for: response)
        let file = try File(appending: slot.partial.path, mode: 0o600)
        try file.forEachChunk(digest.update)
        size = try file.size()
        body = (file, note)
        return (file, note)
    }

    private func freshNote(for response: HTTPClient.Response) throws -> Spool.Note {
        var note = Spool.Note(source: source, fetchedAt: fetcher.now())
        note.length = response["content-length"].flatMap { Int($0) }
        note.entityTag = response["etag"].flatMap { secrets.appear(in: $0) ? nil : $0 }
        note.lastModified = trustedLastModified(in: response)
        note.coding = response["content-encoding"]
        try slot.partial.discard()
        try slot.partial.write(note)
        return note
    }

    /// Servers have been seen to answer a range from the wrong offset, or of a newer file.
    private func resumedNote(for response: HTTPClient.Response) throws -> Spool.Note {
        func agree<Value: Equatable>(_ known: Value?, _ given: Value?) -> Bool {
            known == nil || given == nil || known == given
        }
        let range = (response["content-range"] ?? "").split { !$0.isNumber }.compactMap { Int($0) }
        guard case .resume(var note, let offset, _) = condition, range.count == 3, range[0] == offset,
            agree(note.length, range[2]), agree(note.lastModified, response["last-modified"]),
            response["etag"] == nil || response["etag"] == note.entityTag, response["content-encoding"] == note.coding
        else { throw try restart() }
        note.length = range[2]
        return note
    }

    /// A date that is not yet past would also cover later changes, and freeze the feed.
    private func trustedLastModified(in response: HTTPClient.Response) -> String? {
        guard let modified = response.date("last-modified") else { return nil }
        let now = min(response.date("date") ?? .distantFuture, fetcher.now() - 1)
        return modified < now ? response["last-modified"] : nil
    }

    private var isResuming: Bool { if case .resume = condition { true } else { false } }

    private func restart() throws -> FetchFailure {
        try slot.partial.discard()
        let failure = Failure(.cutShort, "the server sent the wrong part of the file", hint: Failure.triedAgainLater)
        return FetchFailure(failure, isTransient: true, startsAfresh: isResuming)
    }

    /// Returns the file's digest.
    private func finish(_ response: HTTPClient.Response, host: String) throws -> String {
        if response.status == 304, case .unlessUnchanged(let digest, _) = condition { return digest }
        guard case (let file, var note)? = body else {
            if isResuming, [206, 304, 416].contains(response.status) { throw try restart() }
            throw FetchFailure(
                response, body: errorBody, host: host, missingSecrets: secrets.missing, now: fetcher.now())
        }
        if let length = note.length, size != length {
            if size > length { throw try restart() }
            let message = "the download broke off after \(size.grouped) of \(length.grouped) bytes"
            throw FetchFailure(Failure(.cutShort, message, hint: Failure.triedAgainLater), isTransient: true)
        }
        try file.synchronize()
        note.digest = digest.text
        try slot.completePartial(as: note)
        return digest.text
    }
}

/// Ends the reading of an error page that goes on and on.
private struct EndlessBody: Error {
    let response: HTTPClient.Response
}

extension Bytes {
    /// A server that packs as it sends may stamp the time into the header, which would make every answer look new.
    fileprivate func withGzipTime(cleared: Bool, _ body: (Bytes) throws -> Void) rethrows {
        // With no flags, the header has no checksum that the time is part of.
        guard cleared, count >= 8, starts(with: [0x1F, 0x8B, 8, 0]) else { return try body(self) }
        var copy = Array(self)
        copy.replaceSubrange(4..<8, with: [0, 0, 0, 0])
        try copy.withUnsafeBufferPointer(body)
    }
}
