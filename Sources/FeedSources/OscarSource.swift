import Configuration
import FeedFetching
import FeedReading

/// The films that were nominated for an Academy Award.
struct OscarSource: ListReadingSource {
    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        try ListSource(settings: settings).fetch(from: location, with: fetcher, last: last)
    }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        let lists = try snapshot.feedFiles(context).map { try $0.withOneFilmForEachNomination(context: context) }
        return try FeedContents(lists: lists, context: context)
    }
}
