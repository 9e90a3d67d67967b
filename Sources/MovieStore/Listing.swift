import Encodings
import MovieModel

/// One feed's account of one movie, as the store has it.
struct Listing {
    struct Reference: Hashable {
        let feed: Int
        /// Bytes, since strings that differ in their bytes can be equal to Swift and not to SQLite.
        let key: [UInt8]

        init(feed: Int, key: Bytes) {
            self.feed = feed
            self.key = Array(key)
        }

        var text: String { String(decoding: key, as: UTF8.self) }
    }

    let reference: Reference
    var facts: Facts
    /// Nil for a listing that is not stored yet.
    let movie: Int?
    /// Whether its movie has other listings.
    let isShared: Bool
    /// Smaller for a listing that came earlier.
    let age: Int
    /// The listing to which `match = title-year` has tied this one.
    var follows: Reference?
    var isEdited: Bool = false

    /// A movie's listings, in order of precedence.
    static func all(of movie: Int, row: MovieRow, from connection: Connection, into arena: Arena) throws -> [Listing] {
        if let (feed, key) = row.owner {
            return [
                Listing(
                    reference: Reference(feed: feed, key: key), facts: row.facts, movie: movie, isShared: false,
                    age: movie)
            ]
        }
        let query = """
            SELECT l.feed, l.key, l.facts, l.age, l.follows_feed, l.follows_key
            FROM shared_listing l JOIN feed f ON f.id = l.feed WHERE l.movie = ? ORDER BY f.priority DESC, f.name, l.key
            """
        return try connection.all(query, movie) { row in
            Listing(
                reference: Reference(feed: row[0], key: row.bytes(1) ?? .empty),
                facts: Facts(encoded: arena.copy(row.bytes(2) ?? .empty)), movie: movie, isShared: true, age: row[3],
                follows: row.integer(4).map { Reference(feed: $0, key: row.bytes(5) ?? .empty) })
        }
    }
}

extension Connection {
    /// The movies of which some listing has one of these ids.
    func movies(claiming ids: ExternalIDs) throws -> [Int] {
        var movies: [Int] = []
        if let imdb = ids.imdb { movies += try integers("SELECT id FROM movie WHERE imdb_id = ?", imdb.description) }
        if let tmdb = ids.tmdb {
            movies += try integers(
                "SELECT movie FROM detail WHERE tmdb_id = ?1 UNION ALL SELECT movie FROM shared_listing WHERE tmdb_id = ?1",
                tmdb)
        }
        if let wikidata = ids.wikidataText {
            movies += try integers(
                "SELECT movie FROM detail WHERE wikidata_id = ?1 UNION ALL SELECT movie FROM shared_listing WHERE wikidata_id = ?1",
                wikidata)
        }
        return movies.count > 1 ? Set(movies).sorted() : movies
    }

    func feedNames() throws -> [Int: String] {
        Dictionary(try all("SELECT id, name FROM feed") { ($0[0], $0.string(1) ?? "") }) { first, _ in first }
    }
}
