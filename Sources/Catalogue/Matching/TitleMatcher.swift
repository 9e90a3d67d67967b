import Encodings
import MovieModel
import SQLite

/// Ties each listing that seeks a match to its movie, or notes why it has none.
struct TitleMatcher {
    private enum Choice {
        case join(IDGroup, score: Int)
        /// A person has said that it joins nothing.
        case stayAlone
        case fail(reason: String, ConflictKind)
    }

    private let editor: CatalogueEditor
    private let feeds: FeedRules
    private let search: CandidateSearch
    private let words: TitleWords = TitleWords()
    /// Holds the keys in `edits`.
    private let keys: Arena = Arena()
    private var edits: [Edit] = []

    /// Looks afresh at the listings that have these titles, which must be in ascending order.
    static func settle(_ places: [TitleAndYear], with editor: CatalogueEditor, in owner: BulkOwner?) throws {
        var matcher = TitleMatcher(editor: editor)
        var lastTitle: Int?
        for place in places {
            if exchange(&lastTitle, with: place.titleHash) != place.titleHash { matcher.search.forget() }
            try matcher.settle(place)
        }
        matcher.search.forget()
        try editor.apply(matcher.edits.sorted { ($0.movie ?? 0) < ($1.movie ?? 0) }, in: owner)
        extendLifetime(matcher.keys)
    }

    private init(editor: CatalogueEditor) {
        self.editor = editor
        feeds = editor.feeds
        search = CandidateSearch(editor.connection, arena: editor.arena, takesMoviesWhole: false)
    }

    private mutating func settle(_ place: TitleAndYear) throws {
        let sleeping = editor.hasSleepers ? try editor.sleepers.seeking(at: place) : []
        let listings = (try search.groups(at: place).flatMap(\.listings) + sleeping).filter {
            feeds.seeksMatch($0.facts, as: $0.reference) && TitleAndYear(of: $0.facts, words: words) == place
        }
        try editor.soughtTitles.markSettled(place, isStillSought: !listings.isEmpty)
        var namesakes: [String: [Seeker]] = [:]
        for listing in listings.sorted(by: feeds.sortsFirst) {
            if let anchor = try feeds.anchor(of: listing.reference).flatMap(search.listing), !anchor.isAsleep {
                tie(listing, to: [anchor])
                continue
            }
            guard let seeker = try Seeker(listing, feeds: feeds, search: search, sleepers: editor.sleepers) else {
                tie(listing, to: nil)
                continue
            }
            words.split(listing.facts.title ?? .empty)
            namesakes["\((listing.facts.kind ?? .movie).isFilm) \(words.squashed.string)", default: []].append(seeker)
        }
        for seekers in namesakes.values { try match(seekers) }
    }

    /// The seekers have one title and year, and are all films or all something else.
    private mutating func match(_ seekers: [Seeker]) throws {
        var known: [UInt64: Choice] = [:]
        var joining: [Listing.Reference: [(seeker: Seeker, group: IDGroup, score: Int)]] = [:]
        var left: [(seeker: Seeker, reason: String, kind: ConflictKind)] = []
        let rows = Dictionary(grouping: seekers, by: \.listing.reference.feed)
        // A link for one viewing of a film is meant for the others too.
        let sharedLinks = rows.compactMapValues { rows in
            rows.areDifferentFilms
                ? nil : rows.lazy.compactMap { [feeds] in feeds.link(of: $0.listing.reference) }.first
        }
        for seeker in seekers {
            let link = feeds.link(of: seeker.speaker.reference) ?? sharedLinks[seeker.listing.reference.feed]
            let choice: Choice
            if let link {
                choice = try follow(link, for: seeker)
            } else {
                let digest = digest(of: seeker)
                choice = try known[digest] ?? choose(for: seeker)
                known[digest] = choice
            }
            switch choice {
            case .join(let group, _) where link != nil || !seeker.isSpeaker:
                tie(seeker.listing, to: seeker.isSpeaker ? group.listings : nil)
            case .join(let group, let score):
                joining[group.listings[0].reference, default: []].append((seeker, group, score))
            case .stayAlone: tie(seeker.listing, to: nil)
            case .fail(let reason, let kind) where link != nil || !seeker.isSpeaker:
                tie(seeker.listing, to: nil, because: (reason, kind))
            case .fail(let reason, let kind): left.append((seeker, reason, kind))
            }
        }
        for rivals in joining.values { admit(rivals) }
        joinEachOther(left)
    }

