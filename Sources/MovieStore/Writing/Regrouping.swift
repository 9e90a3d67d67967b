import Encodings
import MovieModel

/// Works out afresh which listings are which movie, among all that some edits can reach through shared ids.
struct Regrouping {
    /// A listing as it is to be.
    private struct Draft {
        var listing: Listing
        /// Its place in `stored`; nil if it is new.
        let origin: Int?
        var hasNewFacts: Bool = false
        var isRemoved: Bool = false
    }

    private let edits: [Edit]
    private let editor: CatalogueEditor
    /// The movies as they are, each with the place of its listings in `stored`.
    private var movies: [(id: Int, row: MovieRow, listings: Range<Int>)] = []
    private var moviePlaces: SmallIndex<Int> = SmallIndex()
    private var stored: [Listing] = []
    private var followedIDs: SmallIndex<Claim> = SmallIndex()
    private var drafts: [Draft] = []

    init(_ edits: [Edit], editor: CatalogueEditor) {
        self.edits = edits
        self.editor = editor
    }

    /// Loads all that the edits reach. It stops at a movie or id for which `rival` has an answer, and returns that.
    mutating func gather(unlessTouched rival: (Claim) -> Int32?) throws -> Int32? {
        var waiting: [Int] = []
        for edit in edits {
            if let movie = edit.movie { waiting.append(movie) }
            if case .tie(_, let movie?) = edit.action { waiting.append(movie) }
            guard case .set(let encoded) = edit.action else { continue }
            let ids = Facts(encoded: encoded).ids
            var found: Int32?
            Claim.forEach(of: ids) { found = found ?? rival($0) }
            if let found { return found }
            waiting += try movies(newlyClaiming: ids)
        }
        while let movie = waiting.popLast() {
            guard moviePlaces[movie] == nil else { continue }
            if let found = rival(Claim(movie: movie)) { return found }
            let row = try editor.load(movie)
            let first = stored.count
            stored += try Listing.all(of: movie, row: row, from: editor.connection, into: editor.arena)
            moviePlaces.append(movie)
            movies.append((movie, row, first..<stored.count))
            // An IMDb id leads only to the movie that has it.
            for index in first..<stored.count {
                let ids = stored[index].facts.ids
                waiting += try movies(newlyClaiming: ExternalIDs(tmdb: ids.tmdb, wikidata: ids.wikidata))
            }
        }
        return nil
    }

    /// Logs the writes, and tells `touch` of every movie and id that they are about.
    mutating func save(touching touch: (Claim) -> Void) throws {
        applyEdits()
        for draft in drafts where draft.hasNewFacts { Claim.forEach(of: draft.listing.facts.ids, touch) }
        for movie in movies { touch(Claim(movie: movie.id)) }
        let identity = identify()
        let keptIDs = inheritedIDs(of: identity.movies)

        var heirs: [Int?] = movies.map { _ in nil }
        var survives = movies.map { _ in false }
        for (group, kept) in zip(identity.movies, keptIDs) {
            let movie = try save(group, as: kept)
            if let kept { survives[kept] = true } else { touch(Claim(movie: movie)) }
            for member in group {
                guard let former = drafts[member].listing.movie.flatMap({ moviePlaces[$0] }) else { continue }
                heirs[former] = heirs[former] ?? movie
            }
        }
        for (index, movie) in movies.enumerated() where !survives[index] {
            try editor.remove(movie.id, movie.row, mergedInto: heirs[index])
        }
        guard !identity.conflicts.isEmpty || Identity.mayConflict(stored.map(\.facts.ids)) else { return }
        for index in drafts.indices {
            editor.listingTables.noteConflict(
                identity.conflicts[index], of: drafts[index].listing.reference, about: .ids)
        }
    }

    private mutating func movies(newlyClaiming ids: ExternalIDs) throws -> [Int] {
        func isNew(_ id: ExternalIDs) -> Bool {
            var isNew = false
            Claim.forEach(of: id) { claim in
                isNew = followedIDs[claim] == nil
                if isNew { followedIDs.append(claim) }
            }
            return isNew
        }
        let new = ExternalIDs(
            imdb: isNew(ExternalIDs(imdb: ids.imdb)) ? ids.imdb : nil,
            tmdb: isNew(ExternalIDs(tmdb: ids.tmdb)) ? ids.tmdb : nil,
            wikidata: isNew(ExternalIDs(wikidata: ids.wikidata)) ? ids.wikidata : nil)
        return new.isEmpty ? [] : try editor.connection.movies(claiming: new)
    }

    /// Leaves the listings that remain in `drafts`, in order of precedence.
    private mutating func applyEdits() {
        var places = SmallIndex(stored.map(\.reference))
        drafts.reserveCapacity(stored.count + edits.count)
        for index in stored.indices { drafts.append(Draft(listing: stored[index], origin: index)) }
        for edit in edits {
            if places[edit.reference] == nil, case .set = edit.action {
                let listing = Listing(
                    reference: edit.reference, facts: Facts(), movie: nil, age: editor.history.nextMovie)
                places.append(edit.reference)
                drafts.append(Draft(listing: listing, origin: nil))
            }
            guard let index = places[edit.reference] else { continue }
            apply(edit.action, to: &drafts[index])
        }
        drafts.removeAll(where: \.isRemoved)
        drafts.sort { [feeds = editor.feeds] in feeds.precedes($0.listing.reference, $1.listing.reference) }
    }

