import Encodings
import MovieModel

/// `match = title-year`: ties a listing without ids to the one movie that it can only be.
///
/// Candidates are judged by their own listings, never by merged values that a match could itself change.
struct TitleMatcher {
    private let editor: CatalogueEditor
    private let words: TitleWords = TitleWords()

    init(editor: CatalogueEditor) { self.editor = editor }

    /// Ties or unties one listing, and returns whether that changed anything.
    func match(_ reference: Listing.Reference) throws -> Bool {
        let query = "SELECT movie FROM listing WHERE feed = ? AND key = ?"
        guard let movie = try editor.connection.integer(query, reference.feed, reference.text),
            let listing = try editor.listings(of: movie).first(where: { $0.reference == reference })
        else { return false }
        let (target, doubt) = seeksMatch(listing) ? try target(of: listing) : (nil, nil)
        try editor.noteConflict(doubt, of: reference, isMatch: true)
        guard target?.reference != listing.follows else {
            try editor.endEdit()
            return false
        }
        var regrouping = try Regrouping(around: [movie, target?.movie].compactMap(\.self), editor: editor)
        regrouping.tie(reference, to: target?.reference)
        try regrouping.save()
        return true
    }

    private func seeksMatch(_ listing: Listing) -> Bool {
        listing.facts.ids.isEmpty && editor.feeds[listing.reference.feed]?.matches == true
    }

    private func target(of listing: Listing) throws -> (Listing?, doubt: String?) {
        guard let title = listing.facts.title.map(squashed), !title.isEmpty, let year = listing.facts.year else {
            return (nil, nil)
        }
        let namesakes = try namesakes(title: title, year: year, isFilm: listing.facts.kind?.isFilm ?? true)
        let seekers = namesakes.filter { seeksMatch($0) && $0.facts.title.map(squashed) == title }
        let others = namesakes.filter {
            !seeksMatch($0) && ($0.reference.feed != listing.reference.feed || !$0.facts.ids.isEmpty)
        }
        let identified = others.filter { !$0.facts.ids.isEmpty }
        let candidates = identified.isEmpty ? others : identified

        guard let first = candidates.first else {
            // Lists that all lack ids still meet, as long as each has the film once.
            let isUnambiguous = Set(seekers.map(\.reference.feed)).count == seekers.count
            return (seekers.first.flatMap { isUnambiguous && $0.reference != listing.reference ? $0 : nil }, nil)
        }
        let movies = Set(candidates.map(\.movie)).count
        guard movies == 1 else { return (nil, "\(movies) movies have this title and year, so it joins none") }
        // A diary lists a film again for each viewing; rows that differ in more than their rating are two films.
        let twins = seekers.filter { $0.reference.feed == listing.reference.feed }
        guard Set(twins.map(contentHash)).count <= 1 else {
            return (nil, "this feed has different films of this title and year, so none is joined")
        }
        return (first, nil)
    }

    /// Every listing with this title and year, by the name of its feed.
    private func namesakes(title: String, year: Int, isFilm: Bool) throws -> [Listing] {
        let movies = try editor.connection.integers(
            """
            SELECT m.id FROM title_search CROSS JOIN movie m ON m.id = title_search.rowid & \(SearchDocument.movieMask)
            WHERE title_search MATCH ? AND (m.year = ? OR m.feed IS NULL)
            """, "\"\(SearchDocument.term(wholeTitle: title))\"", year)
        func order(_ listing: Listing) -> (String, String) {
            (editor.feeds[listing.reference.feed]?.name ?? "", listing.reference.text)
        }
        return try movies.flatMap(editor.listings).filter { listing in
            let facts = listing.facts
            return facts.year == year && (facts.kind ?? .movie).isFilm == isFilm && facts.kind != .tvEpisode
                && [facts.title, facts.originalTitle].contains { $0.map(squashed) == title }
        }.sorted { order($0) < order($1) }
    }

    private func squashed(_ title: Bytes) -> String {
        words.split(title)
        return words.squashed.string
    }

    private func contentHash(_ listing: Listing) -> UInt64 {
        var facts = listing.facts
        facts.extra = nil
        let buffer = ByteBuffer()
        facts.encodeContent(to: buffer)
        return withExtendedLifetime(buffer) { buffer.bytes.stableHash }
    }
}
