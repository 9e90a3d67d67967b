import Configuration
import FeedFetching
import FeedReading
import MovieModel

/// A source whose files, however they are fetched, are read and counted as any list is.
protocol ListReadingSource: FeedSource {}

extension ListReadingSource {
    var revision: Int { 3 }
    var keepsFiles: Bool { false }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        try FeedContents(lists: snapshot.feedFiles(context), context: context)
    }

    func count(_ summary: FeedSummary, saved: SavedCounts, modifiedFiles: Set<String>, into run: inout Run) {
        run.counts = summary.counts.adding(saved: saved.listings)
    }
}

/// A list of films in one file, or in pages.
struct ListSource: ListReadingSource {
    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        guard settings.isRemote else {
            return Snapshot(files: [try fetcher.copy(location.url, name: location.fileName, slot: "1")])
        }
        var pages = try PagedFetch(from: location, settings: settings, fetcher: fetcher, last: last)
        return try pages.perform()
    }
}
