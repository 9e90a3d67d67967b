/// The one table of what a movie has. Encoding, merging, the census, the store's columns, JSON, CSV and the API's
/// schema all follow from it.
///
/// The cases are in the order of CSV's columns, so a new one goes after those that are shown. The numbers are
/// stored. One below `Facts.capacity` is the field's place in `Facts`, and a new field takes the next that is free.
@usableFromInline
package enum Field: Int, CaseIterable, Sendable, Codable {
    case id = 32
    case imdbID = 0
    case tmdbID = 13
    case wikidataID = 14
    case kind = 1
    case title = 2
    case originalTitle = 3
    case year = 4
    case releaseDate = 15
    case runtimeMinutes = 5
    case genres = 7
    case cast = 33
    case directors = 34
    case overview = 16
    case posterURL = 17
    case rating = 35
    case votes = 36
    case popularity = 37
    case adult = 6
    case extra = 18
    case feeds = 38
    case certification = 19
    case myRating = 39
    case watched = 40
    case lastWatched = 41
    case position = 42
    case ratedOn = 43
    case matchedTitle = 44
    case entries = 20
    case season = 11
    case episodeNumber = 12
    case originalLanguage = 21
    case countries = 22
    case digitalDate = 23
    case collection = 24
    case services = 25
    case tvdbID = 26
    case seen = 45
    case wanted = 46
    case listedAt = 47
    case because = 48
    case credits = 8
    case alternateTitles = 9
    case series = 10

    private var row: (name: String, form: Form, uses: Uses) {
        switch self {
        case .id: ("id", .number, .shown)
        case .imdbID: ("imdb_id", .imdbID, [.shown, .mapped])
        case .tmdbID: ("tmdb_id", .id, .detail)
        case .wikidataID: ("wikidata_id", .wikidataID, .detail)
        case .kind: ("kind", .kind, [.shown, .mapped])
        case .title: ("title", .text, [.shown, .mapped])
        case .originalTitle: ("original_title", .text, [.shown, .mapped])
        case .year: ("year", .number, [.shown, .mapped])
        case .releaseDate: ("release_date", .day, .detail)
        case .runtimeMinutes: ("runtime_minutes", .number, [.shown, .mapped])
        case .genres: ("genres", .names, [.shown, .mapped])
        case .cast: ("cast", .names, [.shown, .mapped])
        case .directors: ("directors", .names, [.shown, .mapped])
        case .overview: ("overview", .text, .detail)
        case .posterURL: ("poster_url", .text, .detail)
        case .rating: ("rating", .decimal, [.shown, .mapped])
        case .votes: ("votes", .number, [.shown, .mapped])
        case .popularity: ("popularity", .decimal, [.shown, .mapped])
        case .adult: ("adult", .flag, [.shown, .mapped])
        case .extra: ("extra", .object, [.shown, .inDetailTable])
        case .feeds: ("feeds", .names, .shown)
        case .certification: ("certification", .text, .detail)
        case .myRating: ("my_rating", .decimal, [.shown, .mapped])
        case .watched: ("watched", .day, .mapped)
        case .lastWatched: ("last_watched", .day, .shown)
        case .position: ("position", .number, [.shown, .mapped])
        case .ratedOn: ("rated_on", .day, .mapped)
        case .matchedTitle: ("matched_title", .text, .inJSON)
        case .entries: ("entries", .records, .inJSON)
        case .season: ("season", .number, .shown)
        case .episodeNumber: ("episode_number", .number, .shown)
        case .originalLanguage: ("original_language", .text, .detail)
        case .countries: ("countries", .names, .detail)
        case .digitalDate: ("digital_date", .day, .detail)
        case .collection: ("collection", .text, .detail)
        case .services: ("services", .names, .detail)
        case .tvdbID: ("tvdb_id", .id, .detail)
        case .seen: ("seen", .flag, [.shown, .mapped])
        case .wanted: ("wanted", .flag, .shown)
        case .listedAt: ("listed_at", .text, .shown)
        case .because: ("because", .records, .inJSON)
        case .credits: ("credits", .records, [])
        case .alternateTitles: ("alternate_titles", .records, [])
        case .series: ("series", .imdbID, [])
        }
    }

    /// By raw value, since a movie's row asks for the form of each of its columns.
    private static let forms: [Form] = (0..<limit).map { Field(rawValue: $0)?.row.form ?? .number }

    package var name: String { row.name }
    package var form: Form { Self.forms[rawValue] }
    package var uses: Uses { row.uses }
}
