import Encodings
import MovieModel

/// One movie in full.
package struct MovieCard: Shape, Sendable {
    package struct AlternateTitle: Shape, Sendable {
        package var title: String = ""
        package var region: String?
        package var language: String?

        package init() {}

        package static let members: [WireMember<AlternateTitle>] = [
            .key("title", \.title), .key("region", \.region), .key("language", \.language),
        ]
    }

    /// An episode's place in its series.
    package struct Place: Shape, Sendable {
        package var seriesID: Int?
        package var seriesIMDbID: String?
        package var seriesTitle: String?
        package var season: Int?
        package var number: Int?

        package init() {}

        package static let members: [WireMember<Place>] = [
            .key("series_id", \.seriesID), .key("series_imdb_id", \.seriesIMDbID),
            .key("series_title", \.seriesTitle), .key("season", \.season), .key("number", \.number),
        ]
    }

    package struct Listing: Shape, Sendable {
        package var feed: String = ""
        package var key: String = ""

        package init() {}

        package static let members: [WireMember<Listing>] = [.key("feed", \.feed), .key("key", \.key)]
    }

    /// The feed that gave each field.
    package struct Sources: WireValue, Sendable {
        package var pairs: [(field: String, feed: String)] = []

        init() {}
        package init(decoding json: JSON) throws {
            pairs = try json.members.map { ($0.key, try String(decoding: $0.value)) }
        }

        package var json: JSON { .object(pairs.map { JSON.Member($0.field, $0.feed.json) }) }
        package static var definition: JSON { ["type": "object", "additionalProperties": String.schema] }
    }

    package var movie: Movie = Movie(id: nil, facts: Facts())
    package var credits: [Credit] = []
    package var alternateTitles: [AlternateTitle] = []
    package var episode: Place?
    /// Those without a number come last.
    package var seasons: [Season] = []
    package var listings: [Listing] = []
    /// What the providers' terms ask to be shown, and whether the card may lack what was just written.
    package var notices: [String] = []
    package var sources: Sources = Sources()

    package init() {}

    package static var schemaName: String? { "MovieCard" }

    package static let members: [WireMember<MovieCard>] = [
        .inline(\.movie), .key("credits", \.credits), .key("alternate_titles", \.alternateTitles),
        .key("episode", \.episode), .key("seasons", \.seasons), .key("listings", \.listings),
        .key("notices", \.notices), .key("sources", \.sources),
    ]
}

extension MovieCard {
    /// For a movie to which a feed of details has given.
    package mutating func creditDetails(withServices: Bool) {
        notices = ["This product uses the TMDB API but is not endorsed or certified by TMDB."]
        if withServices { notices.append("The services are JustWatch's data.") }
    }
}
