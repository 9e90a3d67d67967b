import Encodings
import MovieModel
import SQLite

/// What decides how a feed's listings merge with others.
package struct MergeRules: Sendable, Equatable {
    let priority: Int
    package let match: MatchMethod
    /// If not, its listings sleep until another feed lists their film.
    package let addsMovies: Bool
    /// The matches that a person has decided, by key. No ids at all mean that the listing joins nothing.
    package let links: [String: ExternalIDs]
    package let ownership: Ownership

    package init(
        priority: Int, match: MatchMethod, addsMovies: Bool, links: [String: ExternalIDs], ownership: Ownership
    ) {
        self.ownership = ownership
        self.priority = priority
        self.match = match
        self.addsMovies = addsMovies
        self.links = links
    }

    /// The columns of `feed` that `init(_:from:)` reads.
    package static var columns: String { "priority, matches, adds_movies, links, \(Ownership.columns)" }

    package init(_ row: Statement, from first: Int32) {
        let links = row.bytes(first + 3).flatMap { JSON(parsing: $0) } ?? .null
        self.init(
            priority: row[first], match: MatchMethod(rawValue: row[first + 1]) ?? .off, addsMovies: row[first + 2] == 1,
            links: links.dictionary { $0.string.flatMap(ExternalIDs.init(parsing:)) ?? ExternalIDs() },
            ownership: Ownership(row, from: first + 4))
    }

    var storedLinks: String? { links.isEmpty ? nil : links.mapValues(\.foremost).json.text }
}

/// The rules of every feed in the store.
package struct FeedRules {
    private struct Feed {
        let name: String
        let rules: MergeRules
        /// Its place in the order of priority and then name, from zero for the feed whose values win.
        let rank: Int
    }

    private var feeds: [Int: Feed] = [:]
    /// By id, apart from the rest since every merge asks for them.
    private var ranks: [Int] = []
    /// Whether some feed has `match = best`, for which more than titles and years counts.
    private(set) var isAnyWeighing: Bool = false
    private(set) var hasLinks: Bool = false
    private(set) var canAnySleep: Bool = false

    init() {}

    package init(in connection: Connection) throws {
        let query = "SELECT id, name, \(MergeRules.columns) FROM feed ORDER BY priority DESC, name"
        try connection.statement(query).forEachRow([]) { row in
            feeds[row[0]] = Feed(name: row.string(1) ?? "", rules: MergeRules(row, from: 2), rank: feeds.count)
        }
        ranks = (0...(feeds.keys.max() ?? 0)).map { feeds[$0]?.rank ?? 0 }
        isAnyWeighing = feeds.values.contains { $0.rules.match == .best }
        hasLinks = feeds.values.contains { !$0.rules.links.isEmpty }
        canAnySleep = feeds.values.contains { !$0.rules.addsMovies }
    }

    package func priority(of listing: Listing) -> Int { feeds[listing.reference.feed]?.rules.priority ?? 0 }
    package func ownership(of feed: Int) -> Ownership { feeds[feed]?.rules.ownership ?? Ownership() }

    func match(of listing: Listing.Reference) -> MatchMethod { feeds[listing.feed]?.rules.match ?? .off }
    package func addsMovies(_ feed: Int) -> Bool { !canAnySleep || feeds[feed]?.rules.addsMovies != false }

    /// The listing that a written one is about, if its film had no id. Its key lasts as long as that one's.
    func anchor(of listing: Listing.Reference) -> Listing.Reference? {
        guard ownership(of: listing.feed).isWritten, listing.key.hasPrefix("feed:"),
            case let rest = listing.key.slice(from: "feed:".count), let colon = rest.find(UInt8(ascii: ":")),
            case let name = rest.slice(0, colon).string, let feed = feeds.first(where: { $1.name == name })?.key
        else { return nil }
        return Listing.Reference(feed: feed, key: rest.slice(from: colon + 1))
    }

    func link(of listing: Listing.Reference) -> ExternalIDs? {
        hasLinks ? feeds[listing.feed]?.rules.links[listing.key.string] : nil
    }

    /// Whether a movie is looked for for this listing, unless its other ids lead to an IMDb id.
    func seeksMatch(_ facts: Facts, as listing: Listing.Reference) -> Bool {
        guard facts.ids.imdb == nil, facts.kind != .tvEpisode else { return false }
        // With any id, what a person wrote would otherwise join two movies for everyone.
        if ownership(of: listing.feed).isWritten { return facts.ids.isEmpty }
        return match(of: listing) != .off || link(of: listing) != nil
    }

    /// Whether the values of `left` win over those of `right`.
    package func precedes(_ left: Listing.Reference, _ right: Listing.Reference) -> Bool {
        guard left.feed != right.feed else { return left.key.compare(right.key) < 0 }
        return rank(of: left.feed) < rank(of: right.feed)
    }

    private func rank(of feed: Int) -> Int { ranks.indices.contains(feed) ? ranks[feed] : 0 }

    /// By the feed's name and not its priority, so that a new priority changes no match.
    func sortsFirst(_ left: Listing, _ right: Listing) -> Bool {
        guard left.reference.feed != right.reference.feed else { return precedes(left.reference, right.reference) }
        return (feeds[left.reference.feed]?.name ?? "") < (feeds[right.reference.feed]?.name ?? "")
    }
}
