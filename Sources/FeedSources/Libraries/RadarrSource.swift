import Configuration
import FeedFetching

/// Radarr's films, which it gives in one answer.
struct RadarrSource: ListReadingSource {
    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        try ListSource(settings: settings).fetch(from: location.appending("api/v3/movie"), with: fetcher, last: last)
    }
}
