/// Which movies, in what order and how many. Flags and query parameters both become one of these.
package struct MovieQuery: Sendable, Hashable {
    package enum Sort: String, Sendable, CaseIterable {
        case rating, votes, popularity, year, title, added, position
        case myRating = "my-rating"
        case watched, episode, random
    }

    package var years: ClosedRange<Int>?
    /// A movie must have all of these genres, people and feeds, and any of these kinds.
    package var genres: [String] = []
    package var people: [String] = []
    package var directors: [String] = []
    package var actors: [String] = []
    package var feeds: [String] = []
    package var kinds: [Kind] = []
    package var excludedGenres: [String] = []
    package var excludedFeeds: [String] = []
    package var minRating: Double?
    package var minVotes: Int?
    package var maxRuntime: Int?
    package var minMyRating: Double?
    /// The days, as `YYYY-MM-DD`, on one of which a movie was seen.
    package var watched: ClosedRange<String>?
    package var isUnwatched: Bool = false
    /// Whatever `show` takes.
    package var series: String?
    package var season: Int?

    /// Nil for the default: relevance in a search, and in a list votes or a series' own order.
    package var sort: Sort?
    package var isReversed: Bool = false
    /// Decides the random order.
    package var seed: Int = 0
    /// `Int.max` for all.
    package var limit: Int = 20
    /// Whether only the number of the movies is wanted.
    package var isCounting: Bool = false

    package init() {}

    /// The feed whose positions the movies show.
    package var onlyFeed: String? { Set(feeds).count == 1 ? feeds.first : nil }
}
