import Configuration
import FeedFetching
import FeedReading
import MovieModel

/// A list of films in one file, or in pages.
struct ListSource: FeedSource {
    let settings: FeedSettings
    let revision: Int = 2
    let keepsFiles: Bool = false

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        guard settings.isRemote else {
            return Snapshot(files: [try fetcher.copy(location.url, name: location.fileName, slot: "1")])
        }
        var pages = try PagedFetch(from: location, settings: settings, fetcher: fetcher, last: last)
        return try pages.perform()
    }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        try FeedContents(lists: snapshot.feedFiles(context), context: context)
    }

    func count(_ summary: FeedSummary, saved: SavedCounts, modifiedFiles: Set<String>, into run: inout Run) {
        run.counts = summary.counts.adding(saved: saved.listings)
    }
}
