import Encodings
import MovieModel
import SQLite

/// Writes what the store keeps of listings: where each one is, what it says beyond its movie, and its conflicts.
final class ListingTables {
    /// For the listings of new movies, which come in order of key.
    let inserter: RowInserter
    private let putListing: WriteLog.Write
    private let moveListing: WriteLog.Write
    private let moveListingIfThere: WriteLog.Write
    private let deleteListing: WriteLog.Write
    private let putMember: WriteLog.Write
    private let deleteMember: WriteLog.Write
    private let putConflict: WriteLog.Write
    private let deleteConflict: WriteLog.Write
    private let deleteMatchConflicts: WriteLog.Write
    private let putSleeper: WriteLog.Write
    private let deleteSleeper: WriteLog.Write
    private let buffer: ByteBuffer = ByteBuffer()

    init(_ connection: Connection, logs: WriteLogs) throws {
        inserter = try RowInserter(into: "listing", columns: ["feed", "key", "movie", "hash"], connection: connection)
        let listings = logs.newLog()
        putListing = try listings.prepare("INSERT OR REPLACE INTO listing VALUES (?, ?, ?, ?)")
        moveListing = try listings.prepare("UPDATE OR FAIL listing SET movie = ?3 WHERE feed = ?1 AND key = ?2")
        moveListingIfThere = try listings.prepare(
            "UPDATE OR FAIL listing SET movie = ?4 WHERE feed = ?1 AND key = ?2 AND movie = ?3")
        deleteListing = try listings.prepare("DELETE FROM listing WHERE feed = ? AND key = ?")
        let members = logs.newLog()
        putMember = try members.prepare(
            "INSERT OR IGNORE INTO member VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            orElse: """
                UPDATE OR FAIL member SET (age, shared, rating, votes, popularity, tmdb_id, wikidata_id, year,
                    follows_feed, follows_key, rest) = (?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
                WHERE movie = ?1 AND feed = ?2 AND key = ?3
                """)
        deleteMember = try members.prepare("DELETE FROM member WHERE movie = ? AND feed = ? AND key = ?")
        let conflicts = logs.newLog()
        putConflict = try conflicts.prepare(
            "INSERT OR REPLACE INTO conflict VALUES (?, ?, ?, ?)")
        deleteConflict = try conflicts.prepare("DELETE FROM conflict WHERE feed = ? AND key = ? AND is_match = ?")
        deleteMatchConflicts = try conflicts.prepare(
            "DELETE FROM conflict WHERE feed = ? AND key = ? AND \(ConflictKind.isUnmatched)")
        let sleepers = logs.newLog()
        putSleeper = try sleepers.prepare(
            "INSERT OR IGNORE INTO sleeper VALUES (?, ?, ?, ?, ?, ?, ?)",
            orElse: """
                UPDATE OR FAIL sleeper SET (imdb_id, tmdb_id, wikidata_id, place, facts) = (?3, ?4, ?5, ?6, ?7)
                WHERE feed = ?1 AND key = ?2
                """)
        deleteSleeper = try sleepers.prepare("DELETE FROM sleeper WHERE feed = ? AND key = ?")
    }

    /// For new listings that come in order of key. The key must last until the inserter is flushed.
    func append(_ reference: Listing.Reference, in movie: Int, hash: Int) throws {
        try inserter.insert(.integer(reference.feed), .text(reference.key), .integer(movie), .integer(hash))
    }

    /// For a listing that is new or has other facts.
    func put(_ listing: Listing, in movie: Int) {
        let reference = listing.reference
        buffer.removeAll()
        listing.facts.encode(to: buffer)
        let hash = ListingBatch.hash(of: buffer.bytes)
        putListing(row: reference.feed, key: reference.key, .integer(movie), .integer(hash))
    }

    func move(_ reference: Listing.Reference, to movie: Int) {
        moveListing(
            row: reference.feed, key: reference.key, .integer(movie))
    }

    /// It stays where it is if it has moved on meanwhile.
    func move(_ reference: Listing.Reference, from former: Int, to movie: Int) {
        moveListingIfThere(row: reference.feed, key: reference.key, .integer(former), .integer(movie))
    }

    func delete(_ reference: Listing.Reference) {
        deleteListing(row: reference.feed, key: reference.key)
    }

    /// `rest` is the listing's facts without those that it shares with its movie.
    func putMember(_ listing: Listing, of movie: Int, shared: SharedValues, rest: Facts) {
        let follows = listing.follows
        let scores = rest.scores
        buffer.removeAll()
        rest.encodeContent(to: buffer)
        rest.ids.wikidataText.withValue { wikidata in
            putMember(
                row: movie, .integer(listing.reference.feed), .text(listing.reference.key),
                .integer(listing.age), .integer(shared.rawValue), Value(scores.rating), Value(scores.votes),
                Value(scores.popularity), Value(rest.ids.tmdb), wikidata, Value(rest.year), Value(follows?.feed),
                Value(follows?.key), .blob(buffer.bytes))
        }
    }

    func deleteMember(_ reference: Listing.Reference, of movie: Int) {
        deleteMember(row: movie, .integer(reference.feed), .text(reference.key))
    }

    func putSleeper(_ listing: Listing, at place: TitleAndYear?) {
        let ids = listing.facts.ids
        buffer.removeAll()
        listing.facts.encode(to: buffer)
        putSleeper(
            row: listing.reference.feed, key: listing.reference.key, Value(ids.imdb?.number), Value(ids.tmdb),
            Value(ids.wikidata), Value(place?.number), .blob(buffer.bytes))
    }

    func deleteSleeper(_ reference: Listing.Reference) { deleteSleeper(row: reference.feed, key: reference.key) }

    /// Forgets why a listing has joined no movie.
    func clearMatchConflicts(of reference: Listing.Reference) {
        deleteMatchConflicts(row: reference.feed, key: reference.key)
    }

    /// Sets or clears what `problems` says of a listing's identity.
    func noteConflict(_ message: String?, of reference: Listing.Reference, about kind: ConflictKind) {
        guard let message else {
            return deleteConflict(
                row: reference.feed, key: reference.key, .integer(kind.rawValue))
        }
        message.withBytes {
            putConflict(
                row: reference.feed, key: reference.key, .integer(kind.rawValue), .text($0))
        }
    }
}
