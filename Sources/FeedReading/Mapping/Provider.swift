import Configuration
import Encodings
import MovieModel

/// What a provider's records need beyond a mapping.
protocol Provider {
    /// The best rating that the provider gives.
    var ratingScale: Int { get }
    /// As `ColumnNames.rank`.
    func rank(of name: String, for field: Field) -> Int?
    /// The kind of a record that has no column for it.
    func subject(of values: RecordValues) -> Subject?
    func amend(_ facts: inout Facts, from values: RecordValues)
}

extension Provider {
    var ratingScale: Int { 10 }
    func rank(of name: String, for field: Field) -> Int? { ColumnNames.rank(of: name, for: field) }
    func subject(of values: RecordValues) -> Subject? { nil }
}

struct TMDB: Provider {
    func rank(of name: String, for field: Field) -> Int? {
        field == .tmdbID && name == "id" ? 99 : ColumnNames.rank(of: name, for: field)
    }

    func subject(of values: RecordValues) -> Subject? {
        if values.has("knownfordepartment") { return .other }
        return values.has("firstairdate") ? .title(.tvSeries) : nil
    }

    func amend(_ facts: inout Facts, from values: RecordValues) {
        if facts.posterURL == nil, let path = values.texts(named: "posterpath").first, path.hasPrefix("/") {
            facts.posterURL = values.arena.copy("https://image.tmdb.org/t/p/w500\(path)")
        }
        let genres = values.texts(named: "genreids").compactMap { Int($0).flatMap { Self.genres[$0] } }
        if facts.genres == nil, !genres.isEmpty { facts.genres = values.arena.copy(genres.json.text) }
    }

    private static let genres: [Int: String] = [
        12: "Adventure", 14: "Fantasy", 16: "Animation", 18: "Drama", 22: "Musical", 27: "Horror", 28: "Action",
        35: "Comedy", 36: "History", 37: "Western", 53: "Thriller", 80: "Crime", 82: "Eastern", 99: "Documentary",
        105: "Disaster", 878: "Science Fiction", 1115: "Road Movie", 2916: "Erotic", 9648: "Mystery", 9805: "Sport",
        10402: "Music", 10595: "Holiday", 10748: "Suspense", 10749: "Romance", 10750: "Fan Film", 10751: "Family",
        10752: "War", 10753: "Film Noir", 10754: "Neo-noir", 10755: "Short", 10756: "Indie", 10757: "Sports Film",
        10758: "Sporting Event", 10759: "Action & Adventure", 10762: "Kids", 10763: "News", 10764: "Reality",
        10765: "Sci-Fi & Fantasy", 10766: "Soap", 10767: "Talk", 10768: "War & Politics", 10769: "Foreign",
        10770: "TV Movie",
    ]
}

struct Letterboxd: Provider {
    var ratingScale: Int { 5 }

    /// Its files give themselves away, so they need no `reader`.
    static func wrote(_ columns: [String]) -> Bool { columns.contains { $0.lowercased().hasPrefix("letterboxd") } }

    /// A description is the member's own note, not a summary of the film.
    func rank(of name: String, for field: Field) -> Int? {
        field == .overview ? nil : ColumnNames.rank(of: name, for: field)
    }

    func subject(of values: RecordValues) -> Subject? {
        if values.has("guid"), !values.has("letterboxdfilmtitle") { return .other }
        return values.has("tmdbtvid") ? .title(.tvMiniSeries) : nil
    }

    func amend(_ facts: inout Facts, from values: RecordValues) {
        guard facts.posterURL == nil, let markup = values.texts(named: "description").first,
            let tag = markup.firstRange(of: "<img src=\"http")
        else { return }
        facts.posterURL = values.arena.copy("http" + markup[tag.upperBound...].prefix { $0 != "\"" })
    }
}

struct MovieLens: Provider {
    /// The ids in `links.csv`, by `movieId`.
    let links: [Int: ExternalIDs]

    func amend(_ facts: inout Facts, from values: RecordValues) {
        if let ids = values.texts(named: "movieid").first.flatMap({ Int($0) }).flatMap({ links[$0] }) {
            facts.ids = ids
        }
        facts.title = facts.title.map { values.arena.copy(Self.turningArticlesRound($0.string)) }
    }

    /// "Postman, The (Postino, Il)" becomes "The Postman (Il Postino)".
    static func turningArticlesRound(_ title: String) -> String {
        if let colon = title.firstRange(of: ", The: ") {
            return turningArticlesRound("The \(title[..<colon.lowerBound]): \(title[colon.upperBound...])")
        }
        return title.split(separator: " (", omittingEmptySubsequences: false).enumerated().map { index, part in
            let closer = index > 0 && part.hasSuffix(")") ? ")" : ""
            let lead = part.hasPrefix("a.k.a. ") ? "a.k.a. " : ""
            let name = part.dropFirst(lead.count).dropLast(closer.count)
            guard let comma = name.lastIndex(of: ","), case let article = name[comma...].dropFirst().trimmed,
                articles.contains(article)
            else { return String(part) }
            return lead + article + (article.hasSuffix("'") ? "" : " ") + name[..<comma] + closer
        }.joined(separator: " (")
    }

    private static let articles: Set<String> = [
        "The", "A", "An", "Le", "La", "Les", "L'", "Un", "Une", "Il", "Lo", "Gli", "El", "Los", "Las", "Una", "Der",
        "Die", "Das", "Ein", "Eine", "Den", "Det", "De", "Het", "O", "Os",
    ]
}
