import Encodings

package struct Season: Shape, Sendable {
    package struct Episode: Shape, Sendable {
        package var number: Int?
        package var id: Int = 0
        package var imdbID: String?
        package var title: String?
        package var year: Int?
        package var rating: Double?
        package var votes: Int?

        package init() {}

        package static let members: [WireMember<Episode>] = [
            .key("number", \.number), .key("id", \.id), .key("imdb_id", \.imdbID), .key("title", \.title),
            .key("year", \.year), .key("rating", \.rating), .key("votes", \.votes),
        ]
    }

    package var number: Int?
    package var episodes: [Episode] = []

    package init() {}

    package static let members: [WireMember<Season>] = [.key("season", \.number), .key("episodes", \.episodes)]
}
