/// The fields of a movie that a feed's columns can fill, under the names of `field.NAME`.
@usableFromInline
package enum Field: Int, CaseIterable, Sendable {
    case imdbID, tmdbID, wikidataID, kind, title, originalTitle, year, releaseDate, runtimeMinutes
    case genres, cast, directors, overview, posterURL, rating, votes, popularity, adult
    case certification, myRating, watched, position, ratedOn
    case originalLanguage, countries, digitalDate, collection, services

    package static let names: [String] = [
        "imdb_id", "tmdb_id", "wikidata_id", "kind", "title", "original_title", "year", "release_date",
        "runtime_minutes", "genres", "cast", "directors", "overview", "poster_url", "rating", "votes", "popularity",
        "adult", "certification", "my_rating", "watched", "position", "rated_on", "original_language", "countries",
        "digital_date", "collection", "services",
    ]

    package var name: String { Self.names[rawValue] }

    package init?(name: String) {
        guard let index = Self.names.firstIndex(of: name) else { return nil }
        self.init(rawValue: index)
    }

    package var isList: Bool { isOfPeople || self == .genres || self == .countries || self == .services }
    package var isOfPeople: Bool { self == .cast || self == .directors }

    /// Whether a value in this field is enough to make a record a movie.
    package var identifies: Bool { [.title, .originalTitle, .imdbID, .tmdbID, .wikidataID].contains(self) }
}
