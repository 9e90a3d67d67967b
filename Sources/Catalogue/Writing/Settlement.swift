import Encodings
import SQLite

/// What `settle()` has left to do.
package enum OwedWork: Sendable {
    case indexing
    /// Merging by new priorities, or matching. The fraction is how far it has come.
    case merging(fraction: Double)
}

/// Why a feed's listings have to be looked at again. The numbers are those of `feed.owes`.
enum OwedReview: Int {
    case none
    /// Its priority has changed, which concerns its merged movies.
    case merging
    /// Its `match` or its links have changed, which concerns its listings without an IMDb id.
    case matching
    /// Its `adds-movies` has changed, which concerns all its listings.
    case regrouping
    /// Its owner has changed, or what it says of all its films. That is news of each of its movies.
    case reassigning

    var action: Edit.Action {
        switch self {
        case .none, .merging: .review
        case .matching, .regrouping: .reviewMatch
        case .reassigning: .reassign
        }
    }
}

/// The work that follows a change of priorities, of `match` or of titles, done a transaction at a time.
///
/// What is owed is in the store until it is done, so after a crash it goes on.
final class Settlement {
    private static var stepSize: Int { 25_000 }
    /// One more than the highest `TitleAndYear`.
    private static var placeLimit: Double { Double(1 << 42) }

    private let editor: CatalogueEditor
    /// How far the review of a feed has come.
    private var review: (feed: Int, lastKey: String, fraction: Double)?
    private var lastMatched: Int = -1
    /// The passes over the owed titles that have ended.
    private var endedRounds: Int = 0
    /// The feeds whose import is under way, and sees to its own merges.
    var importing: Set<BulkOwner> = []
    private var connection: Connection { editor.connection }

    init(editor: CatalogueEditor) { self.editor = editor }

    /// A round counts once its ties are made.
    var rounds: Int { get throws { try endedRounds - (owedMerge?.owner == .matching ? 1 : 0) } }

    var owedWork: OwedWork? {
        get throws {
            if try owedMerge != nil { return .merging(fraction: 1) }
            if try owedReview != nil { return .merging(fraction: review?.fraction ?? 0) }
            let isMatchingOwed = try lastMatched >= 0 || !editor.soughtTitles.owed(after: -1, limit: 1).isEmpty
            return isMatchingOwed ? .merging(fraction: max(0, Double(lastMatched)) / Self.placeLimit) : nil
        }
    }

    func owe(_ owed: OwedReview, feed name: String) throws {
        try connection.run("UPDATE feed SET owes = max(owes, ?) WHERE name = ?", owed.rawValue, name)
        review = nil
        // The ties that wait were found under the old rules, so they have to be made before the review.
        lastMatched = -1
    }

    func step(limit: Int) throws {
        let limit = min(limit, Self.stepSize)
        do {
            try editor.transaction {
                if let merge = try owedMerge {
                    try merge.step(limit: limit)
                } else if let owed = try owedReview {
                    try reviewMore(of: owed)
                } else {
                    try matchMore(limit: limit)
                }
            }
        } catch {
            review = nil
            throw error
        }
    }

    /// What an import has left that was cut off, and the ties of a round of matching once that has ended.
    private var owedMerge: BulkMerge? {
        get throws {
            let busy = importing.union(lastMatched < 0 ? [] : [.matching])
            let owner = try BulkMerge.owners(in: connection, except: busy).first
            return owner.map { BulkMerge(owner: $0, editor: editor) }
        }
    }

    var owesReview: Bool { get throws { try owedReview != nil } }

    private typealias Review = (feed: Int, reason: OwedReview, listings: Int)

    private var owedReview: Review? {
        get throws {
            try connection.one(
                "SELECT id, owes, listings FROM feed WHERE owes AND id NOT IN (SELECT owner FROM postponed) ORDER BY id LIMIT 1"
            ) {
                ($0[0], OwedReview(rawValue: $0[1]) ?? .regrouping, $0[2])
            }
        }
    }

    private func reviewMore(of owed: Review) throws {
        var place = review.flatMap { $0.feed == owed.feed ? $0 : nil } ?? (feed: owed.feed, lastKey: "", fraction: 0)
        let keys = Arena()
        var edits: [Edit] = []
        var seen = 0
        let query = """
            SELECT l.key, l.movie, m.feed IS NULL OR m.id IN (SELECT movie FROM lingering), m.imdb_id IS NULL
            FROM listing l LEFT JOIN movie m ON m.id = l.movie
            WHERE l.feed = ? AND l.key > ? ORDER BY l.key LIMIT ?
            """
        try connection.statement(query).forEachRow([owed.feed, place.lastKey, Self.stepSize]) { row in
            let key = row.bytes(0) ?? .empty
            let isMerged = row[2] == 1
            let mayLackIDs = isMerged || row[3] == 1
            seen += 1
            if seen == Self.stepSize { place.lastKey = key.string }
            let concernsAll = owed.reason == .regrouping || owed.reason == .reassigning
            guard concernsAll || (owed.reason == .matching ? mayLackIDs : isMerged) else { return }
            let reference = Listing.Reference(feed: owed.feed, key: keys.copy(key))
            edits.append(Edit(reference: reference, movie: row[1], action: owed.reason.action))
        }
        try editor.apply(edits)
        extendLifetime(keys)
        place.fraction += Double(seen) / Double(max(1, owed.listings))
        review = seen == Self.stepSize ? place : nil
        if review == nil { try connection.run("UPDATE feed SET owes = 0 WHERE id = ?", owed.feed) }
    }

    private var isMuchOwed: Bool {
        get throws {
            try connection.hasAny("totals WHERE (SELECT count(*) FROM sought WHERE is_owed) > max(10000, movies / 20)")
        }
    }

    private func matchMore(limit: Int) throws {
        let places = try editor.soughtTitles.owed(after: lastMatched, limit: limit)
        let hasMore = places.count == limit
        if hasMore, lastMatched < 0, try isMuchOwed { try editor.titleSearch.optimize() }
        try TitleMatcher.settle(places, with: editor, in: hasMore || lastMatched >= 0 ? .matching : nil)
        lastMatched = hasMore ? places.last?.number ?? -1 : -1
        if !hasMore { endedRounds += 1 }
    }
}
