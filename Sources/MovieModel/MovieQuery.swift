/// Which movies, in what order and how many. Flags and query parameters both become one of these.
package struct MovieQuery: Sendable, Hashable {
    package enum Sort: String, Sendable, CaseIterable { case rating, votes, popularity, year, title, added }

    package var years: ClosedRange<Int>?
    /// A movie must have all of these genres, people and feeds, and any of these kinds.
    package var genres: [String] = []
    package var people: [String] = []
    package var feeds: [String] = []
    package var kinds: [Kind] = []
    package var excludedFeeds: [String] = []
    package var minRating: Double?
    package var minVotes: Int?
    package var maxRuntime: Int?
    /// Nil for the default: votes in a list, relevance in a search.
    package var sort: Sort?
    /// `Int.max` for all.
    package var limit: Int = 20

    package init() {}
}
