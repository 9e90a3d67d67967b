import Encodings
import MovieModel

/// `match = title-year`: ties each listing without ids to the one movie that it can only be.
///
/// Candidates are judged by their own listings, never by merged values that a match could itself change.
struct TitleMatcher {
    /// The listings that have one title and year, and are all films or all something else.
    private struct Namesakes {
        var seekers: [Listing] = []
        var others: [Listing] = []
    }

    private struct Name: Hashable {
        let title: String
        let year: Int
        let isFilm: Bool
    }

    private let editor: CatalogueEditor
    private let words: TitleWords = TitleWords()
    /// Holds the keys in `edits`.
    private let keys: Arena = Arena()
    private var edits: [Edit] = []

    /// Looks afresh at the listings that seek these titles, which must be in ascending order.
    static func settle(_ places: [TitleAndYear], with editor: CatalogueEditor) throws {
        var matcher = TitleMatcher(editor: editor)
        var rest = places[...]
        while let first = rest.first {
            let sameTitle = rest.prefix { $0.titleHash == first.titleHash }
            try matcher.settle(sameTitle)
            rest = rest.dropFirst(sameTitle.count)
        }
        try EditBatch.apply(matcher.edits.sorted { ($0.movie ?? 0) < ($1.movie ?? 0) }, with: editor)
        extendLifetime(matcher.keys)
    }

    private init(editor: CatalogueEditor) { self.editor = editor }

    private mutating func settle(_ places: ArraySlice<TitleAndYear>) throws {
        defer { editor.arena.reset() }
        var soughtYears: [Int] = []
        for (name, namesakes) in try namesakes(at: places) where !namesakes.seekers.isEmpty {
            soughtYears.append(name.year)
            match(namesakes)
        }
        for place in places {
            try editor.soughtTitles.markSettled(place, isStillSought: soughtYears.contains(place.year))
        }
    }

    private mutating func match(_ namesakes: Namesakes) {
        let seekers = namesakes.seekers.sorted(by: comesFirst)
        let identified = namesakes.others.filter { !$0.facts.ids.isEmpty }
        let candidates = identified.isEmpty ? namesakes.others : identified
        // A candidate without ids is a movie of its own, whatever it may still be tied to.
        let movies = identified.isEmpty ? candidates.count : Set(candidates.map(\.movie)).count
        let seekersByFeed = Dictionary(grouping: seekers, by: \.reference.feed)
        // Lists that all lack ids still meet, as long as each has the film once.
        let leader = seekersByFeed.count == seekers.count ? seekers.first : nil

        for twins in seekersByFeed.values {
            var target = candidates.isEmpty ? leader : candidates.min(by: comesFirst)
            var doubt: String?
            if movies > 1 {
                doubt = "\(movies) movies have this title and year, so it joins none"
            } else if movies == 1, twins.count > 1, Set(twins.map(contentHash)).count > 1 {
                // A diary lists a film again for each viewing; rows that differ in more than their rating are two films.
                doubt = "this feed has different films of this title and year, so none is joined"
            }
            if doubt != nil || target?.reference == twins[0].reference { target = nil }
            for seeker in twins { tie(seeker, to: target, doubt: doubt) }
        }
    }

    private mutating func tie(_ seeker: Listing, to target: Listing?, doubt: String?) {
        func kept(_ reference: Listing.Reference) -> Listing.Reference {
            Listing.Reference(feed: reference.feed, key: keys.copy(reference.key))
        }
        editor.listingTables.noteConflict(doubt, of: seeker.reference, about: .match)
        guard target?.reference != seeker.follows else { return }
        let action = Edit.Action.tie(to: target.map { kept($0.reference) }, movie: target?.movie)
        edits.append(Edit(reference: kept(seeker.reference), movie: seeker.movie, action: action))
    }

    /// The places all have one title's hash. A seeker goes by its title alone, and others by their original title too.
    private func namesakes(at places: ArraySlice<TitleAndYear>) throws -> [Name: Namesakes] {
        let titleHash = places.first?.titleHash ?? 0
        let years = places.map(\.year)
        var groups: [Name: Namesakes] = [:]
        for movie in try movies(withTitle: titleHash, in: years) {
            for listing in try editor.listings(of: movie) {
                let facts = listing.facts
                guard let year = facts.year, years.contains(year), facts.kind != .tvEpisode else { continue }
                let isSeeker = editor.seeksMatch(facts, feed: listing.reference.feed)
                let title = squashed(facts.title, ifHashedAs: titleHash)
                let original = isSeeker ? nil : squashed(facts.originalTitle, ifHashedAs: titleHash)
                for case let title? in original == title ? [title] : [title, original] {
                    let name = Name(title: title, year: year, isFilm: (facts.kind ?? .movie).isFilm)
                    if isSeeker {
                        groups[name, default: Namesakes()].seekers.append(listing)
                    } else {
                        groups[name, default: Namesakes()].others.append(listing)
                    }
                }
            }
        }
        return groups
    }

    /// A listing's year is its movie's, or else is in its row of `member`.
    private func movies(withTitle hash: Int, in years: [Int]) throws -> [Int] {
        let query = """
            SELECT m.id, m.year, l.year
            FROM title_search CROSS JOIN movie m ON m.id = title_search.rowid & \(SearchDocument.movieMask)
            LEFT JOIN member l ON m.feed IS NULL AND l.movie = m.id AND l.year IS NOT NULL
            WHERE title_search MATCH ?
            """
        var movies: [Int] = []
        try editor.connection.statement(query).forEachRow(["\"\(SearchDocument.term(hash: hash))\""]) { row in
            if movies.last != row[0], years.contains(row[1]) || years.contains(row[2]) { movies.append(row[0]) }
        }
        return movies
    }

    private func squashed(_ title: Bytes?, ifHashedAs hash: Int) -> String? {
        guard let title else { return nil }
        words.split(title)
        return SearchDocument.hash(ofWholeTitle: words.squashed) == hash ? words.squashed.string : nil
    }

    /// By the feed's name and not its priority, so that a new priority changes no match.
    private func comesFirst(_ left: Listing, _ right: Listing) -> Bool {
        guard left.reference.feed != right.reference.feed else {
            return left.reference.key.compare(right.reference.key) < 0
        }
        return (editor.feeds[left.reference.feed]?.name ?? "") < (editor.feeds[right.reference.feed]?.name ?? "")
    }

    private func contentHash(_ listing: Listing) -> UInt64 {
        var facts = listing.facts
        facts.extra = nil
        let buffer = ByteBuffer()
        facts.encodeContent(to: buffer)
        return withExtendedLifetime(buffer) { buffer.bytes.stableHash }
    }
}
