import Configuration
import FeedFetching
import FeedReading
import LinuxSystem
import MovieModel

/// A local folder of MovieLens's files. Its zip is one file, and so is fetched as any list is.
struct MovieLensSource: FeedSource {
    static let mainFile: String = "movies.csv"

    private let list: ListSource

    init(settings: FeedSettings) { list = ListSource(settings: settings) }

    var revision: Int { list.revision }
    var keepsFiles: Bool { false }

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let names = [Self.mainFile, "links.csv"].filter {
            $0 == Self.mainFile || FileSystem.exists("\(location.url)/\($0)")
        }
        return Snapshot(files: try names.map { try fetcher.copy("\(location.url)/\($0)", name: $0, slot: $0) })
    }

    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents {
        try list.open(snapshot, in: spool, last: last, context: context)
    }

    func count(_ summary: FeedSummary, saved: SavedCounts, modifiedFiles: Set<String>, into run: inout Run) {
        list.count(summary, saved: saved, modifiedFiles: modifiedFiles, into: &run)
    }
}
