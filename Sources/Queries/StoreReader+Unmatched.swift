import Catalogue
import Encodings
import MovieModel
import SQLite
import SyncAPI

/// The listings whose match a person may want to decide.
extension StoreReader {
    /// Those that sought a movie and joined none, in order of key.
    package func unmatched(feed name: String, after key: String, limit: Int) throws -> [Unmatched] {
        try snapshot {
            let feed = try id(ofFeed: name)
            let query =
                "SELECT key, message FROM conflict WHERE feed = ? AND key > ? AND \(ConflictKind.isUnmatched) ORDER BY key LIMIT ?"
            let conflicts: [(String, String)] = try connection.all(query, feed, key, limit) {
                ($0.string(0) ?? "", $0.string(1) ?? "")
            }
            return try conflicts.map { key, reason in
                let search = CandidateSearch(connection, arena: Arena(), takesMoviesWhole: true)
                let listing = try key.withBytes { try search.listing(Listing.Reference(feed: feed, key: $0)) }
                let facts = listing?.facts ?? Facts()
                let others = try search.judge(facts, ids: facts.ids, by: .best) { $0.movie != listing?.movie }.movies
                defer { extendLifetime(search) }
                return try row(feed: name, key: key, facts: facts, reason: reason, candidates: others)
            }
        }
    }

    /// Those among the next `limit` joins that rest on an inexact title or year. `next` is nil after the last join.
    package func doubtfulJoins(feed name: String, after key: String, limit: Int) throws
        -> (rows: [Unmatched], next: String?)
    {
        try snapshot {
            let feed = try id(ofFeed: name)
            let query = """
                SELECT l.key FROM listing l CROSS JOIN member m ON m.movie = l.movie AND m.feed = l.feed AND m.key = l.key
                WHERE l.feed = ?1 AND l.key > ?2 AND m.follows_feed IS NOT NULL
                    AND NOT EXISTS (SELECT 1 FROM conflict WHERE feed = ?1 AND key = l.key AND \(ConflictKind.isUnmatched))
                ORDER BY l.key LIMIT ?3
                """
            let keys: [String] = try connection.all(query, feed, key, limit) { $0.string(0) ?? "" }
            let decided: [Int] = try connection.all(
                """
                SELECT l.movie FROM feed f, json_each(f.links) link CROSS JOIN listing l ON l.feed = f.id AND l.key = link.key
                WHERE f.id = ?
                """, feed
            ) { $0[0] }
            let linkedMovies = Set(decided)
            let rows = try keys.compactMap { key -> Unmatched? in
                let search = CandidateSearch(connection, arena: Arena(), takesMoviesWhole: false)
                defer { extendLifetime(search) }
                guard let listing = try key.withBytes({ try search.listing(Listing.Reference(feed: feed, key: $0)) }),
                    listing.movie.map(linkedMovies.contains) == false,
                    let (reason, movies) = try doubt(about: listing, search: search)
                else { return nil }
                return try row(feed: name, key: key, facts: listing.facts, reason: reason, candidates: movies)
            }
            return (rows, keys.count < limit ? nil : keys.last)
        }
    }

    /// The movies start with the one that it has joined.
    private func doubt(about listing: Listing, search: CandidateSearch) throws -> (reason: String, movies: [Int])? {
        // Listings that have joined by their titles would only vouch for each other.
        let outcome = try search.judge(listing.facts, ids: listing.facts.ids, by: .best) { group in
            group.listings.contains { $0.follows == nil }
        }
        guard let joined = listing.movie, outcome.movies.contains(joined) else { return nil }
        let movies = ([joined] + outcome.movies).distinct()
        if outcome.verdict.isInexact {
            return ("it has joined the first of these, which has another title, year or kind", movies)
        }
        guard listing.facts.year == nil, movies.count > 1 else { return nil }
        return ("it has no year, and has joined the first of these", movies)
    }

    private func row(feed: String, key: String, facts: Facts, reason: String, candidates: [Int]) throws -> Unmatched {
        var row = Unmatched()
        row.feed = feed
        row.key = key
        row.reason = reason
        row.title = facts.title?.string
        row.year = facts.year
        row.candidates = try movies(candidates.prefix(Self.mostCandidates), budget: .max)
        return row
    }
}
