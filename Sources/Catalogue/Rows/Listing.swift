import Encodings
import MovieModel
import SQLite

/// One feed's account of one movie, as the store has it. Its text lasts as long as the arena that it was read into.
package struct Listing {
    package struct Reference: Hashable {
        package let feed: Int
        /// Bytes, since strings that differ in their bytes can be equal to Swift and not to SQLite.
        package let key: Bytes

        package init(feed: Int, key: Bytes) {
            self.feed = feed
            self.key = key
        }

        package static func == (left: Reference, right: Reference) -> Bool {
            left.feed == right.feed && left.key.equals(right.key)
        }

        package func hash(into hasher: inout Hasher) { hasher.combine(key.stableHash(after: UInt64(feed))) }
    }

    package let reference: Reference
    package var facts: Facts
    /// Nil for a listing that is not stored yet, and `noMovie` for one that sleeps.
    package let movie: Int?
    /// Smaller for a listing that came earlier.
    let age: Int
    /// The listing to which `match` has tied this one.
    package var follows: Reference?
    /// What its row in `member` says that it shares; nil if it has none, being its movie's only listing.
    var shared: SharedValues?

    /// Where its entries stand among its movie's; nil if it has none there.
    var placeOfEntries: Int?

    /// Stands for the movie of a listing whose feed adds none, while no other feed lists its film.
    static var noMovie: Int { 0 }

    var isAsleep: Bool { movie == Self.noMovie }
    var entries: ListingEntries? { facts.entries.map { ListingEntries(listing: reference, encoded: $0) } }

    package static func find(_ reference: Reference, in connection: Connection, into arena: Arena) throws -> Listing? {
        guard let movie = try connection.movie(of: reference) else { return nil }
        if movie == noMovie { return try SleepingListings(connection: connection, arena: arena).listing(reference) }
        // The row of a postponed listing names a movie that does not have it yet, and that may even be gone.
        guard let row = try MovieRow.load(movie, from: connection, into: arena) else { return nil }
        if let heir = row.heir {
            return try all(of: heir, from: connection, into: arena).first { $0.reference == reference }
        }
        return try all(of: movie, row: row, from: connection, into: arena).first { $0.reference == reference }
    }

    package static func all(of movie: Int, from connection: Connection, into arena: Arena) throws -> [Listing] {
        try all(of: movie, row: MovieRow.require(movie, from: connection, into: arena), from: connection, into: arena)
    }

    /// A movie's listings, in no particular order.
    package static func all(of movie: Int, row: MovieRow, from connection: Connection, into arena: Arena) throws
        -> [Listing]
    {
        var listings = try withoutEntries(of: movie, row: row, from: connection, into: arena)
        guard row.hasEntries else { return listings }
        let places = SmallIndex(listings.map(\.reference))
        for (place, list) in try connection.entries(of: movie, into: arena).enumerated() {
            guard let index = places[list.listing] else { continue }
            listings[index].facts.entries = list.encoded
            listings[index].placeOfEntries = place
        }
        return listings
    }

    private static func withoutEntries(of movie: Int, row: MovieRow, from connection: Connection, into arena: Arena)
        throws -> [Listing]
    {
        if let (feed, key) = row.owner {
            return [Listing(reference: Reference(feed: feed, key: key), facts: row.facts, movie: movie, age: movie)]
        }
        let query = """
            SELECT feed, key, age, follows_feed, follows_key, shared, rest, rating, votes, popularity
            FROM member WHERE movie = ?
            """
        return try connection.all(query, movie) { member in
            func text(_ column: Int32) -> Bytes { arena.copy(member.bytes(column) ?? .empty) }
            let shared = SharedValues(rawValue: member[5])
            var facts = Facts(content: text(6), scores: member.scores(from: 7))
            facts.restore(shared, from: row.facts)
            return Listing(
                reference: Reference(feed: member[0], key: text(1)), facts: facts, movie: movie, age: member[2],
                follows: member.integer(3).map { Reference(feed: $0, key: text(4)) }, shared: shared)
        }
    }
}

extension Statement {
    /// A rating, votes and popularity in three columns.
    package func scores(from column: Int32) -> Scores {
        Scores(rating: real(column), votes: integer(column + 1), popularity: real(column + 2))
    }
}

extension Connection {
    /// The movies of which some listing has one of these ids.
    package func movies(claiming ids: ExternalIDs) throws -> [Int] {
        var movies: [Int] = []
        func add(_ query: String, _ id: Value) throws {
            let statement = try statement(query)
            defer { statement.reset() }
            statement.bind(id, at: 1)
            while try statement.step() { movies.append(statement[0]) }
        }
        try ids.imdb?.description.withBytes { try add("SELECT id FROM movie WHERE imdb_id = ?", .text($0)) }
        if let tmdb = ids.tmdb {
            let query =
                "SELECT movie FROM detail WHERE tmdb_id = ?1 UNION ALL SELECT movie FROM member WHERE tmdb_id = ?1"
            try add(query, .integer(tmdb))
        }
        try ids.wikidataText?.withBytes { id in
            let query =
                "SELECT movie FROM detail WHERE wikidata_id = ?1 UNION ALL SELECT movie FROM member WHERE wikidata_id = ?1"
            try add(query, .text(id))
        }
        return movies
    }

    /// The same, each once, and without one that only lingers beside its heir.
    package func movies(knownBy ids: ExternalIDs) throws -> [Int] {
        let movies = try movies(claiming: ids).distinct()
        guard movies.count > 1 else { return movies }
        return try movies.filter { try integer("SELECT 1 FROM lingering WHERE movie = ?", $0) == nil }
    }

}
