import Encodings

/// One movie made of several listings: for each field, the first listing with a value wins.
package struct Merge {
    package private(set) var facts: Facts = Facts()
    /// For each field that has a value, the index of the listing that gave it.
    package private(set) var sources: [(field: String, listing: Int)] = []
    private let listings: [Facts]

    /// `listings` come in order of precedence. Text that had to be put together lives in `arena`.
    package init(_ listings: [Facts], arena: Arena) {
        self.listings = listings
        facts.ids = ExternalIDs(
            imdb: first(.imdbID) { $0.ids.imdb }, tmdb: first(.tmdbID) { $0.ids.tmdb },
            wikidata: first(.wikidataID) { $0.ids.wikidata })
        facts.kind = first(.kind) { $0.kind }
        facts.title = first(.title) { $0.title }
        facts.originalTitle = first(.originalTitle) { $0.originalTitle }
        facts.year = first(.year) { $0.year }
        facts.releaseDate = first(.releaseDate) { $0.releaseDate }
        facts.runtimeMinutes = first(.runtimeMinutes) { $0.runtimeMinutes }
        facts.genres = first(.genres) { $0.genres }
        facts.credits = mergeCredits(in: arena)
        facts.overview = first(.overview) { $0.overview }
        facts.posterURL = first(.posterURL) { $0.posterURL }
        facts.scores = mergeScores()
        facts.adult = first(.adult) { $0.adult }
        facts.extra = mergeExtra(in: arena)
        facts.alternateTitles = first(named: "alternate_titles") { $0.alternateTitles }
        if let episode = first(named: "episode", { $0.hasEpisode ? $0 : nil }) {
            facts.series = episode.series
            facts.season = episode.season
            facts.episodeNumber = episode.episodeNumber
        }
    }

    /// The titles that lost, as a JSON array, so that search still finds the movie by them.
    package func losingTitles(in arena: Arena) -> Bytes? {
        let all = Set(listings.flatMap { [$0.title, $0.originalTitle].compactMap { $0?.string } })
        let losers = all.subtracting([facts.title, facts.originalTitle].compactMap { $0?.string })
        return losers.isEmpty ? nil : arena.copy(losers.sorted().json.text)
    }

    private mutating func first<Value>(_ field: Field, _ value: (Facts) -> Value?) -> Value? {
        first(named: field.name, value)
    }

    private mutating func first<Value>(named field: String, _ value: (Facts) -> Value?) -> Value? {
        guard let index = listings.firstIndex(where: { value($0) != nil }) else { return nil }
        sources.append((field, index))
        return value(listings[index])
    }

    /// A rating means nothing beside another feed's votes, so the two travel together.
    private mutating func mergeScores() -> Scores {
        var scores = Scores(popularity: first(.popularity) { $0.scores.popularity })
        let rated = listings.firstIndex { $0.scores.rating != nil } ?? listings.firstIndex { $0.scores.votes != nil }
        guard let rated else { return scores }
        scores.rating = listings[rated].scores.rating
        scores.votes = listings[rated].scores.votes
        if scores.rating != nil { sources.append((Field.rating.name, rated)) }
        if scores.votes != nil { sources.append((Field.votes.name, rated)) }
        return scores
    }

    /// Cast, directors and the other crew are a field each.
    private mutating func mergeCredits(in arena: Arena) -> Bytes? {
        let lists = listings.map { $0.credits.flatMap { JSON(parsing: $0) }?.elements ?? [] }
        var winners: [(group: CreditGroup, listing: Int)] = []
        for group in CreditGroup.allCases {
            guard let index = lists.firstIndex(where: { $0.contains(where: group.includes) }) else { continue }
            winners.append((group, index))
            sources.append((group.rawValue, index))
        }
        guard let leader = winners.first?.listing else { return nil }
        if winners.allSatisfy({ $0.listing == leader }) { return listings[leader].credits }
        return arena.copy(winners.flatMap { lists[$0.listing].filter($0.group.includes) }.json.text)
    }

    private mutating func mergeExtra(in arena: Arena) -> Bytes? {
        var values: [String: JSON] = [:]
        for (index, listing) in listings.enumerated() {
            for member in listing.extra.flatMap({ JSON(parsing: $0) })?.members ?? [] where values[member.key] == nil {
                values[member.key] = member.value
                sources.append(("extra.\(member.key)", index))
            }
        }
        return values.isEmpty ? nil : arena.copy(values.json.text)
    }
}

package enum CreditGroup: String, CaseIterable {
    case cast, directors, crew

    package init(role: String) {
        switch role {
        case "actor", "actress", "self": self = .cast
        case "director": self = .directors
        default: self = .crew
        }
    }

    fileprivate func includes(_ credit: JSON) -> Bool { CreditGroup(role: credit[1].string ?? "") == self }
}