    private func apply(_ action: Edit.Action, to draft: inout Draft) {
        let before = draft.listing
        switch action {
        case .set(let encoded):
            draft.listing.facts = Facts(encoded: encoded)
            draft.hasNewFacts = true
            noteForMatching(before)
            noteForMatching(draft.listing)
            let facts = draft.listing.facts
            // Without a title and a year to be looked at under, it would never be untied.
            guard before.movie != nil, before.facts.ids.isEmpty else { return }
            let canSeek =
                editor.seeksMatch(facts, feed: before.reference.feed)
                && editor.soughtTitles.place(of: facts.title, in: facts) != nil
            if !canSeek { untie(&draft.listing) }
        case .setScores(let scores):
            draft.listing.facts.scores = scores
            draft.hasNewFacts = true
        case .remove:
            draft.isRemoved = true
            noteForMatching(before)
            editor.listingTables.delete(before.reference)
            editor.listingTables.noteConflict(nil, of: before.reference, about: .ids)
            if before.facts.ids.isEmpty { untie(&draft.listing) }
            if let movie = before.movie, before.shared != nil {
                editor.listingTables.deleteMember(before.reference, of: movie)
            }
        case .tie(let target, _):
            draft.listing.follows = target
        case .reviewMatch where before.facts.ids.isEmpty:
            noteForMatching(before)
            if !editor.seeksMatch(before.facts, feed: before.reference.feed) { untie(&draft.listing) }
        case .reviewMatch, .review:
            break
        }
    }

    private func untie(_ listing: inout Listing) {
        listing.follows = nil
        editor.listingTables.noteConflict(nil, of: listing.reference, about: .match)
    }

    private func noteForMatching(_ listing: Listing) {
        editor.soughtTitles.note(
            listing.facts, isSeeking: editor.seeksMatch(listing.facts, feed: listing.reference.feed))
    }

    /// A tie to a listing that has gone is undone first.
    private mutating func identify() -> Identity {
        let places = SmallIndex(drafts.map(\.listing.reference))
        var claims: [Identity.Claim] = []
        for index in drafts.indices {
            let target = drafts[index].listing.follows.flatMap { places[$0] }
            if target == nil { drafts[index].listing.follows = nil }
            claims.append(Identity.Claim(ids: drafts[index].listing.facts.ids, follows: target))
        }
        return Identity(claims)
    }

    /// For each group, the place in `movies` of the one whose id it keeps, if any.
    ///
    /// The side with the IMDb id has the first claim, and then the older one.
    private func inheritedIDs(of groups: [[Int]]) -> [Int?] {
        let anchors = groups.map { $0.lazy.compactMap { drafts[$0].listing.facts.ids.imdb }.first }
        let storedAnchors = SmallIndex(movies.map(\.row.facts.ids.imdb))
        var kept = anchors.map { $0 == nil ? nil : storedAnchors[$0] }
        guard kept.contains(nil) else { return kept }
        var taken = Set(kept.compactMap(\.self))
        let order = groups.indices.map { index in
            (anchors[index] == nil ? 1 : 0, groups[index].map { drafts[$0].listing.age }.min() ?? 0, index)
        }
        for (_, _, index) in order.sorted(by: <) where kept[index] == nil {
            let former = groups[index].compactMap { drafts[$0].listing.movie.flatMap { moviePlaces[$0] } }
            kept[index] = former.filter { !taken.contains($0) }.min { movies[$0].id < movies[$1].id }
            if let place = kept[index] { taken.insert(place) }
        }
        return kept
    }

    /// Returns the movie's id.
    private func save(_ group: [Int], as kept: Int?) throws -> Int {
        let merge = group.count > 1 ? merge(group) : nil
        let first = drafts[group[0]].listing
        let row =
            merge.map { MovieRow(facts: $0.facts, losingTitles: $0.losingTitles(in: editor.arena)) }
            ?? MovieRow(facts: first.facts, owner: (first.reference.feed, first.reference.key))
        let movie: Int
        if let old = kept.map({ movies[$0] }) {
            movie = old.id
            let oldFeeds = distinct(stored[old.listings].map(\.reference.feed))
            let newFeeds = distinct(group.map { drafts[$0].listing.reference.feed })
            try editor.replace(movie, old.row, with: row, feedsChanged: oldFeeds != newFeeds)
        } else {
            movie = try editor.add(row)
            try editor.flushAdditions()
        }
        for (position, index) in group.enumerated() {
            save(drafts[index], in: movie, row: row, deciding: merge?.scores(decidedBy: position))
        }
        return movie
    }

    private func merge(_ group: [Int]) -> Merge {
        Merge(
            group.map { drafts[$0].listing.facts }, priority: { editor.feeds.priority(of: drafts[group[$0]].listing) },
            arena: editor.arena)
    }

    /// `scores` is nil for a movie's only listing, which needs no row in `member`.
    private func save(_ draft: Draft, in movie: Int, row: MovieRow, deciding scores: SharedValues?) {
        let tables = editor.listingTables
        let listing = draft.listing
        let hasMoved = listing.movie != movie
        if draft.hasNewFacts {
            tables.put(listing, in: movie)
        } else if hasMoved {
            tables.move(listing.reference, to: movie)
        }
        // How many movies have a title decides its matches.
        if hasMoved, !listing.facts.ids.isEmpty { noteForMatching(listing) }
        if let former = listing.movie, listing.shared != nil, hasMoved || scores == nil {
            tables.deleteMember(listing.reference, of: former)
        }
        guard let scores else { return }
        var rest = listing.facts
        let shared = rest.removeValues(sharedWith: row.facts, scores: scores)
        let hasSameTie = draft.origin.map { stored[$0].follows == listing.follows } ?? false
        let isAsStored = !draft.hasNewFacts && !hasMoved && shared == listing.shared && hasSameTie
        if !isAsStored { tables.putMember(listing, of: movie, shared: shared, rest: rest) }
    }

    private func distinct(_ feeds: [Int]) -> [Int] {
        feeds.sorted().reduce(into: []) { if $0.last != $1 { $0.append($1) } }
    }
}
