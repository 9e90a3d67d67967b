import Encodings

/// A movie as users query it.
package struct Movie: Sendable, Equatable, JSONRepresentable {
    package let id: Int?
    package let ids: ExternalIDs
    package let kind: Kind
    package let title: String?
    package let originalTitle: String?
    package let year: Int?
    package let releaseDate: String?
    package let runtimeMinutes: Int?
    package let genres: [String]
    package let cast: [String]
    package let directors: [String]
    package let overview: String?
    package let posterURL: String?
    package let scores: Scores
    package let adult: Bool
    package let certification: String?
    package let originalLanguage: String?
    package let countries: [String]
    package let digitalDate: String?
    package let collection: String?
    package let services: [String]
    package let entries: [ListedEntry]
    /// Its place in the one feed that a query names.
    package var position: Int?
    /// The title by which a search found it, where that is another than its own.
    package var matchedTitle: String?
    package let season: Int?
    package let episodeNumber: Int?
    package let extra: JSON
    package let feeds: [String]

    /// `id` is nil for a movie that is only previewed.
    package init(id: Int?, facts: Facts, credits: [Credit], feeds: [String], feedNames: [Int: String] = [:]) {
        func names(in group: CreditGroup) -> [String] {
            credits.filter { CreditGroup(role: $0.role) == group }.distinct(by: \.person)
                .compactMap(\.name)
        }
        self.id = id
        ids = facts.ids
        kind = facts.kind ?? .movie
        title = facts.title?.string
        originalTitle = facts.originalTitle?.string
        year = facts.year
        releaseDate = facts.releaseDate?.string
        runtimeMinutes = facts.runtimeMinutes
        genres = facts.genres.flatMap { JSON(parsing: $0) }?.strings ?? []
        cast = names(in: .cast)
        directors = names(in: .directors)
        overview = facts.overview?.string
        posterURL = facts.posterURL?.string
        scores = facts.scores
        adult = facts.adult ?? false
        certification = facts.certification?.string
        entries = Entry.list(facts.entries).map { entry in
            ListedEntry(entry, feed: entry.feed.flatMap { feedNames[$0] } ?? feeds.first)
        }
        originalLanguage = facts.originalLanguage?.string
        countries = facts.countries.flatMap { JSON(parsing: $0) }?.strings ?? []
        digitalDate = facts.digitalDate?.string
        collection = facts.collection?.string
        services = facts.services.flatMap { JSON(parsing: $0) }?.strings ?? []
        season = facts.season
        episodeNumber = facts.episodeNumber
        extra = facts.extra.flatMap { JSON(parsing: $0) } ?? [:]
        self.feeds = feeds
    }

    package var myRating: Double? { entries.map(\.entry).latestRating }
    package var lastWatched: String? { entries.map(\.entry).lastWatched }

    package func position(in feed: String?) -> Int? {
        entries.filter { $0.feed == feed }.compactMap(\.entry.position).min()
    }

    package var json: JSON {
        [
            "id": id, "imdb_id": ids.imdb?.description, "tmdb_id": ids.tmdb,
            "wikidata_id": ids.wikidataText, "kind": kind.name, "title": title,
            "original_title": originalTitle, "year": year, "release_date": releaseDate,
            "runtime_minutes": runtimeMinutes, "genres": genres, "cast": cast, "directors": directors,
            "overview": overview, "poster_url": posterURL, "rating": scores.rating, "votes": scores.votes,
            "popularity": scores.popularity, "adult": adult, "extra": extra, "feeds": feeds,
            "certification": certification, "my_rating": myRating, "last_watched": lastWatched, "position": position,
            "matched_title": matchedTitle,
            "entries": entries, "season": season, "episode_number": episodeNumber,
            "original_language": originalLanguage, "countries": countries, "digital_date": digitalDate,
            "collection": collection, "services": services,
        ]
    }
}

/// An entry as users see it.
package struct ListedEntry: Sendable, Equatable, JSONRepresentable {
    package let entry: Entry
    /// Nil for a movie that is only previewed.
    package let feed: String?

    fileprivate init(_ entry: Entry, feed: String?) {
        self.entry = entry
        self.feed = feed
    }

    package var json: JSON {
        ["feed": feed, "position": entry.position, "rating": entry.rating, "watched": entry.watched]
    }
}

package struct Credit: Sendable, JSONRepresentable {
    package enum Person: Hashable, Sendable {
        case imdb(Int)
        case named(String)
    }

    package let position: Int
    package let person: Person
    /// Nil where IMDb's list of names lacks the person.
    package let name: String?
    package let role: String
    package let character: String?

    /// Reads `Facts.credits`; `name` looks up the number of an IMDb id.
    package static func list(_ encoded: Bytes?, name: (Int) throws -> String?) rethrows -> [Credit] {
        try (encoded.flatMap { JSON(parsing: $0) }?.elements ?? []).enumerated().map { index, entry in
            Credit(
                position: index + 1, person: entry[0].integer.map(Person.imdb) ?? .named(entry[0].string ?? ""),
                name: try entry[0].string ?? entry[0].integer.flatMap(name), role: entry[1].string ?? "",
                character: entry[2].string)
        }
    }

    package var json: JSON {
        let number: Int? = if case .imdb(let number) = person { number } else { nil }
        return [
            "position": position, "person_id": name == nil ? nil : number,
            "imdb_id": number.map { "nm" + $0.padded(to: 7) }, "name": name, "role": role, "character": character,
        ]
    }
}
