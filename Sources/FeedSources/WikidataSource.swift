import Configuration
import FeedFetching
import FeedReading
import MovieModel

/// The films to which Wikidata gives both an IMDb and a TMDB id. The feed's url is a SPARQL endpoint.
struct WikidataSource: ListReadingSource {
    private static let query: String = """
        PREFIX wdt: <http://www.wikidata.org/prop/direct/> \
        SELECT ?wikidata_id ?imdb_id ?tmdb_id WHERE { ?wikidata_id wdt:P4947 ?tmdb_id ; wdt:P345 ?imdb_id }
        """

    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let hasQuery = !settings.isRemote || location.url.contains("query=")
        let asking = hasQuery ? location : location.adding("query", Self.query)
        return try ListSource(settings: settings).fetch(from: asking, with: fetcher, last: last)
    }
}
