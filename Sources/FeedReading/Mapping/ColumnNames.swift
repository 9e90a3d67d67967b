import Configuration
import Encodings
import MovieModel

/// The well-known names of columns, in any letter case or spelling.
enum ColumnNames {
    /// For each field, the plain forms of its names, best first.
    private static let known: [Field: [String]] = [
        .imdbID: [
            "imdbid", "tconst", "const", "idsimdb", "externalidsimdbid", "imdbtitleid", "imdbconst", "idimdb", "imdb",
        ],
        .tmdbID: ["tmdbid", "idstmdb", "tmdbmovieid", "themoviedbid", "idtmdb", "tmdb"],
        .wikidataID: ["wikidataid", "idswikidata", "externalidswikidataid", "wikidata", "qid"],
        .kind: ["titletype", "kind", "mediatype", "type"],
        .title: [
            "letterboxdfilmtitle", "title", "primarytitle", "titletext", "seriestitle", "movie", "film", "titel",
            "titre",
            "titulo", "titolo", "name", "label", "itemlabel",
        ],
        .originalTitle: ["originaltitle", "originalname", "titleoriginal", "originaltitel"],
        .year: [
            "letterboxdfilmyear", "year", "startyear", "releaseyear", "releasedyear", "yearreleased", "yearofrelease",
            "titleyear", "productionyear", "jahr", "annee", "ano", "anno",
        ],
        .releaseDate: [
            "releasedate", "released", "datereleased", "dateofrelease", "publicationdate", "datepublished", "premiered",
            "premieredate", "firstairdate", "firstaired", "originallyavailableat", "incinemas",
        ],
        .runtimeMinutes: [
            "runtimeminutes", "runtime", "runtimemins", "runtimemin", "runtimeinminutes", "runningtime",
            "runningtimemin", "runningtimeminutes", "duration", "durationminutes", "durationmins", "durationmin",
            "length", "lengthmin", "lengthminutes", "minutes",
        ],
        .genres: ["genres", "genre", "majorgenre", "listedin"],
        .cast: ["cast", "actors", "actor", "stars", "starring", "castmember", "castmembers", "creditscast"],
        .directors: ["directors", "director", "directedby"],
        .overview: ["overview", "plot", "synopsis", "extract", "summary", "description", "storyline"],
        .posterURL: [
            "posterurl", "poster", "posterlink", "thumbnail", "thumbnailurl", "mediathumbnailurl", "imageurl", "image",
            "coverurl",
        ],
        .rating: [
            "letterboxdmemberrating", "imdbrating", "averagerating", "voteaverage", "rating", "ratingaverage",
            "avgrating",
            "avgvote", "imdbscore", "score",
        ],
        .votes: [
            "numvotes", "votes", "votecount", "imdbvotes", "noofvotes", "numberofvotes", "ratingcount", "numvotedusers",
        ],
        .popularity: ["popularity"],
        .adult: ["adult", "isadult"],
        .certification: ["certification", "certificate", "mpaarating", "contentrating", "officialrating", "agerating"],
        .myRating: ["yourrating", "yourated", "myrating"],
    ]

    /// Names that things other than films have too.
    private static let vague: Set<String> = ["name", "label"]
    private static let keys: [String] = ["id", "idstrakt", "guid", "uuid", "uid", "key", "ref", "showid", "slug"]
    /// The objects in which a record may wrap its subject. Trakt names an episode's show too, hence the order.
    static let wrappers: [String] = [
        "person", "season", "episode", "show", "movie", "film", "node", "attributes", "fields", "item",
    ]

    /// Letters and digits alone, in lower case and without accents.
    static func plain(_ name: String) -> String {
        let words = TitleWords()
        name.withBytes { words.split($0, readingNumerals: false) }
        return withExtendedLifetime(words) { words.squashed.string }
    }

    /// How well a plain name fits a field, from zero for the best; nil if not at all.
    static func rank(of name: String, for field: Field) -> Int? {
        let names = known[field] ?? []
        let singular = field.isList && name.hasSuffix("name") ? String(name.dropLast(4)) : name
        return rank(of: name, in: names) ?? rank(of: singular, in: names)
    }

    static func keyRank(of name: String) -> Int? { rank(of: name, in: keys) }

    /// Whether a column may hold a link from which an id can be taken.
    static func isLink(_ name: String) -> Bool {
        ["url", "link", "uri", "href", "guid", "homepage", "website"].contains { name.hasSuffix($0) }
    }

    /// `movie_title` ranks as `title` does, and `movie_name` ahead of a mere `name`.
    private static func rank(of name: String, in names: [String]) -> Int? {
        if let index = names.firstIndex(of: name) { return index * 2 + (vague.contains(name) ? 100 : 0) }
        return ["movie", "film"].first(where: name.hasPrefix)
            .flatMap { names.firstIndex(of: String(name.dropFirst($0.count))) }.map { $0 * 2 + 1 }
    }

    static func unwrapped(_ column: String) -> String {
        wrappers.first { column.lowercased().hasPrefix("\($0).") }.map { String(column.dropFirst($0.count + 1)) }
            ?? column
    }

    /// The fields that a column can fill.
    static func fields(for column: String, settings: FeedSettings, allowingVague: Bool = true) -> [Field] {
        guard column.utf8.count < 500, case let name = plain(column), !name.isEmpty else { return [] }
        return Field.allCases.filter { field in
            if let chosen = settings.fields[field] { return plain(chosen) == name }
            return rank(of: name, for: field) != nil && (allowingVague || !vague.contains(name))
        }
    }

    /// How many fields a row would fill if it were the header; zero unless one of them identifies a film.
    static func fieldCount(in row: [String], settings: FeedSettings) -> Int {
        let short = row.prefix(300).filter { $0.utf8.count < 100 }
        let found = Set(short.flatMap { fields(for: $0, settings: settings) })
        let hasIMDbLink = short.map(plain).contains { $0.hasPrefix("imdb") && isLink($0) }
        return found.contains(where: \.identifies) || hasIMDbLink ? max(1, found.count) : 0
    }
}
