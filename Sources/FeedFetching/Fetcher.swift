import Configuration
import Encodings
import FeedReading
import FoundationEssentials
import Glibc
import LinuxSystem
import MovieModel

/// Brings all of a feed's files or pages into its spool. It blocks, so it belongs on a thread of its own.
package struct Fetcher {
    /// How far the fetch is, where that is known, and the bytes of the current file.
    package typealias Progress = (_ fraction: Double?, _ bytes: Int) -> Void

    private let settings: FeedSettings
    private let secrets: Secrets
    private let spool: Spool
    private let embargoes: Embargoes
    private let now: () -> Date
    private let onProgress: Progress
    private let client: HTTPClient = HTTPClient()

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
    }

    /// `imported` has the digests of what the store holds. Nil fetches everything afresh.
    package func fetch(imported: [String: String]?) throws -> Snapshot {
        try FileSystem.makeFolder(spool.folder, mode: 0o700)
        do {
            do {
                return try fetch(on: now(), imported: imported)
            } catch  where settings.url.contains("{date:") && Self.saysMissing(error) {
                return try fetch(on: now() - 86400, imported: imported)
            }
        } catch let error as FetchFailure {
            throw error.failure
        }
    }

    /// Object stores answer 403 for a file that is not there.
    private static func saysMissing(_ error: any Error) -> Bool {
        [403, 404].contains((error as? FetchFailure)?.status) || (error as? Failure)?.code == .fileUnreadable
    }

    private func fetch(on day: Date, imported: [String: String]?) throws -> Snapshot {
        let url = secrets.url.fillingDates(with: day)
        if settings.reader == .imdb {
            return try fetch(
                IMDbPart.allCases.filter(settings.parts.contains).map(\.fileName), in: url, useCache: imported != nil)
        }
        if !settings.isRemote, FileSystem.exists("\(url)/movies.csv") {
            return try fetch(
                ["movies.csv", "links.csv"].filter { FileSystem.exists("\(url)/\($0)") }, in: url, useCache: false)
        }
        // The name comes from the url as written, which has no secret in it.
        let path = settings.url.fillingDates(with: day).prefix { !settings.isRemote || ($0 != "?" && $0 != "#") }
        let name = String(path.split { $0 == "/" || ($0 == "@" && settings.isRemote) }.last ?? "feed")
        guard settings.isRemote else {
            var snapshot = Snapshot()
            snapshot.add(spool.slot("1"), name: name, digest: try copy(url, into: spool.slot("1")))
            return snapshot
        }
        return try fetchPages(from: try address(url), name: name, imported: imported)
    }

    /// The files of a feed that has several stay in the spool, since a change in one needs the others.
    private func fetch(_ names: [String], in folder: String, useCache: Bool) throws -> Snapshot {
        var snapshot = Snapshot()
        for (index, name) in names.enumerated() {
            let slot = spool.slot(name)
            guard settings.isRemote else {
                let candidates = ["\(folder)/\(name)", "\(folder)/\(name.replacing(".gz", with: ""))"]
                snapshot.add(
                    slot, name: name,
                    digest: try copy(candidates.first(where: FileSystem.exists) ?? candidates[0], into: slot))
                continue
            }
            let base = folder.prefix { $0 != "?" }
            let address = try address(base + (base.hasSuffix("/") ? "" : "/") + name + folder.dropFirst(base.count))
            do {
                let result = try context(origin: address, file: index, of: names.count)
                    .download(address, into: slot) { _ in useCache && FileSystem.exists(slot.path) }
                snapshot.add(slot, name: name, digest: result.digest)
            } catch let error as FetchFailure {
                throw error.located(at: name)
            }
        }
        return snapshot
    }

    private func fetchPages(from first: Address, name: String, imported: [String: String]?) throws -> Snapshot {
        var (snapshot, pager) = (Snapshot(), Pager(origin: first, secrets: secrets))
        var next: Address? = first
        while let address = next {
            let number = snapshot.files.count + 1
            guard number <= settings.maxPages else {
                snapshot.isComplete = false
                break
            }
            let (slot, pageName) = (spool.slot(String(number)), number == 1 ? name : "\(name) page \(number)")
            do {
                let context = context(
                    origin: first, file: number - 1, of: min(pager.total ?? number, settings.maxPages))
                let (digest, response, final) = try context.download(address, into: slot) { note in
                    imported != nil && note.isOnlyPage && number == 1
                        && (FileSystem.exists(slot.path) || imported == [name: note.digest ?? ""])
                }
                snapshot.add(slot, name: pageName, digest: digest)
                if response.status == 304 {
                    return Pager.announcesMore(response)
                        ? try fetchPages(from: first, name: name, imported: nil) : snapshot
                }
                // What is wrong with a page's content is for its reader to say.
                let body = try? FeedFile(path: slot.path, name: pageName).paging(settings)
                try Task.checkCancellation()
                next = try pager.next(after: address, servedFrom: final, response: response, body: body, digest: digest)
                if number == 1, next == nil { try slot.markAsOnlyPage() }
            } catch {
                try spool.discard(snapshot.files)
                guard number > 1, !(error is CancellationError) else { throw error }
                throw ((error as? FetchFailure)?.failure ?? Failure(error)).located(at: "page \(number)")
            }
        }
        return snapshot
    }

    private func address(_ url: String) throws -> Address {
        guard let address = Address(url) else {
            throw Failure(
                .configuration, "the url is not a valid address", hint: "Correct it in \(settings.definedIn).")
        }
        return address
    }

    private func context(origin: Address, file: Int, of count: Int) -> FetchContext {
        FetchContext(
            settings: settings, secrets: secrets, origin: origin, client: client, embargoes: embargoes, now: now
        ) {
            bytes, length in
            let share = length.map { Double(bytes) / Double(max(1, $0)) } ?? (count > 1 ? 0 : nil)
            onProgress(share.map { (Double(file) + $0) / Double(max(count, file + 1)) }, bytes)
        }
    }

    /// A local file is copied, so that it cannot change between the passes over it.
    private func copy(_ path: String, into slot: Spool.Slot) throws -> String {
        guard !FileSystem.isFolder(path) else {
            throw Failure(
                .fileUnreadable, "\(path) is a folder",
                hint: "Name a file in it, or for IMDb's files set preset = imdb.")
        }
        let source = try File(reading: path)
        let (length, digest) = (try source.size(), Digest())
        try slot.discard()
        let target = try File(appending: slot.path, mode: 0o600)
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
        return digest.text
    }
}

extension String {
    /// Replaces each `{date:FORMAT}` with that day in UTC, as `strftime` writes it.
    fileprivate func fillingDates(with day: Date) -> String {
        let parts = split(separator: "{date:", omittingEmptySubsequences: false)
        var (seconds, time) = (time_t(day.timeIntervalSince1970), tm())
        gmtime_r(&seconds, &time)
        return parts[0]
            + parts.dropFirst().map { part in
                let format = part.prefix { $0 != "}" }
                let date = String(unsafeUninitializedCapacity: 200) { buffer in
                    buffer.withMemoryRebound(to: CChar.self) { output in
                        output.baseAddress.map { strftime($0, output.count, String(format), &time) } ?? 0
                    }
                }
                return date + part.dropFirst(format.count + 1)
            }.joined()
    }
}
