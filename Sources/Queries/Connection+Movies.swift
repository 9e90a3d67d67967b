import Catalogue
import MovieModel
import SQLite

/// From a movie's rows to what users are shown.
extension Connection {
    package func movie(_ id: Int, row: MovieRow, for profile: String, in directory: FeedDirectory) throws -> Movie {
        let feeds = try feeds(of: id, row: row)
        return Movie(
            id: id, facts: row.facts, credits: try credits(of: row),
            feeds: feeds.compactMap { directory.names[$0] }.sorted(),
            opinion: try opinion(of: profile, on: id, row: row, listedBy: feeds, in: directory))
    }

    func opinion(of profile: String, on movie: Int, row: MovieRow, listedBy feeds: [Int], in directory: FeedDirectory)
        throws -> Opinion
    {
        var entries: [ListedEntry] = []
        if row.hasEntries {
            try forEachEntry(of: movie) { listing, entry in
                guard directory.ownership(of: listing.feed).profile == profile else { return }
                entries.append(ListedEntry(entry, feed: directory.names[listing.feed], profile: profile))
            }
        }
        return Opinion(entries: entries, lists: feeds.map(directory.ownership).filter { $0.profile == profile })
    }

    func credits(of row: MovieRow) throws -> [Credit] {
        try Credit.list(row.facts.credits) { person in
            try one("SELECT name FROM person WHERE id = ? ORDER BY feed LIMIT 1", person) { $0.string(0) ?? "" }
        }
    }
}
