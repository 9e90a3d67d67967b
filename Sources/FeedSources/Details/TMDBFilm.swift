import Configuration
import Encodings
import FoundationEssentials
import MovieModel

/// TMDB's answer for one film, in which a missing value is an empty text, a zero or null.
struct TMDBFilm {
    private let json: JSON
    private let id: Int
    private let region: String

    /// Nil for anything but a film with an id and a title.
    init?(_ json: JSON, region: String) {
        guard let id = json["id"].integer, id > 0, json["title"].words != nil || json["original_title"].words != nil
        else { return nil }
        self.json = json
        self.id = id
        self.region = region
    }

    func answer(for wanted: WantedFilm, at now: Date) -> DetailAnswer {
        let imdb = (json["imdb_id"].words ?? json["external_ids"]["imdb_id"].words)?.withBytes { IMDbID($0) }
        // TMDB may not know a film's IMDb id, unless that is what it was asked by.
        let hasRightID = wanted.ids.tmdb.map { $0 == id } ?? (imdb != nil)
        guard hasRightID, imdb == nil || wanted.ids.imdb == nil || imdb == wanted.ids.imdb else {
            return .otherFilm(cause: "TMDB answered with another film, tmdb:\(id)\(imdb.map { " or \($0)" } ?? "")")
        }
        let arena = Arena()
        var facts = facts(in: arena)
        facts.ids = ExternalIDs(imdb: wanted.ids.imdb ?? imdb, tmdb: id)
        // A new film is the likeliest to come to a service.
        let yearAgo = (now - 365 * 86400).formatted(.iso8601)
        let isNew = json["release_date"].day.map { $0 > yearAgo } ?? true
        return withExtendedLifetime(arena) {
            .found(
                Array(facts.encoded(in: arena)), tmdbID: id, agesFast: isNew || facts[text: .services] != nil,
                isWhole: isWhole)
        }
    }

    private var isWhole: Bool { ["release_dates", "watch/providers"].allSatisfy { json[$0]["results"] != .null } }

    private func facts(in arena: Arena) -> Facts {
        func text(_ value: String?) -> Bytes? { value.map(arena.copy) }
        func list(_ values: [String]) -> Bytes? { values.isEmpty ? nil : arena.copy(values.distinct().json.text) }
        var facts = Facts()
        facts.originalTitle = text(json["original_title"].words)
        facts.title = text(json["title"].words) ?? facts.originalTitle
        facts[text: .releaseDate] = text(json["release_date"].day)
        facts.year = json["release_date"].day.flatMap { Int($0.prefix(4)) }
        facts.runtimeMinutes = json["runtime"].integer.flatMap { $0 > 0 ? $0 : nil }
        facts.genres = list(json["genres"].elements.compactMap(\.["name"].words))
        facts[text: .overview] = text(json["overview"].words)
        facts[text: .posterURL] = text(
            json["poster_path"].words.flatMap { $0.hasPrefix("/") ? "https://image.tmdb.org/t/p/w342\($0)" : nil })
        facts.adult = json["adult"].boolean
        facts.scores = scores
        facts[text: .originalLanguage] = text(json["original_language"].words)
        facts[text: .countries] = list(countries)
        facts[text: .collection] = text(json["belongs_to_collection"]["name"].words)
        facts[text: .certification] = text(certification)
        facts[text: .digitalDate] = text(
            releases.filter { $0["type"].integer == 4 }.compactMap(\.["release_date"].day).min())
        facts[text: .services] = list(services)
        return facts
    }

    private var scores: Scores {
        var scores = Scores(popularity: json["popularity"].number.flatMap { $0 > 0 ? $0 : nil })
        if let votes = json["vote_count"].integer, votes > 0, let rating = json["vote_average"].number,
            (0...10).contains(rating)
        {
            scores.rating = rating
            scores.votes = votes
        }
        return scores
    }

    private var countries: [String] {
        let origins = json["origin_country"].elements.compactMap(\.words)
        return origins.isEmpty ? json["production_countries"].elements.compactMap(\.["iso_3166_1"].words) : origins
    }

    private var releases: [JSON] {
        json["release_dates"]["results"].elements.first { $0["iso_3166_1"].string == region }?["release_dates"].elements
            ?? []
    }

    /// That of the release in cinemas, if it has one.
    private var certification: String? {
        (releases.filter { $0["type"].integer == 3 } + releases).compactMap(\.["certification"].words).first
    }

    /// Not those that only rent or sell it. They are sorted, since their order changes from day to day.
    private var services: [String] {
        let offers = json["watch/providers"]["results"][region]
        return ["flatrate", "free", "ads"].flatMap { offers[$0].elements }.compactMap(\.["provider_name"].words)
            .sorted()
    }
}

extension JSON {
    fileprivate var words: String? { string.map(\.trimmed).flatMap { $0.isEmpty ? nil : $0 } }

    /// The start of a date or a time, if it is a day.
    fileprivate var day: String? {
        guard let day = string?.prefix(10), day.utf8.map({ $0.isDigit ? "0" : "-" }).joined() == "0000-00-00" else {
            return nil
        }
        return String(day)
    }
}
