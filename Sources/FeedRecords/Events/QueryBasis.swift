import Encodings

/// What a saved query's members rest on. They can be compared with earlier ones only as far as this is the same.
package struct QueryBasis: Equatable, Sendable, Codable {
    private let filters: String
    /// For each feed that has been imported, how it is read.
    private let readings: [String: String]
    /// The feeds that could put a film into the query or take one out.
    private let grounds: [String]

    package init(filters: String, feeds: [StoredFeed], grounds: [String]) {
        self.filters = Digest.of(filters)
        self.grounds = grounds
        readings = Dictionary(
            uniqueKeysWithValues: feeds.filter { $0.state.stage == .imported }.map { feed in
                let owner = feed.rules.ownership
                let reading: JSON = [
                    feed.state.imported.reading.json, owner.isWatched.json, owner.isWanted.json,
                    feed.rules.addsMovies.json,
                ].json
                return (feed.name, Digest.of(reading.text))
            })
    }

    /// The feeds that have had their first import since. Nil if the members are no longer those of the same question.
    func newFeeds(since earlier: QueryBasis) -> Set<String>? {
        let isReadAsBefore = (grounds + earlier.grounds).allSatisfy { feed in
            earlier.readings[feed].map { $0 == readings[feed] } ?? true
        }
        guard filters == earlier.filters, isReadAsBefore else { return nil }
        return Set(readings.keys).subtracting(earlier.readings.keys)
    }
}
