import Encodings
import MovieModel

/// A list as a program that polls it wants it, with only the rows that the program can use.
package enum ListFormat: String, CaseIterable, Sendable, WireValue {
    case radarr, stevenlu, sonarr, ids, rss, letterboxd, ics

    /// Those that name movies by their ids to a program which asks again and again.
    package static let polled: [ListFormat] = allCases.filter { $0 != .letterboxd && $0 != .ics }

    /// Who takes it, as people would say.
    package var reader: String {
        switch self {
        case .radarr: "Radarr, Custom List"
        case .stevenlu: "Radarr, StevenLu Custom"
        case .sonarr: "Sonarr, Custom List"
        case .ids: "Kometa, text_file"
        case .rss: "FlexGet, feed readers"
        case .letterboxd: "Letterboxd, Import"
        case .ics: "calendars"
        }
    }

    package func takes(_ kind: Kind) -> Bool {
        let isSeries = kind == .tvSeries || kind == .tvMiniSeries
        switch self {
        case .radarr, .stevenlu: return kind.isFilm
        case .sonarr: return isSeries
        case .ids, .rss, .letterboxd: return kind.isFilm || isSeries
        case .ics: return true
        }
    }

    /// Radarr's custom list drops a row that has only an IMDb id, which its StevenLu list can read at the same address.
    package func hasReadersID(_ facts: Facts) -> Bool {
        let ids = facts.ids
        return switch self {
        case .radarr: ids.tmdb.map { $0 <= Int32.max } ?? false
        case .stevenlu: ids.imdb != nil
        case .sonarr: ids.imdb != nil || facts[number: .tvdbID] != nil
        case .ids, .rss: ids.imdb != nil || ids.tmdb != nil
        case .letterboxd, .ics: true
        }
    }

    /// Narrows a query to the reader's kinds, so that its limit counts only those.
    package func narrowed(_ query: MovieQuery) throws -> MovieQuery {
        let kinds = Kind.allCases.filter(takes)
        for case .kinds(let asked) in query.condition.required where !asked.contains(where: takes) {
            throw Failure(
                .usage, "the format \(rawValue) has none of the kinds that are asked for",
                hint: "Ask for a kind such as \(kinds[0].name), or for none.")
        }
        var narrowed = query
        narrowed.condition = .all([.meets(.kinds(kinds)), query.condition])
        // It is a history, unless the query is about a watchlist or about what was not seen.
        if self == .letterboxd,
            Set(query.condition.criteria).isDisjoint(with: [.wanted(by: query.profile), .seen(by: query.profile)])
        {
            narrowed.condition = .all([narrowed.condition, .meets(.seen(by: query.profile))])
        }
        if self == .ics { narrowed.condition = .all([narrowed.condition, .meets(.field(.releaseDate, .present))]) }
        return narrowed
    }

    package var isJSON: Bool { [.radarr, .stevenlu, .sonarr].contains(self) }

    /// What comes before the rows. Only RSS and calendars have a use for the list's name.
    package func opening(name: String?) -> String {
        if self == .letterboxd { return LetterboxdCSV.header }
        if self == .ics { return ReleaseCalendar.opening(name: name) }
        guard self == .rss else { return isJSON ? "[" : "" }
        return """
            <?xml version="1.0" encoding="UTF-8"?>
            <rss version="2.0"><channel><title>\(Self.escaped(name ?? "moviesync"))</title><link>https://www.imdb.com/</link>\
            <description>A list of movies from moviesync</description>

            """
    }

    package var separator: String { isJSON ? "," : "" }
    package var closing: String {
        switch self {
        case .radarr, .stevenlu, .sonarr: "]\n"
        case .rss: "</channel></rss>\n"
        case .ics: ReleaseCalendar.closing
        case .ids, .letterboxd: ""
        }
    }

    /// Nil for a movie that has no id which the reader could use.
    package func row(for movie: Movie, opinion: Opinion) -> String? {
        switch self {
        case .letterboxd: LetterboxdCSV.rows(for: movie, opinion: opinion)
        case .ics: ReleaseCalendar.event(for: movie)
        case .radarr: Self.radarrRow(for: movie)?.text
        case .stevenlu: Self.stevenLuRow(for: movie)?.text
        case .sonarr: Self.sonarrRow(for: movie)?.text
        case .ids: Self.id(of: movie).map { "\($0)\n" }
        case .rss: Self.id(of: movie).map { Self.item(for: movie, id: $0) }
        }
    }

    private static func id(of movie: Movie) -> String? {
        movie[.imdbID].string ?? movie[.tmdbID].integer.map { "tmdb:\($0)" }
    }

    /// Radarr and Sonarr read numbers of 32 bits, and cannot read a null where they expect one.
    private static func number(_ key: String, _ value: JSON) -> [JSON.Member] {
        value.integer.map { $0 <= Int32.max } == true ? [JSON.Member(key, value)] : []
    }

    private static func radarrRow(for movie: Movie) -> JSON? {
        let id = number("id", movie[.tmdbID])
        guard !id.isEmpty || movie[.imdbID] != .null else { return nil }
        let rest: JSON = ["imdb_id": movie[.imdbID], "poster_url": movie[.posterURL]]
        return .object(id + [JSON.Member("title", movie[.title])] + number("year", movie[.year]) + rest.members)
    }

    private static func stevenLuRow(for movie: Movie) -> JSON? {
        movie[.imdbID].string.map { ["title": movie.title ?? $0, "imdb_id": $0, "poster_url": movie[.posterURL]] }
    }

    /// Sonarr 4 reads only the TVDB id, and Sonarr 5 either.
    private static func sonarrRow(for movie: Movie) -> JSON? {
        let ids =
            number("tvdbId", movie[.tvdbID]) + [JSON.Member("imdbId", movie[.imdbID])].filter { $0.value != .null }
        guard let id = ids.last?.value else { return nil }
        return .object([JSON.Member("title", (movie.title ?? id.string ?? id.text).json)] + ids)
    }

    private static func item(for movie: Movie, id: String) -> String {
        let link =
            movie[.imdbID].string.map { "https://www.imdb.com/title/\($0)/" }
            ?? "https://www.themoviedb.org/movie/\(movie[.tmdbID].text)"
        // Readers take a description for HTML, so its text is escaped once more.
        let description = movie[.overview].string.map { "<description>\(escaped(escaped($0)))</description>" } ?? ""
        return """
            <item><title>\(escaped(movie.titleAndYear))</title><link>\(link)</link>\
            <guid isPermaLink="false">\(id)</guid>\(description)</item>

            """
    }

    /// XML has no way to write control characters, or the last two of the first plane.
    private static func escaped(_ text: String) -> String {
        let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;"]
        return text.unicodeScalars.map { scalar in
            let isForbidden = scalar.value < 0x20 || (0xFFFE...0xFFFF).contains(scalar.value)
            return entities[scalar] ?? (isForbidden ? " " : String(scalar))
        }.joined()
    }
}
