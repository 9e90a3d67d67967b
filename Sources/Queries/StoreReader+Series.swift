import Encodings
import MovieModel
import SQLite
import SyncAPI

extension StoreReader {
    /// Episodes name their series by its IMDb id, also where the catalogue lacks the series itself.
    func series(_ reference: String) throws -> IMDbID {
        if let id = ExternalIDs(parsing: reference)?.imdb { return id }
        guard let movie = try seriesMovie(called: reference), let id = try row(movie)?.facts.ids.imdb else {
            throw Failure(
                .notFound, "there is no series \(reference.quoted()) with an IMDb id", hint: Aspect.episodes.remedy())
        }
        return id
    }

    /// A number is a title, as in "24", unless it is the id of a movie that has episodes.
    private func seriesMovie(called reference: String) throws -> Int? {
        guard let number = Int(reference) else { return try movie(called: reference, kind: .tvSeries) }
        if let id = try row(number)?.facts.ids.imdb, try connection.hasAny("episode WHERE series = \(id.number)") {
            return number
        }
        let (confidence, titled) = try identify(FilmName(title: reference, year: nil), kind: .tvSeries)
        return confidence.joins ? titled.first : number
    }

    /// Each with its episodes in order. Those that have no season come last.
    func seasons(of series: IMDbID) throws -> [Season] {
        let query = """
            SELECT e.season, e.number, m.id, m.imdb_id, m.title, m.year, s.rating, s.votes
            FROM episode e CROSS JOIN movie m ON m.id = e.movie LEFT JOIN score s ON s.movie = e.movie
            WHERE e.series = ? ORDER BY e.season NULLS LAST, e.number NULLS LAST, m.id LIMIT 20000
            """
        var seasons: [Season] = []
        try connection.statement(query).forEachRow([series.number]) { row in
            if seasons.isEmpty || seasons.last?.number != row.integer(0) { seasons.append(Season()) }
            var episode = Season.Episode()
            episode.number = row.integer(1)
            episode.id = row[2]
            episode.imdbID = row.string(3)
            episode.title = row.string(4)
            episode.year = row.integer(5)
            episode.rating = row.real(6)
            episode.votes = row.integer(7)
            seasons[seasons.count - 1].number = row.integer(0)
            seasons[seasons.count - 1].episodes.append(episode)
        }
        return seasons
    }
}
