import Encodings
import MovieModel
import SQLite

/// The quick way for a new listing that joins one movie and takes nothing from the listings that are there.
///
/// It merges the listing with the movie as a whole, so it loads and rewrites none of the others.
struct Joining {
    private let edit: Edit
    private let listing: Listing
    private let movie: Int
    private let old: MovieRow
    private let editor: CatalogueEditor

    private var connection: Connection { editor.connection }

    /// Nil unless the edit's `claimants` are just one movie, which has an IMDb id and is not `isTouched`.
    init?(_ edit: Edit, claimants movies: [Int], editor: CatalogueEditor, isTouched: (Claim) -> Bool) throws {
        guard let movie = movies.first, movies.allSatisfy({ $0 == movie }), case .set(let encoded) = edit.action,
            !editor.feeds.ownership(of: edit.reference.feed).isWritten
        else { return nil }
        let facts = Facts(encoded: encoded)
        var isStale = false
        Claim.forEach(of: facts.ids) { isStale = isStale || isTouched($0) }
        guard !isStale, !isTouched(Claim(movie: movie)),
            try !editor.hasSleepers || editor.sleepers.claiming(facts.ids).isEmpty
        else { return nil }
        old = try editor.load(movie)
        guard old.facts.ids.imdb != nil, !Identity.mayConflict([old.facts.ids, facts.ids]) else { return nil }
        listing = Listing(reference: edit.reference, facts: facts, movie: nil, age: editor.history.nextMovie)
        self.edit = edit
        self.movie = movie
        self.editor = editor
    }

    /// Logs the writes and tells `touch` what they are about. Returns false, having done nothing, if it is not so simple.
    func save(touching touch: (Claim) -> Void) throws -> Bool {
        var own = listing.facts
        own.entries = nil
        let merge = Merge([old.facts, own], priority: { -$0 }, arena: editor.arena)
        let row = MovieRow(
            facts: merge.facts, losingTitles: merge.losingTitles(besides: old.losingTitles, in: editor.arena),
            losingCredits: old.losingCredits)
        let shared = own.removeValues(sharedWith: row.facts, scores: merge.scores(decidedBy: 1))
        let addsNothing =
            own.present.isEmpty && own.scores.isEmpty && row.facts.differences(from: old.facts).isEmpty
            && row.facts.scores == old.facts.scores
        let titles = editor.soughtTitles
        guard addsNothing || !titles.isAnySought, !editor.feeds.seeksMatch(listing.facts, as: listing.reference),
            row.facts.keeps(old.facts), try loses(own), try hasPlainIDs()
        else { return false }
        // This comes last of all that can refuse, since it writes.
        if let entries = listing.entries {
            guard try editor.entries.insert(entries, into: movie, connection: connection, feeds: editor.feeds) else {
                return false
            }
        }

        // It may be the first listing to have its title and its year together.
        titles.noteCandidate(listing.facts, years: [listing.facts.year])
        Claim.forEach(of: listing.facts.ids, touch)
        touch(Claim(movie: movie))
        try editor.replace(movie, old, with: row, feedsChanged: listing.entries != nil || isNewFeed(), entries: nil)
        editor.packer.mark(movie, for: listing.reference.feed, true)
        if edit.listedIn != movie { editor.listingTables.put(listing, in: movie) }
        editor.listingTables.putMember(listing, of: movie, shared: shared, rest: own)
        if let (feed, key) = old.owner {
            let first = Listing(
                reference: Listing.Reference(feed: feed, key: key), facts: old.facts, movie: movie, age: movie)
            var rest = old.facts
            let shared = rest.removeValues(sharedWith: row.facts, scores: merge.scores(decidedBy: 0))
            editor.listingTables.putMember(first, of: movie, shared: shared, rest: rest)
        }
        return true
    }

    /// Whether each value in which the listing differs from the movie is given by one that goes before it.
    private func loses(_ rest: Facts) throws -> Bool {
        // These are merged piece by piece.
        guard rest.present.isDisjoint(with: FieldSet(.credits, .extra)), !listing.facts.hasEpisode,
            rest.scores.rating == nil || rest.scores.votes ?? 0 <= old.facts.scores.votes ?? 0
        else { return false }
        var contested = SharedValues(rest.present).union(rest.scores.present)
        // A rating and its votes come from one listing.
        if !contested.isDisjoint(with: [.rating, .votes]) {
            contested.subtract([.rating, .votes])
            contested.insert(old.facts.scores.rating == nil ? .votes : .rating)
        }
        guard !contested.isEmpty else { return true }
        if let (feed, key) = old.owner { return precedes(feed: feed, key: key) }
        let members = try connection.statement("SELECT feed, key, shared FROM member WHERE movie = ?")
        defer { members.reset() }
        members.bind(.integer(movie), at: 1)
        while !contested.isEmpty, try members.step() {
            if precedes(feed: members[0], key: members.bytes(1) ?? .empty) {
                contested.subtract(SharedValues(rawValue: members[2]))
            }
        }
        return contested.isEmpty
    }

    /// An id other than IMDb's could settle a conflict, or undo a tie, of a listing that has it.
    private func hasPlainIDs() throws -> Bool {
        guard listing.facts.ids.tmdb != nil || listing.facts.ids.wikidata != nil, old.owner == nil else { return true }
        let query = """
            SELECT 1 FROM member WHERE movie = ?
                AND (tmdb_id IS NOT NULL OR wikidata_id IS NOT NULL OR follows_feed IS NOT NULL AND shared & ?)
            """
        return try connection.integer(query, movie, SharedValues(FieldSet(.tmdbID, .wikidataID)).rawValue) == nil
    }

    private func isNewFeed() throws -> Bool {
        let feed = listing.reference.feed
        if let owner = old.owner { return owner.feed != feed }
        return try connection.integer("SELECT 1 FROM member WHERE movie = ? AND feed = ? LIMIT 1", movie, feed) == nil
    }

    private func precedes(feed: Int, key: Bytes) -> Bool {
        editor.feeds.precedes(Listing.Reference(feed: feed, key: key), listing.reference)
    }
}

extension Facts {
    /// Whether a merge has only filled gaps. A first rating brings its own votes, in place of another listing's.
    fileprivate func keeps(_ old: Facts) -> Bool {
        differences(from: old).isDisjoint(with: old.present)
            && (old.scores.votes == nil || old.scores.rating != nil || scores.rating == nil)
    }
}
