import Configuration
import Encodings
import FeedReading
import FoundationEssentials
import LinuxSystem
import MovieModel

/// One try at bringing one address into its slot: conditional, resumed where that is safe, and checked for length.
final class Download {
    private let context: FetchContext
    private let slot: Spool.Slot
    private let source: String
    /// The copy that a 304 would confirm.
    private let cached: Spool.Note?
    /// The part that an earlier try left, if the server can tell whether it still fits.
    private var resumable: (note: Spool.Note, validator: String, offset: Int)?

    private var file: File?
    private var note: Spool.Note
    private let digest: Digest = Digest()
    private var size: Int = 0
    private var received: Int = 0
    private var errorBody: [UInt8] = []
    private let started: ContinuousClock.Instant = .now

    init(into slot: Spool.Slot, source: String, cached: Spool.Note?, context: FetchContext) {
        self.slot = slot
        self.source = source
        self.cached = cached
        self.context = context
        note = Spool.Note(source: source)
        // A weak tag does not promise the same bytes.
        if let partial = slot.partial.note(for: source), case let offset = FileSystem.size(slot.partial.path),
            offset > 0,
            let validator = partial.entityTag.map({ $0.hasPrefix("W/") ? nil : $0 }) ?? partial.lastModified
        {
            resumable = (partial, validator, offset)
        }
    }

    /// Returns the file's digest, the last response, and the address that gave it.
    func perform(_ start: Address) throws -> (digest: String, response: HTTPClient.Response, address: Address) {
        var address = start
        for _ in 0...10 {
            try context.waitForEmbargo(on: address.host)
            let response = try send(to: address)
            if [301, 302, 303, 307, 308].contains(response.status), let location = response["location"] {
                address = try address.following(location, from: context.origin, secrets: context.secrets)
                continue
            }
            return (try finish(response, host: address.host), response, address)
        }
        throw Failure(
            .redirect, "the server redirects in a loop", hint: "Check the url, and whether it wants a sign-in.")
    }

    private func send(to address: Address) throws -> HTTPClient.Response {
        var request = HTTPClient.Request(url: address.text)
        (request.caFile, request.stallTimeout) = (context.settings.caFile, context.settings.stallTimeout)
        if address.hasOrigin(of: context.origin) { request.headers = context.secrets.headers }
        if let resumable {
            request.headers += ["Range: bytes=\(resumable.offset)-", "If-Range: \(resumable.validator)"]
        } else if let tag = cached?.entityTag {
            request.headers.append("If-None-Match: \(tag)")
        } else if let date = cached?.lastModified {
            request.headers.append("If-Modified-Since: \(date)")
        }
        errorBody = []
        do {
            return try context.client.perform(request, onBody: receive)
        } catch let error as HTTPClient.TransferError {
            throw FetchFailure(error, host: address.host)
        } catch let endless as EndlessBody {
            return endless.response
        }
    }

    private func receive(_ response: HTTPClient.Response, _ bytes: Bytes) throws {
        guard response.status == 200 || response.status == 206 else {
            errorBody += bytes
            if errorBody.count > 64 << 10 { throw EndlessBody(response: response) }
            return
        }
        let file = try file ?? open(for: response)
        size += bytes.count
        guard max(size, note.length ?? 0) <= context.settings.maxSize else {
            try slot.partial.discard()
            throw Failure.exceedsMaxSize(context.settings.maxSize)
        }
        try file.write(bytes)
        digest.update(bytes)
        received += bytes.count
        context.onProgress(size, note.length)
        if let rate = context.settings.maxDownloadRate {
            try blockingSleep(for: started + .seconds(Double(received) / Double(rate)) - .now)
        }
    }

    private func open(for response: HTTPClient.Response) throws -> File {
        if response.status == 206 {
            guard let resumable, continues(resumable.note, at: resumable.offset, with: response) else {
                throw try restart()
            }
            note = resumable.note
            note.length = response["content-range"]?.split(separator: "/").last.flatMap { Int($0) } ?? note.length
        } else {
            try slot.partial.discard()
            note.length = response["content-length"].flatMap { Int($0) }
            note.entityTag = response["etag"].flatMap { context.secrets.appear(in: $0) ? nil : $0 }
            note.lastModified = trustedLastModified(in: response)
            try slot.partial.write(note)
        }
        let file = try File(appending: slot.partial.path, mode: 0o600)
        try file.forEachChunk(digest.update)
        (self.file, size) = (file, try file.size())
        return file
    }

    /// Servers have been seen to answer a range from the wrong offset, or of a newer file.
    private func continues(_ partial: Spool.Note, at offset: Int, with response: HTTPClient.Response) -> Bool {
        let numbers = (response["content-range"] ?? "").split { !$0.isNumber }.compactMap { Int($0) }
        return numbers.count == 3 && numbers[0] == offset && numbers[2] == partial.length ?? numbers[2]
            && response["etag"] ?? partial.entityTag == partial.entityTag
            && partial.lastModified.map { $0 == response["last-modified"] ?? $0 } ?? true
    }

    /// A date that is not yet past would also cover later changes, and freeze the feed.
    private func trustedLastModified(in response: HTTPClient.Response) -> String? {
        let now = min(response["date"].flatMap(parseHTTPDate) ?? .infinity, context.now().timeIntervalSince1970 - 1)
        return response["last-modified"].flatMap { parseHTTPDate($0) ?? .infinity < now ? $0 : nil }
    }

    private func restart() throws -> FetchFailure {
        try slot.partial.discard()
        let failure = Failure(
            .cutShort, "the server sent the wrong part of the file", hint: FetchFailure.triedAgainLater)
        return FetchFailure(failure, isPassing: true, startsAfresh: resumable != nil)
    }

    private func finish(_ response: HTTPClient.Response, host: String) throws -> String {
        if response.status == 304, resumable == nil, let digest = cached?.digest { return digest }
        if resumable != nil, file == nil, [206, 304, 416].contains(response.status) { throw try restart() }
        guard let file else {
            throw FetchFailure(
                response, body: errorBody, host: host, missingSecrets: context.secrets.missing, now: context.now())
        }
        if let length = note.length, size != length {
            if size > length { throw try restart() }
            let message = "the download broke off after \(size.grouped) of \(length.grouped) bytes"
            throw FetchFailure(Failure(.cutShort, message, hint: FetchFailure.triedAgainLater), isPassing: true)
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
