import MovieModel
import SyncAPI

/// A list as somebody asks for it, and the feeds on which its answer rests.
package struct ListRequest: Sendable {
    package let query: MovieQuery
    package let format: ListFormat?
    package let isSearch: Bool

    package init(_ query: MovieQuery, as format: ListFormat? = nil, isSearch: Bool = false) {
        self.query = query
        self.format = format
        self.isSearch = isSearch
    }

    /// Programs delete what a list lacks and fetch what it has, so theirs must be right or else an error.
    package var mustBeSettled: Bool { format != nil || !query.savedQueries.isEmpty }

    /// An order decides who is in a list only where a limit ends it.
    private var isCut: Bool { query.limit != .max && (query.hasSavedLimit || format != nil) }

    private var decidingOrder: Aspect? { isCut ? query.listOrder.aspect : nil }

    /// What the list would be meaningless without.
    var requiredAspects: Set<Aspect> {
        query.filteredAspects.union(
            [query.sort == nil ? nil : decidingOrder, format == .ics ? .releaseDate : nil].compactMap(\.self))
    }

    /// All that decides its members, apart from the ids that its format needs.
    var aspects: Set<Aspect> {
        let history: Aspect? = format == .letterboxd ? .seen : nil
        return requiredAspects.union(isCut && query.isRanked ? Aspect.ofTaste : []).union(
            [decidingOrder, isSearch ? .title : nil, history].compactMap(\.self))
    }

    /// The feeds that could put a film into the list or take one out.
    func grounds(among feeds: [FeedProspect]) -> [FeedProspect] {
        let required = feeds.filter { query.requiredFeeds.contains($0.name) }
        let wanted = aspects.union(missingIDs(from: required))
        let profiles = query.namedProfiles
        // Who is within another query's limit rests on all that that one does.
        let inner = query.condition.criteria.flatMap { criterion -> [String] in
            guard case .leading(let limited) = criterion else { return [] }
            return ListRequest(limited).grounds(among: feeds).map(\.name)
        }
        let direct = feeds.filter { feed in
            inner.contains(feed.name) || query.namedFeeds.contains(feed.name) || (required.isEmpty && feed.addsMovies)
                || !wanted.isDisjoint(with: feed.aspects(for: profiles)) || (format != nil && feed.hasOtherKinds)
        }
        // Which movie a listing is can depend on every other movie, and on the links between ids.
        let needsAllMovies = direct.contains(where: \.seeksMatches) || required.contains { !$0.addsMovies }
        let needsLinks = direct.contains(where: \.needsLinks)
        return feeds.filter { feed in
            direct.contains { $0.name == feed.name } || (needsAllMovies && feed.addsMovies)
                || (needsLinks && feed.aspects.contains(.tmdbID))
        }
    }

    /// The ids that the format needs, unless a feed that lists every member brings them.
    private func missingIDs(from required: [FeedProspect]) -> [Aspect] {
        guard let format else { return [] }
        let (aspect, field): (Aspect, Field) = format == .radarr ? (.tmdbID, .tmdbID) : (.imdbID, .imdbID)
        // Without a feed to start from, each movie has its IMDb id from a feed that adds movies, or through links.
        let isBrought = required.isEmpty ? aspect == .imdbID : required.contains { $0.alwaysHas(field) }
        return (isBrought ? [] : [aspect]) + (format == .sonarr ? [.tvdbID] : [])
    }
}
