import Encodings
import MovieModel
import SQLite

/// A listing that looks for its movie, with the others that its ids make the same film.
struct Seeker {
    let listing: Listing
    /// The seeker among those whose title is looked for, and which alone gets the tie.
    let speaker: Listing
    let ids: ExternalIDs
    private let companions: [Listing.Reference]

    /// Nil if its ids lead to an IMDb id, or to several.
    init?(_ listing: Listing, feeds: FeedRules, search: CandidateSearch, sleepers: SleepingListings) throws {
        self.listing = listing
        var group = [listing]
        var followed = 0
        while followed < group.count, case let ids = group[followed].facts.ids {
            guard ids.imdb == nil else { return nil }
            followed += 1
            guard !ids.isEmpty, !group[..<(followed - 1)].contains(where: { $0.facts.ids == ids }) else { continue }
            let awake = try sleepers.connection.movies(claiming: ids).flatMap(search.groups(of:)).flatMap(\.listings)
            let known = Set(group.map(\.reference))
            group += (try awake + sleepers.claiming(ids)).filter {
                $0.facts.ids.overlaps(ids) && !known.contains($0.reference)
            }
            .distinct(by: \.reference)
        }
        let words = TitleWords()
        let seekers = group.filter {
            feeds.seeksMatch($0.facts, as: $0.reference) && TitleAndYear(of: $0.facts, words: words) != nil
        }
        .sorted(by: feeds.sortsFirst)
        speaker = seekers.first { feeds.link(of: $0.reference) != nil } ?? seekers.first ?? listing
        ids = ExternalIDs(
            tmdb: group.compactMap(\.facts.ids.tmdb).min(), wikidata: group.compactMap(\.facts.ids.wikidata).min())
        companions = group.map(\.reference)
    }

    var isSpeaker: Bool { speaker.reference == listing.reference }

    /// A group of seekers without ids is no candidate, since where it belongs is itself undecided.
    func mayJoin(_ group: IDGroup, feeds: FeedRules) -> Bool {
        guard let first = group.listings.first, !companions.contains(first.reference) else { return false }
        let isUndecided = first.facts.ids.isEmpty && feeds.seeksMatch(first.facts, as: first.reference)
        return !isUndecided && group.listings.contains { feeds.addsMovies($0.reference.feed) }
    }
}

extension [Seeker] {
    var haveDifferentIDs: Bool { Identity.mayConflict(map(\.ids)) }

    /// Whether they differ in their ids, or the rows of one feed in more than a diary's would for one film.
    var areDifferentFilms: Bool {
        guard count > 1 else { return false }
        func vary(_ seekers: [Seeker], _ value: (Seeker) -> Int?) -> Bool { Set(seekers.compactMap(value)).count > 1 }
        if haveDifferentIDs { return true }
        let texts: [Field] = [.credits, .originalTitle, .releaseDate]
        return Dictionary(grouping: self, by: \.listing.reference.feed).values.contains { rows in
            vary(rows, \.listing.facts.runtimeMinutes)
                || texts.contains { text in
                    vary(rows) { $0.listing.facts[text: text].map { Int(truncatingIfNeeded: $0.stableHash) } }
                }
        }
    }
}
