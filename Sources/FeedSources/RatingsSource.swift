import Configuration
import FeedFetching
import FeedReading
import LinuxSystem
import MovieModel

/// MovieLens's ratings, in its zip or in a folder. They are learnt from, and list no films.
struct RatingsSource: ListReadingSource {
    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        guard !settings.isRemote, FileSystem.isFolder(location.url) else {
            return try ListSource(settings: settings).fetch(from: location, with: fetcher, last: last)
        }
        return Snapshot(
            files: try RatingsFiles.names.map { try fetcher.copy("\(location.url)/\($0)", name: $0, slot: $0) })
    }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        throw Failure(
            .usage, "a feed of ratings has no list to preview", hint: "Add it, and see what syncctl similar gives.")
    }
}
