import Encodings
import MovieModel

/// Compares one run's batches with a feed's stored listings.
///
/// Batches arrive in order of key, so one forward scan finds what is new, what has changed and what is absent.
/// The absent keys go into `temp.absent`.
final class ListingScan {
    enum Difference {
        case added
        case content
        case scores(movie: Int, changesTier: Bool)
    }

    private let connection: Connection
    private let feed: Int
    private let listings: Statement
    private let scores: Statement
    /// The movie of the row on which `scores` stands.
    private var scoredMovie: Int?
    private var lastKey: String = ""

    init(feed: Int, connection: Connection) throws {
        self.feed = feed
        self.connection = connection
        listings = try connection.statement(
            "SELECT key, hash, movie FROM listing WHERE feed = ? AND key > ? ORDER BY key")
        scores = try connection.statement(
            "SELECT movie, rating, votes, popularity FROM score WHERE movie >= ? ORDER BY movie")
    }

    func differences(in batch: ListingBatch) throws -> [(index: Int, difference: Difference)] {
        defer {
            listings.reset()
            scores.reset()
            scoredMovie = nil
        }
        var storedKey = try firstKey(after: lastKey)
        var stretches = batch.stretches[...]
        var differences: [(index: Int, difference: Difference)] = []
        if storedKey == nil { differences.reserveCapacity(batch.entries.count) }
        for (index, entry) in batch.entries.enumerated() {
            if stretches.first?.place == index { storedKey = try firstKey(after: stretches.removeFirst().lastKey) }
            var order = storedKey?.compare(entry.key) ?? 1
            while order < 0 {
                try connection.run("INSERT OR IGNORE INTO temp.absent VALUES (?, ?)", feed, storedKey)
                storedKey = try nextKey()
                order = storedKey?.compare(entry.key) ?? 1
            }
            if entry.encoded != nil, let difference = order == 0 ? try difference(in: entry) : .added {
                differences.append((index, difference))
            }
            if order == 0 { storedKey = try nextKey() }
        }
        lastKey = stretches.last?.lastKey ?? batch.entries.last?.key.string ?? lastKey
        return differences
    }

    /// After the last batch: the listings beyond it are absent too.
    func finish() throws {
        try connection.run(
            "INSERT OR IGNORE INTO temp.absent SELECT feed, key FROM listing WHERE feed = ? AND key > ?", feed, lastKey)
    }

    private func firstKey(after key: String) throws -> Bytes? {
        listings.reset()
        feed.bind(to: listings, at: 1)
        key.bind(to: listings, at: 2)
        return try nextKey()
    }

    private func nextKey() throws -> Bytes? { try listings.step() ? listings.bytes(0) : nil }

    /// Against the row on which `listings` stands.
    private func difference(in entry: ListingBatch.Entry) throws -> Difference? {
        guard let hash = listings.integer(1) else {
            let query = "SELECT facts = ? FROM shared_listing WHERE feed = ? AND key = ?"
            return try connection.integer(query, Value.blob(entry.encoded ?? .empty), feed, entry.key) == 1
                ? nil : .content
        }
        guard hash == entry.hash else { return .content }
        guard entry.hasScores else { return nil }
        let movie = listings[2]
        let old = try storedScores(of: movie)
        let new = entry.scores
        guard old != new else { return nil }
        let changesTier = SearchDocument.tier(scores: old, kind: nil) != SearchDocument.tier(scores: new, kind: nil)
        return .scores(movie: movie, changesTier: changesTier)
    }

    /// A first import numbers its movies in order of key, so the next row is nearly always the one, with no seek.
    private func storedScores(of movie: Int) throws -> Scores {
        func step() throws { scoredMovie = try scores.step() ? scores[0] : nil }
        if scoredMovie != nil { try step() }
        if scoredMovie != movie {
            scores.reset()
            scores.bind(.integer(movie), at: 1)
            try step()
        }
        guard scoredMovie == movie else { return Scores() }
        return Scores(rating: scores.real(1), votes: scores.integer(2), popularity: scores.real(3))
    }
}
