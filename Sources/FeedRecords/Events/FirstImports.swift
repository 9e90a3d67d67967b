import Catalogue
import Encodings
import MovieModel
import SQLite

/// Tells what the first imports of some feeds have done to a saved query, which is no news, from what other feeds have.
struct FirstImports {
    private let newFeeds: Set<Int>
    private let namedFeeds: Set<Int>
    private let profiles: [String]
    private let aspects: Set<Aspect>
    private let isCutOff: Bool
    /// Whether one of them has brought the model that its order goes by.
    private let isRankedAnew: Bool
    private let rules: FeedRules
    private let connection: Connection
    private let arena: Arena = Arena()

    init(of feeds: Set<String>, into query: MovieQuery, connection: Connection) throws {
        let names = try FeedDirectory(in: connection).names
        newFeeds = Set(names.filter { feeds.contains($1) }.keys)
        namedFeeds = Set(names.filter { query.namedFeeds.contains($1) }.keys)
        profiles = query.namedProfiles
        isCutOff = query.followedLimit != .max
        aspects = query.filteredAspects.union(isCutOff && query.isRanked ? Aspect.ofTaste : []).union(
            [isCutOff ? query.listOrder.aspect : nil].compactMap(\.self))
        rules = try FeedRules(in: connection)
        let teachers = try connection.integers("SELECT feed FROM model")
        isRankedAnew = query.goesByRanking && !newFeeds.isDisjoint(with: teachers)
        self.connection = connection
    }

    /// Those of the changes that the new feeds account for.
    func effects(entering: [Int], leaving: [Int]) throws -> Set<Int> {
        guard !newFeeds.isEmpty else { return [] }
        if isRankedAnew { return Set(entering + leaving) }
        let entered = try entering.filter(isAffected)
        let left = try leaving.filter(isAffected)
        guard isCutOff else { return Set(entered + left) }
        // Under a limit, each that comes pushes another out, and each that goes lets another in.
        return Set((left.isEmpty ? entered : entering) + (entered.isEmpty ? left : leaving))
    }

    private func isAffected(_ movie: Int) throws -> Bool {
        defer { arena.reset() }
        guard try connection.hasAny("movie WHERE id = \(movie)") else { return false }
        let listings = try Listing.all(of: movie, from: connection, into: arena).sorted {
            rules.precedes($0.reference, $1.reference)
        }
        let new = listings.filter(isNew)
        let old = listings.filter { !isNew($0) }
        guard !new.isEmpty else { return false }
        let makesTheMovie = !old.contains { rules.addsMovies($0.reference.feed) }
        return makesTheMovie || new.contains(where: isAskedAbout) || joins(old, through: new) || givesAValue(listings)
    }

    private func isNew(_ listing: Listing) -> Bool { newFeeds.contains(listing.reference.feed) }

    private func isAskedAbout(_ listing: Listing) -> Bool {
        let feed = listing.reference.feed
        let owner = rules.ownership(of: feed)
        let isPersonal = listing.facts.entries != nil || owner.isWatched || owner.isWanted
        let isOfAskedProfile = profiles.contains(owner.profile) && !aspects.isDisjoint(with: Aspect.personal)
        return namedFeeds.contains(feed) || (isPersonal && isOfAskedProfile)
    }

    /// Whether it may be only by a new listing's ids that the old ones are one movie.
    private func joins(_ old: [Listing], through new: [Listing]) -> Bool {
        let hasLink = new.contains { listing in
            let ids = listing.facts.ids
            return [ids.imdb != nil, ids.tmdb != nil, ids.wikidata != nil].count(where: \.self) > 1
        }
        return hasLink && old.count > 1 && old.contains { $0.facts.ids.imdb == nil && $0.follows == nil }
    }

    private func givesAValue(_ listings: [Listing]) -> Bool {
        let merge = Merge(
            listings.map(\.facts),
            priority: { rules.priority(of: listings[$0]) }, arena: arena, notingSources: true)
        let fields = Set(aspects.flatMap(\.fields))
        return merge.sources.contains { fields.contains($0.field) && isNew(listings[$0.listing]) }
    }
}