    private func follow(_ link: ExternalIDs, for seeker: Seeker) throws -> Choice {
        guard let id = link.foremost else { return .stayAlone }
        let groups = try editor.connection.movies(claiming: link).distinct().flatMap(search.groups(of:)).filter {
            group in
            group.listings.contains { $0.facts.ids.overlaps(link) } && seeker.mayJoin(group, feeds: feeds)
        }
        guard groups.count == 1 else {
            return .fail(
                reason: "it is linked to \(id), which \(groups.isEmpty ? "no other movie has" : "several movies have")",
                .match)
        }
        return .join(groups[0], score: 0)
    }

    private func choose(for seeker: Seeker) throws -> Choice {
        let speaker = seeker.speaker
        let method = feeds.match(of: speaker.reference)
        guard method == .best || speaker.facts.year != nil else {
            return .fail(reason: "it has no year, which match = title-year needs", .noMatch)
        }
        let outcome = try search.judge(speaker.facts, ids: seeker.ids, by: method) { seeker.mayJoin($0, feeds: feeds) }
        if let winner = outcome.winner { return .join(winner, score: outcome.verdict.score) }
        return .fail(reason: outcome.verdict.reason, outcome.verdict.confidence == .unsure ? .match : .noMatch)
    }

    /// Of different films that want one movie, only one that fits it better than the others gets it.
    private mutating func admit(_ rivals: [(seeker: Seeker, group: IDGroup, score: Int)]) {
        let haveOtherIDs = rivals.map(\.seeker).haveDifferentIDs
        for rows in Dictionary(
            grouping: rivals, by: { haveOtherIDs && !$0.seeker.ids.isEmpty ? -1 : $0.seeker.listing.reference.feed }
        ).values {
            let best = rows.map(\.score).max()
            let isContested = rows.map(\.seeker).areDifferentFilms
            let hasWinner = !isContested || !rows.filter { $0.score == best }.map(\.seeker).areDifferentFilms
            for (seeker, group, score) in rows {
                if hasWinner, !isContested || score == best {
                    tie(seeker.listing, to: group.listings)
                } else {
                    tie(
                        seeker.listing, to: nil,
                        because: ("different films of this title and year fit one movie, so it joins none", .match))
                }
            }
        }
    }

    /// Rows for a film that the catalogue lacks, or cannot tell, are still one movie.
    private mutating func joinEachOther(_ left: [(seeker: Seeker, reason: String, kind: ConflictKind)]) {
        let rows = Dictionary(grouping: left.map(\.seeker), by: \.listing.reference.feed)
        let mixedFeeds = Set(rows.filter(\.value.areDifferentFilms).keys)
        let haveOtherIDs = left.map(\.seeker).haveDifferentIDs
        let alike = left.map(\.seeker).filter { seeker in
            let listing = seeker.listing
            let isDatedEnough = listing.facts.year != nil || feeds.match(of: listing.reference) == .best
            return isDatedEnough && !mixedFeeds.contains(listing.reference.feed)
                && (seeker.ids.isEmpty || !haveOtherIDs)
        }.map(\.listing)
        let leader = alike.first { feeds.addsMovies($0.reference.feed) }
        let members = Set(leader == nil ? [] : alike.map(\.reference))
        for (seeker, reason, kind) in left {
            let reference = seeker.listing.reference
            let isMember = members.contains(reference)
            let target = isMember && reference != leader?.reference ? leader : nil
            // They are still unmatched, since that movie is only what they say of it themselves.
            tie(seeker.listing, to: target.map { [$0] }, because: (reason, kind))
        }
    }

    /// Any of `targets` will do, since they are one film.
    private mutating func tie(
        _ seeker: Listing, to targets: [Listing]?,
        because failure: (reason: String, kind: ConflictKind)? = nil
    ) {
        func kept(_ reference: Listing.Reference) -> Listing.Reference {
            Listing.Reference(feed: reference.feed, key: keys.copy(reference.key))
        }
        editor.listingTables.clearMatchConflicts(of: seeker.reference)
        if let failure { editor.listingTables.noteConflict(failure.reason, of: seeker.reference, about: failure.kind) }
        let target = targets?.first { $0.reference == seeker.follows } ?? targets?.first
        guard target?.reference != seeker.follows else { return }
        let action = Edit.Action.tie(to: target.map { kept($0.reference) }, movie: target?.movie)
        edits.append(Edit(reference: kept(seeker.reference), movie: seeker.movie, action: action))
    }

    /// Equal for seekers that are sure to choose alike.
    private func digest(of seeker: Seeker) -> UInt64 {
        var facts = seeker.speaker.facts
        facts[text: .extra] = nil
        facts.entries = nil
        let buffer = ByteBuffer()
        facts.encodeContent(to: buffer)
        return withExtendedLifetime(buffer) { buffer.bytes.stableHash(after: UInt64(seeker.speaker.reference.feed)) }
    }
}
