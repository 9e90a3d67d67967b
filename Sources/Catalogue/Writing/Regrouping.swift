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
        var hasNewOwner: Bool = false
        /// The movie that its row in `listing` names, if that has its new facts already.
        var listedIn: Int?
    }

    private let edits: [Edit]
    private let editor: CatalogueEditor
    private let owner: BulkOwner?
    private var reach: Reach
    private var drafts: [Draft] = []

    private var movies: [(id: Int, row: MovieRow, listings: Range<Int>)] { reach.movies }
    private var stored: [Listing] { reach.listings }

    init(_ edits: [Edit], editor: CatalogueEditor, owner: BulkOwner?) {
        self.owner = owner
        self.edits = edits
        self.editor = editor
        reach = Reach(editor: editor)
    }

    /// Loads all that the edits reach. It stops at anything for which `rival` has an answer, and returns that.
    mutating func gather(knowing claimants: [Int]?, unlessTouched rival: (Claim) -> Int32?) throws -> Int32? {
        try reach.gather(from: edits, knowing: claimants, unlessTouched: rival)
    }

    /// Logs the writes, and tells `touch` of everything that they are about.
    mutating func save(touching touch: (Claim) -> Void) throws {
        applyEdits()
        noteForMatching()
        drafts.removeAll(where: \.isRemoved)
        drafts.sort { [feeds = editor.feeds] in feeds.precedes($0.listing.reference, $1.listing.reference) }
        for draft in drafts where draft.hasNewFacts { Claim.forEach(of: draft.listing.facts.ids, touch) }
        for movie in movies { touch(Claim(movie: movie.id)) }
        for listing in stored where listing.isAsleep { touch(Claim(sleeper: listing.reference)) }

        let identity = identify()
        let isAwake = { [drafts, feeds = editor.feeds] (group: [Int]) in
            group.contains { feeds.addsMovies(drafts[$0].listing.reference.feed) }
        }
        for group in identity.movies where !isAwake(group) { for index in group { putToSleep(drafts[index]) } }
        try saveMovies(editor.feeds.canAnySleep ? identity.movies.filter(isAwake) : identity.movies, touching: touch)

        guard !identity.conflicts.isEmpty || Identity.mayConflict(stored.map(\.facts.ids)) else { return }
        for index in drafts.indices {
            editor.listingTables.noteConflict(
                identity.conflicts[index], of: drafts[index].listing.reference, about: .ids)
        }
    }

    private func saveMovies(_ groups: [[Int]], touching touch: (Claim) -> Void) throws {
        var heirs: [Int?] = movies.map { _ in nil }
        let keptMovies = inheritedIDs(of: groups)
        var goes = movies.map { _ in true }
        for case let kept? in keptMovies { goes[kept] = false }
        for (group, kept) in zip(groups, keptMovies) {
            let (movie, row, merge) = try saveMovie(group, as: kept)
            if kept == nil { touch(Claim(movie: movie)) }
            for (position, index) in group.enumerated() {
                let draft = drafts[index]
                let former = draft.listing.movie.flatMap { reach.moviePlaces[$0] }
                if let former, let owner, goes[former], mayLinger(movies[former].row, as: draft, for: movie) {
                    editor.letLinger(movies[former].id, movies[former].row, heir: movie, for: owner)
                    goes[former] = false
                } else {
                    saveRow(of: draft, in: movie, isAlone: merge == nil)
                }
                saveMember(draft, of: movie, row: row, deciding: merge?.scores(decidedBy: position))
                if let former { heirs[former] = heirs[former] ?? movie }
            }
        }
        for (index, movie) in movies.enumerated() where goes[index] {
            try editor.remove(movie.id, movie.row, mergedInto: heirs[index])
            for listing in stored[movie.listings] { editor.packer.mark(movie.id, for: listing.reference.feed, false) }
        }
    }

    /// Only as a plain copy of its one listing. No two movies may have one IMDb id.
    private func mayLinger(_ row: MovieRow, as draft: Draft, for heir: Int) -> Bool {
        row.owner != nil && row.facts.ids.imdb == nil && !draft.hasNewFacts
            && editor.history.mayBeKnown(heir)
    }

    private mutating func applyEdits() {
        var places = SmallIndex(stored.map(\.reference))
        var drafts: [Draft] = []
        defer { self.drafts = drafts }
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
            drafts[index].listedIn = edit.listedIn
            apply(edit.action, to: &drafts[index])
        }
    }

    private func apply(_ action: Edit.Action, to draft: inout Draft) {
        let before = draft.listing
        switch action {
        case .set(let encoded):
            draft.listing.facts = Facts(encoded: encoded)
            draft.hasNewFacts = true
            if before.movie != nil, mayHaveSought(before), !seeks(draft.listing) { untie(&draft.listing) }
        case .setScores(let scores):
            draft.listing.facts.scores = scores
            draft.hasNewFacts = true
        case .remove:
            draft.isRemoved = true
            editor.listingTables.delete(before.reference)
            editor.listingTables.noteConflict(nil, of: before.reference, about: .ids)
            if mayHaveSought(before) { untie(&draft.listing) }
            leave(before)
        case .tie(let target, _):
            draft.listing.follows = target
        case .reviewMatch, .reassign:
            if case .reassign = action { draft.hasNewOwner = true }
            if mayHaveSought(before), !seeks(before) { untie(&draft.listing) }
        case .review:
            break
        }
    }

    /// It goes by the ids alone, since the feed's rules may have changed since it was matched.
    private func mayHaveSought(_ listing: Listing) -> Bool { listing.facts.ids.imdb == nil }

    /// Without a title to be looked at under, a listing would never be untied.
    private func seeks(_ listing: Listing) -> Bool {
        editor.feeds.seeksMatch(listing.facts, as: listing.reference)
            && editor.soughtTitles.place(of: listing.facts) != nil
    }

    private func untie(_ listing: inout Listing) {
        listing.follows = nil
        editor.listingTables.clearMatchConflicts(of: listing.reference)
    }

    /// Marks the seekers whose match the edits can change.
    private func noteForMatching() {
        let titles = editor.soughtTitles
        var isAnyListingEdited = false
        for edit in edits {
            switch edit.action {
            case .set, .setScores, .remove, .reviewMatch, .reassign: isAnyListingEdited = true
            case .tie, .review: break
            }
        }
        guard isAnyListingEdited else {
            // Those that share a seeker's ids have no tie of their own, but share its outcome.
            let tied = SmallIndex(edits.map(\.reference))
            guard stored.contains(where: { !$0.facts.ids.isEmpty && tied[$0.reference] != nil }) else { return }
            for listing in stored where !listing.facts.ids.isEmpty && tied[listing.reference] == nil && seeks(listing) {
                titles.noteSeeker(listing.facts, as: listing.reference)
            }
            return
        }
        let edited = drafts.filter(\.hasNewFacts).map(\.listing)
        guard titles.isAnySought || (stored + edited).contains(where: seeks) else { return }
        // A film is judged by all its listings together, so a title of one counts with a year of another.
        let years = (stored + edited).map(\.facts.year).distinct()
        for listing in stored + edited { titles.note(listing.facts, as: listing.reference, years: years) }
        // One that has stopped seeking may have led others of its title.
        let reviewed = SmallIndex(edits.filter(\.action.reviewsMatch).map(\.reference))
        for listing in stored where reviewed[listing.reference] != nil && mayHaveSought(listing) {
            titles.noteSeeker(listing.facts, as: listing.reference)
            titles.noteCandidate(listing.facts, years: years)
        }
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
        let identity = Identity(claims)
        for index in identity.droppedTies {
            drafts[index].listing.follows = nil
            editor.soughtTitles.noteSeeker(drafts[index].listing.facts, as: drafts[index].listing.reference)
        }
        return identity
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
            let former = groups[index].compactMap { drafts[$0].listing.movie.flatMap { reach.moviePlaces[$0] } }
            kept[index] = former.filter { !taken.contains($0) }.min { movies[$0].id < movies[$1].id }
            if let place = kept[index] { taken.insert(place) }
        }
        return kept
    }

    private func saveMovie(_ group: [Int], as kept: Int?) throws -> (movie: Int, row: MovieRow, merge: Merge?) {
        let merge = group.count > 1 ? merge(group) : nil
        let first = drafts[group[0]].listing
        let row =
            merge.map {
                MovieRow(
                    facts: $0.facts, losingTitles: $0.losingTitles(in: editor.arena), losingCredits: $0.losingCredits)
            }
            ?? MovieRow(only: first.reference, facts: first.facts)
        let entries = group.compactMap { drafts[$0].listing.entries }
        let newFeeds = Set(group.lazy.map { drafts[$0].listing.reference.feed })
        let movie: Int
        if let old = kept.map({ movies[$0] }) {
            movie = old.id
            let oldFeeds = Set(stored[old.listings].lazy.map(\.reference.feed))

            let oldEntries = stored[old.listings].filter { $0.placeOfEntries != nil }
                .sorted { ($0.placeOfEntries ?? 0) < ($1.placeOfEntries ?? 0) }.compactMap(\.entries)
            let isSame = entries == oldEntries && !group.contains { drafts[$0].hasNewOwner }
            try editor.replace(
                movie, old.row, with: row, feedsChanged: oldFeeds != newFeeds,
                entries: isSame ? nil : entries)
            for feed in oldFeeds.symmetricDifference(newFeeds) {
                editor.packer.mark(movie, for: feed, newFeeds.contains(feed))
            }
        } else {
            movie = try editor.add(row, entries: entries)
            for feed in newFeeds { editor.packer.mark(movie, for: feed, true) }
            try editor.flushAdditions()
        }
        return (movie, row, merge)
    }

    private func merge(_ group: [Int]) -> Merge {
        Merge(
            group.map { drafts[$0].listing.facts },
            priority: { editor.feeds.priority(of: drafts[group[$0]].listing) },
            arena: editor.arena)
    }

    private func saveRow(of draft: Draft, in movie: Int, isAlone: Bool) {
        let listing = draft.listing
        // Its row may still name a movie that lingers, and this one may linger in its turn.
        let isLeftAlone = isAlone && listing.shared != nil
        if draft.hasNewFacts {
            if draft.listedIn != movie { editor.listingTables.put(listing, in: movie) }
        } else if listing.movie != movie || isLeftAlone {
            editor.listingTables.move(listing.reference, to: movie)
        }
    }

    /// `scores` is nil for a movie's only listing, which needs no row in `member`.
    private func saveMember(_ draft: Draft, of movie: Int, row: MovieRow, deciding scores: SharedValues?) {
        let tables = editor.listingTables
        let listing = draft.listing
        let hasMoved = listing.movie != movie
        if hasMoved || scores == nil { leave(listing) }
        guard let scores else { return }
        var rest = listing.facts
        rest.entries = nil
        let shared = rest.removeValues(sharedWith: row.facts, scores: scores)
        let hasSameTie = draft.origin.map { stored[$0].follows == listing.follows } ?? false
        let isAsStored = !draft.hasNewFacts && !hasMoved && shared == listing.shared && hasSameTie
        if !isAsStored { tables.putMember(listing, of: movie, shared: shared, rest: rest) }
    }

    private func putToSleep(_ draft: Draft) {
        let listing = draft.listing
        guard draft.hasNewFacts || !listing.isAsleep else { return }
        if !listing.isAsleep { leave(listing) }
        editor.putToSleep(
            listing, at: mayHaveSought(listing) ? editor.soughtTitles.place(of: listing.facts) : nil)
    }

    /// Deletes the row that holds a listing's own values, if it has one.
    private func leave(_ listing: Listing) {
        if listing.isAsleep {
            editor.listingTables.deleteSleeper(listing.reference)
        } else if let movie = listing.movie, listing.shared != nil {
            editor.listingTables.deleteMember(listing.reference, of: movie)
        }
    }
}
