/// What `settle()` has left to do.
package enum OwedWork: Sendable {
    case indexing
    /// Merging by new priorities, or matching. The fraction is how far it has come, where that is known.
    case merging(fraction: Double?)
}

/// The values of `totals.needs_matching`. An edit during a round makes it `owed` again, which asks for another.
enum MatchingState: Int {
    case done, owed, underWay
}

/// The work that follows a change of priorities, of `match` or of titles, done a transaction at a time.
///
/// What is owed is recorded in the store and cleared only at the end, so a crash starts it over.
final class Settlement {
    private static var stepSize: Int { 2000 }

    private let editor: CatalogueEditor
    private var lastMerged: Int = 0
    private var lastMatched: (feed: Int, key: String) = (-1, "")
    /// The rounds of matching that have ended.
    private(set) var rounds: Int = 0
    private var connection: Connection { editor.connection }

    init(editor: CatalogueEditor) { self.editor = editor }

    var owedWork: OwedWork? {
        get throws {
            let query = "SELECT needs_merging, last_movie FROM totals WHERE needs_merging OR needs_matching"
            return try connection.one(query) { row in
                .merging(fraction: row[0] == 1 ? Double(lastMerged) / Double(max(1, row[1])) : nil)
            }
        }
    }

    /// Priorities have changed, so merging starts from the first movie.
    func oweMerging() throws {
        try connection.run("UPDATE totals SET needs_merging = 1")
        lastMerged = 0
    }

    func step() throws {
        do {
            try editor.transaction {
                if try connection.integer("SELECT needs_merging FROM totals") == 1 {
                    try mergeMore()
                } else {
                    try matchMore()
                }
            }
        } catch {
            lastMerged = 0
            lastMatched = (-1, "")
            throw error
        }
    }

    private func mergeMore() throws {
        let movies = try connection.integers(
            "SELECT DISTINCT movie FROM shared_listing WHERE movie > ? ORDER BY movie LIMIT ?", lastMerged,
            Self.stepSize)
        for movie in movies {
            var regrouping = try Regrouping(around: [movie], editor: editor)
            try regrouping.save()
        }
        lastMerged = movies.last ?? 0
        if movies.isEmpty { try connection.run("UPDATE totals SET needs_merging = 0") }
    }

    private func matchMore() throws {
        if lastMatched.feed < 0 { try editor.setMatching(.underWay) }
        let references = try connection.all(
            """
            SELECT l.feed, l.key FROM listing l CROSS JOIN movie m ON m.id = l.movie
            WHERE l.feed IN (SELECT id FROM feed WHERE id >= ?1 AND (matches OR has_matched))
                AND l.key > iif(l.feed = ?1, ?2, '') AND (m.imdb_id IS NULL OR m.feed IS NULL)
            ORDER BY l.feed, l.key LIMIT ?3
            """, lastMatched.feed, lastMatched.key, Self.stepSize
        ) { Listing.Reference(feed: $0[0], key: $0.bytes(1) ?? .empty) }
        let matcher = TitleMatcher(editor: editor)
        for reference in references where try matcher.match(reference) { editor.needsMatching = true }
        lastMatched = references.last.map { ($0.feed, $0.text) } ?? (-1, "")
        guard references.isEmpty else { return }
        let state = try connection.integer("SELECT needs_matching FROM totals").flatMap(MatchingState.init)
        if state == .underWay { try editor.setMatching(.done) }
        rounds += 1
    }
}
