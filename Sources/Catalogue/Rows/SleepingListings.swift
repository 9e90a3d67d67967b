import Encodings
import MovieModel
import SQLite

/// Reads the listings that belong to no movie, because their feeds add none. Their text lasts as long as the arena.
struct SleepingListings {
    let connection: Connection
    let arena: Arena

    func isAny() throws -> Bool { try connection.hasAny("sleeper") }

    func listing(_ reference: Listing.Reference) throws -> Listing? {
        try listings(where: "feed = ? AND key = ?", reference.feed, reference.key).first
    }

    /// One that has several of the ids comes once for each.
    func claiming(_ ids: ExternalIDs) throws -> [Listing] {
        let columns = [("imdb_id = ?", ids.imdb?.number), ("tmdb_id = ?", ids.tmdb), ("wikidata_id = ?", ids.wikidata)]
        return try columns.flatMap { condition, id in try id.map { try listings(where: condition, $0) } ?? [] }
    }

    func seeking(at place: TitleAndYear) throws -> [Listing] { try listings(where: "place = ?", place.number) }

    private func listings(where condition: String, _ arguments: any Bindable...) throws -> [Listing] {
        try connection.all("SELECT feed, key, facts FROM sleeper WHERE \(condition)", arguments: arguments) { row in
            func text(_ column: Int32) -> Bytes { arena.copy(row.bytes(column) ?? .empty) }
            return Listing(
                reference: Listing.Reference(feed: row[0], key: text(1)), facts: Facts(encoded: text(2)),
                movie: Listing.noMovie, age: Int(Int32.max))
        }
    }
}
