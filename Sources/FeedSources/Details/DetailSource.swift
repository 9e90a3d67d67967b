import FeedFetching
import FeedReading
import MovieModel

/// A feed of details has no snapshot. Its runs ask `TMDBConnection` for one film at a time, so only a preview comes here.
struct DetailSource: ListReadingSource {
    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        throw Failure(
            .usage, "a feed of details has no list to preview",
            hint: "To try the key, preview a list of TMDB's with --set preset=tmdb-list.")
    }
}
