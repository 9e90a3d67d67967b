/// Decides which listings are one movie.
///
/// The answer is a function of the listings alone, so it cannot depend on the order in which feeds ran.
package struct Identity {
    package struct Claim {
        let ids: ExternalIDs
        /// The index of the listing that `match` has tied this one to.
        let follows: Int?

        package init(ids: ExternalIDs, follows: Int? = nil) {
            self.ids = ids
            self.follows = follows
        }
    }

    /// The indexes of each movie's listings, in ascending order.
    package private(set) var movies: [[Int]] = []
    /// What is contradictory about a listing's ids, by its index.
    package private(set) var conflicts: [Int: String] = [:]

    /// The listings whose tie does not count: their ids lead to an IMDb id, or to a listing that is tied already.
    package private(set) var droppedTies: [Int] = []

    private let claims: [Claim]
    /// The IMDb id under which each listing ends up, if any.
    private var anchors: [IMDbID?] = []

    package init(_ claims: [Claim]) {
        self.claims = claims
        guard !Self.isPlainlyOneMovie(claims) else {
            movies = [Array(claims.indices)]
            return
        }
        anchors = claims.map(\.ids.imdb)
        let declared = anchorsBySecondaryID()
        joinDirectly(declared)
        var leaders = joinGroups(anchorsBySecondaryID())

        var firstWithAnchor: [IMDbID: Int] = [:]
        for index in claims.indices {
            guard let anchor = anchors[index] else { continue }
            leaders[index] = firstWithAnchor[anchor] ?? index
            firstWithAnchor[anchor] = leaders[index]
        }
        let roots = followTies(from: leaders)
        let members = Dictionary(grouping: claims.indices) { roots[$0] }
        movies = members.values.sorted { $0[0] < $1[0] }
        for movie in movies { noteDisagreements(within: movie) }
    }

    /// False if no listing can be in a conflict, since no two have different ids of one provider.
    package static func mayConflict(_ claims: [ExternalIDs]) -> Bool {
        var seen = ExternalIDs()
        for ids in claims {
            let first = ExternalIDs(
                imdb: seen.imdb ?? ids.imdb, tmdb: seen.tmdb ?? ids.tmdb, wikidata: seen.wikidata ?? ids.wikidata)
            let last = ExternalIDs(
                imdb: ids.imdb ?? seen.imdb, tmdb: ids.tmdb ?? seen.tmdb, wikidata: ids.wikidata ?? seen.wikidata)
            if first != last { return true }
            seen = first
        }
        return false
    }

    /// The usual case, told without a search: the ids agree, and one listing has one in common with each other.
    private static func isPlainlyOneMovie(_ claims: [Claim]) -> Bool {
        guard let hub = claims.indices.max(by: { claims[$0].ids.count < claims[$1].ids.count }),
            !mayConflict(claims.map(\.ids)), claims[hub].follows == nil
        else { return false }
        func touchesHub(_ index: Int) -> Bool { index == hub || claims[index].ids.overlaps(claims[hub].ids) }
        return claims.indices.allSatisfy { touchesHub(claims[$0].follows ?? $0) }
    }

    private func anchorsBySecondaryID() -> [String: Set<IMDbID>] {
        var result: [String: Set<IMDbID>] = [:]
        for (claim, anchor) in zip(claims, anchors) {
            guard let anchor else { continue }
            for id in claim.ids.secondary { result[id, default: []].insert(anchor) }
        }
        return result
    }

    /// Joins each listing whose own ids point at exactly one IMDb id.
    private mutating func joinDirectly(_ declared: [String: Set<IMDbID>]) {
        for (index, claim) in claims.enumerated() {
            let targets = Set(claim.ids.secondary.flatMap { declared[$0] ?? [] })
            if targets.count > 1 {
                conflicts[index] = Self.conflict(of: claim.ids, between: targets)
            } else if anchors[index] == nil {
                anchors[index] = targets.first
            }
        }
    }

    /// Groups the rest by shared ids, joins each group that points at one movie, and returns each listing's leader.
    private mutating func joinGroups(_ known: [String: Set<IMDbID>]) -> [Int] {
        var leaders = Array(claims.indices)
        var unplaced = Set(claims.indices.filter { anchors[$0] == nil })
        var holders: [String: [Int]] = [:]
        for index in unplaced { for id in claims[index].ids.secondary { holders[id, default: []].append(index) } }

        for start in claims.indices where unplaced.remove(start) != nil {
            var group = [start]
            var visited = 0
            var targets = Set<IMDbID>()
            while visited < group.count {
                for id in claims[group[visited]].ids.secondary {
                    targets.formUnion(known[id] ?? [])
                    group += (holders.removeValue(forKey: id) ?? []).filter { unplaced.remove($0) != nil }
                }
                visited += 1
            }
            for index in group {
                leaders[index] = start
                if targets.count == 1 { anchors[index] = targets.first }
                if targets.count > 1 { conflicts[index] = Self.conflict(of: claims[index].ids, between: targets) }
            }
        }
        return leaders
    }

    /// Each group has one tie at most, and one with an IMDb id none, so no ties can join two IMDb ids.
    private mutating func followTies(from leaders: [Int]) -> [Int] {
        var parents = leaders
        func root(of index: Int) -> Int {
            var place = index
            while parents[place] != place { place = parents[place] }
            return place
        }
        var tied: Set<Int> = []
        for index in claims.indices {
            guard let target = claims[index].follows else { continue }
            if anchors[index] == nil, tied.insert(leaders[index]).inserted {
                parents[root(of: index)] = root(of: target)
            } else {
                droppedTies.append(index)
            }
        }
        return claims.indices.map(root)
    }

    private mutating func noteDisagreements(within movie: [Int]) {
        for (provider, id) in [("TMDB", \ExternalIDs.tmdb), ("Wikidata", \ExternalIDs.wikidata)] {
            let values = Set(movie.compactMap { claims[$0].ids[keyPath: id] })
            guard values.count > 1 else { continue }
            let list = values.sorted().prefix(5).map(String.init).joined(separator: " and ")
            for index in movie where claims[index].ids[keyPath: id] != nil && conflicts[index] == nil {
                conflicts[index] = "conflicting ids: this movie has the \(provider) ids \(list); priority decides"
            }
        }
    }

    private static func conflict(of ids: ExternalIDs, between targets: Set<IMDbID>) -> String {
        let movies = targets.map(\.description).sorted().prefix(5).joined(separator: " and ")
        return "conflicting ids: \(ids.secondary.joined(separator: " with ")) points at \(movies), so they stay apart"
    }
}

extension ExternalIDs {
    fileprivate var count: Int { (imdb == nil ? 0 : 1) + (tmdb == nil ? 0 : 1) + (wikidata == nil ? 0 : 1) }

    package func overlaps(_ other: ExternalIDs) -> Bool {
        (imdb != nil && imdb == other.imdb) || (tmdb != nil && tmdb == other.tmdb)
            || (wikidata != nil && wikidata == other.wikidata)
    }
}
