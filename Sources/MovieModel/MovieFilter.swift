/// What a movie has to be like.
package struct MovieFilter: Sendable, Hashable {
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
    package var isUnwatched: Bool?
    /// Whatever `show` takes.
    package var series: String?
    package var season: Int?
    /// A movie must have any of each of these.
    package var languages: [String] = []
    package var countries: [String] = []
    package var certifications: [String] = []
    package var services: [String] = []
    package var isOutDigitally: Bool?

    package init() {}

    /// Without the filters on the fields that a feed of details fetches.
    package var withoutDetails: MovieFilter {
        var filter = self
        filter.languages = []
        filter.countries = []
        filter.certifications = []
        filter.services = []
        filter.isOutDigitally = nil
        return filter
    }
}
