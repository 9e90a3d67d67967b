import FeedFetching
import LinuxSystem

/// A local folder of MovieLens's files. Its zip is one file, and so is fetched as any list is.
struct MovieLensSource: ListReadingSource {
    static let mainFile: String = "movies.csv"

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let names = [Self.mainFile, "links.csv"].filter {
            $0 == Self.mainFile || FileSystem.exists("\(location.url)/\($0)")
        }
        return Snapshot(files: try names.map { try fetcher.copy("\(location.url)/\($0)", name: $0, slot: $0) })
    }
}
