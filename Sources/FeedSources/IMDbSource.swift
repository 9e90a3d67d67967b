import Configuration
import Encodings
import FeedFetching
import FeedReading
import LinuxSystem
import MovieModel

/// IMDb's datasets: a folder of files, each of which changes on its own.
struct IMDbSource: FeedSource {
    let settings: FeedSettings
    let revision: Int = 2
    /// A change in one file needs the others.
    var keepsFiles: Bool { settings.isRemote }

    private var parts: [IMDbPart] { IMDbPart.allCases.filter(settings.parts.contains) }

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let files = try parts.enumerated().map { index, part in
            guard settings.isRemote else { return try copy(part, from: location.url, with: fetcher) }
            let name = part.fileName
            var request = Fetcher.Request(
                try fetcher.address(location.url).appending(name), name: name, slot: name)
            request.position = (index, parts.count)
            request.accepts = { last.trustsSpool && $0.isInSpool }
            do {
                return try fetcher.download(request).file
            } catch let error as FetchFailure {
                throw error.located(at: name)
            }
        }
        return Snapshot(files: files)
    }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        func name(_ digests: [String: String]) -> String { "\(settings.readingSignature) \(digests.json.text)" }
        let ledger = LedgerPlan(path: spool.ledger, stored: name(last.digests), incoming: name(snapshot.digests))
        return try FeedContents(imdb: snapshot.feedFiles(context), ledger: ledger, context: context)
    }

    /// The run's counts are those of the titles' file. A file that was not modified has none.
    func count(_ summary: FeedSummary, saved: SavedCounts, modifiedFiles: Set<String>, into run: inout Run) {
        run.parts = summary.parts.map { part in
            guard modifiedFiles.contains(part.name) else {
                return Run.Part(name: part.name, isModified: false, counts: Counts())
            }
            var counts = part.counts
            if part.name == IMDbPart.basics.fileName { counts = counts.adding(saved: saved.listings) }
            if part.name == IMDbPart.names.fileName { counts += saved.people }
            return Run.Part(name: part.name, isModified: true, counts: counts)
        }
        run.counts = run.parts.first?.counts ?? Counts()
        run.counts.removed = saved.listings.removed
    }

    /// A local folder may have the files unpacked.
    private func copy(_ part: IMDbPart, from folder: String, with fetcher: Fetcher) throws -> FetchedFile {
        let name = part.fileName
        let paths = [name, name.replacing(".gz", with: "")].map { "\(folder)/\($0)" }
        let found = paths.first(where: FileSystem.exists)
        if found == nil, part != .basics {
            throw Failure(
                .fileUnreadable, "\(folder) has no \(name)", hint: "Put it there, or set parts to those that you have.")
        }
        return try fetcher.copy(found ?? paths[0], name: name, slot: name)
    }

}
