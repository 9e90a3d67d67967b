import Encodings
import MovieModel
import SQLite

/// Reads the listings that belong to no movie, because their feeds add none. Their text lasts as long as the arena.
struct SleepingListings {
    let connection: Connection
    let arena: Arena

    func isAny() throws -> Bool { try connection.hasAny("sleeper") }

    func listing(_ reference: Listing.Reference) throws -> Listing? {
        try listings("SELECT feed, key, facts FROM sleeper WHERE feed = ? AND key = ?", reference.feed, reference.key)
            .first
    }

    /// One that has several of the ids comes once for each.
    func claiming(_ ids: ExternalIDs) throws -> [Listing] {
        var found: [Listing] = []
        if let id = ids.imdb {
            found += try listings("SELECT feed, key, facts FROM sleeper WHERE imdb_id = ?", id.number)
        }
        if let id = ids.tmdb { found += try listings("SELECT feed, key, facts FROM sleeper WHERE tmdb_id = ?", id) }
        if let id = ids.wikidata {
            found += try listings("SELECT feed, key, facts FROM sleeper WHERE wikidata_id = ?", id)
        }
        return found
    }

    func seeking(at place: TitleAndYear) throws -> [Listing] {
        try listings("SELECT feed, key, facts FROM sleeper WHERE place = ?", place.number)
    }

    private func listings(_ query: String, _ arguments: any Bindable...) throws -> [Listing] {
        try connection.all(query, arguments: arguments) { row in
            func text(_ column: Int32) -> Bytes { arena.copy(row.bytes(column) ?? .empty) }
            return Listing(
                reference: Listing.Reference(feed: row[0], key: text(1)), facts: Facts(encoded: text(2)),
                movie: Listing.noMovie, age: Int(Int32.max))
        }
    }
}
