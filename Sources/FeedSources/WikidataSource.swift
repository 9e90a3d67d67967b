import Configuration
import FeedFetching
import FeedReading
import MovieModel

/// The titles to which Wikidata gives an IMDb id and a film's TMDB id, or a series' TVDB id. The url is a SPARQL endpoint.
struct WikidataSource: ListReadingSource {
    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let hasQuery = !settings.isRemote || location.url.contains("query=")
        let asking = hasQuery ? location : location.adding("query", query)
        return try ListSource(settings: settings).fetch(from: asking, with: fetcher, last: last)
    }

    private var query: String {
        let (column, property) = settings.reader == .wikidataSeries ? ("tvdb_id", "P4835") : ("tmdb_id", "P4947")
        return """
            PREFIX wdt: <http://www.wikidata.org/prop/direct/> \
            SELECT ?wikidata_id ?imdb_id ?\(column) WHERE { ?wikidata_id wdt:\(property) ?\(column) ; wdt:P345 ?imdb_id }
            """
    }
}
