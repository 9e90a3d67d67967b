import Encodings

/// One movie made of several listings: for each field, the first listing with a value wins.
///
/// The rating is the exception: among listings of one priority, the one with the most votes gives it.
package struct Merge {
    package private(set) var facts: Facts = Facts()
    /// For each field that has a value, the index of the listing that gave it. Empty unless it was asked for.
    package private(set) var sources: [(field: String, listing: Int)] = []
    /// The credits that lost, each as a person and a role, so that the film stays in those people's filmographies.
    package private(set) var losingCredits: Bytes?

    /// Those that have no rule of their own. Entries stay with their listings.
    private static let plainFields: FieldSet = FieldSet(of: Field.allCases.filter(\.isStored))
        .subtracting(FieldSet(.credits, .entries, .extra)).subtracting(.episode)

    private let listings: [Facts]
    private let notesSources: Bool
    private var ratingSource: Int?
    private var popularitySource: Int?

    /// `listings` come in order of precedence. Text that had to be put together lives in `arena`.
    package init(
        _ listings: [Facts], priority: (_ listing: Int) -> Int, arena: Arena,
        notingSources: Bool = false
    ) {
        self.listings = listings
        notesSources = notingSources
        for index in listings.indices {
            let gaps = Self.plainFields.intersection(listings[index].present).subtracting(facts.present)
            facts.copy(gaps, from: listings[index])
            if notesSources { sources += gaps.fields.map { ($0.name, index) } }
        }
        facts.credits = mergeCredits(in: arena)
        facts.scores = mergeScores(priority: priority)
        facts[text: .extra] = mergeExtra(in: arena)
        if let episode = listings.firstIndex(where: \.hasEpisode) {
            facts.copy(.episode, from: listings[episode])
            noteSource(episode, of: "episode")
        }
    }

    /// The movie's scores for which this listing decides, whether or not it has a value.
    package func scores(decidedBy listing: Int) -> SharedValues {
        var decided: SharedValues = []
        if listing == ratingSource { decided.formUnion([.rating, .votes]) }
        if listing == popularitySource { decided.insert(.popularity) }
        return decided
    }

    /// The titles that lost, as a JSON array, so that search still finds the movie by them.
    package func losingTitles(besides earlier: Bytes? = nil, in arena: Arena) -> Bytes? {
        var losers: Set<String> = []
        func note(_ title: Bytes?) {
            guard let title, !facts.title.equals(title), !facts.originalTitle.equals(title) else { return }
            losers.insert(title.string)
        }
        for listing in listings {
            note(listing.title)
            note(listing.originalTitle)
        }
        earlier?.forEachLeadingValue(unescapingIn: ByteBuffer()) { title, _ in note(title) }
        return losers.isEmpty ? nil : arena.copy(losers.sorted().json.text)
    }

    private mutating func noteSource(_ listing: Int, of field: @autoclosure () -> String) {
        if notesSources { sources.append((field(), listing)) }
    }

    /// A rating means nothing beside another feed's votes, so the two travel together.
    private mutating func mergeScores(priority: (Int) -> Int) -> Scores {
        var scores = Scores()
        popularitySource = listings.firstIndex { $0.scores.popularity != nil }
        if let popular = popularitySource {
            scores.popularity = listings[popular].scores.popularity
            noteSource(popular, of: Field.popularity.name)
        }
        ratingSource = bestRated(priority: priority)
        if ratingSource == nil { ratingSource = listings.firstIndex { $0.scores.votes != nil } }
        guard let rated = ratingSource else { return scores }
        scores.rating = listings[rated].scores.rating
        scores.votes = listings[rated].scores.votes
        if scores.rating != nil { noteSource(rated, of: Field.rating.name) }
        if scores.votes != nil { noteSource(rated, of: Field.votes.name) }
        return scores
    }

    private func bestRated(priority: (Int) -> Int) -> Int? {
        guard var best = listings.firstIndex(where: { $0.scores.rating != nil }) else { return nil }
        for rival in listings.indices[(best + 1)...] where listings[rival].scores.rating != nil {
            if votes(of: rival) > votes(of: best), priority(rival) == priority(best) { best = rival }
        }
        return best
    }

    private func votes(of listing: Int) -> Int { listings[listing].scores.votes ?? 0 }

    /// Cast, directors and the other crew are a field each.
    private mutating func mergeCredits(in arena: Arena) -> Bytes? {
        // Most movies have credits from one listing at most, which then need not be parsed.
        if !notesSources, listings.count(where: { $0.credits != nil }) <= 1 {
            return listings.first { $0.credits != nil }?.credits
        }
        let lists = listings.map { $0.credits.flatMap { JSON(parsing: $0) }?.elements ?? [] }
        var winners: [(group: CreditGroup, listing: Int)] = []
        for group in CreditGroup.allCases {
            guard let index = lists.firstIndex(where: { $0.contains(where: group.includes) }) else { continue }
            winners.append((group, index))
            noteSource(index, of: group.rawValue)
        }
        guard let leader = winners.first?.listing else { return nil }
        let kept = winners.flatMap { lists[$0.listing].filter($0.group.includes) }
        losingCredits = Self.credits(in: lists.joined(), missingFrom: kept).map(arena.copy)
        return winners.allSatisfy { $0.listing == leader } ? listings[leader].credits : arena.copy(kept.json.text)
    }

    private static func credits(in all: some Sequence<JSON>, missingFrom kept: [JSON]) -> String? {
        func personAndRole(_ credit: JSON) -> String { [credit[0], credit[1]].json.text }
        let missing = Set(all.map(personAndRole)).subtracting(kept.map(personAndRole))
        return missing.isEmpty ? nil : "[\(missing.sorted().joined(separator: ","))]"
    }

    private mutating func mergeExtra(in arena: Arena) -> Bytes? {
        var values: [String: JSON] = [:]
        for index in listings.indices {
            guard let extra = listings[index][text: .extra] else { continue }
            let members = JSON(parsing: extra)?.members ?? []
            for member in members where values[member.key] == nil {
                values[member.key] = member.value
                noteSource(index, of: "extra.\(member.key)")
            }
        }
        return values.isEmpty ? nil : arena.copy(values.json.text)
    }
}

package enum CreditGroup: String, CaseIterable, Sendable {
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
