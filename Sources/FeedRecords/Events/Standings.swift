import Encodings
import MovieModel
import SQLite

/// What has been told of the movies in one saved query.
struct Standings {
    let query: Int
    /// The movies that are judged; nil for all. It has every one that is gone and has a standing.
    let scope: [Int]?
    let connection: Connection

    /// Takes these as the members, with nothing told.
    func reset(to members: Set<Int>) throws {
        try connection.run("DELETE FROM standing WHERE query = ?", query)
        for movie in members.sorted() { try store(Standing(isMember: true), of: movie) }
    }

    /// Takes in, with nothing told, the changes that first imports have made. Returns the movies that are gone.
    func absorb(_ imports: FirstImports, given members: Set<Int>) throws -> [Int: Movie] {
        var standings = try load()
        let gone = try passOn(&standings, newcomers: members.filter { standings[$0] == nil })
        let entering = members.filter { standings[$0]?.isMember != true }
        let leaving = standings.filter { $1.isMember && !members.contains($0) }.keys
        for movie in try imports.effects(entering: Array(entering), leaving: Array(leaving)).sorted() {
            let old = standings[movie]
            try store(
                Standing(isMember: members.contains(movie), enteredAt: old?.enteredAt, leftAt: old?.leftAt), of: movie)
        }
        return gone
    }

    /// Returns the changes that are to be told.
    func follow(_ members: Set<Int>, at now: Int) throws -> (entered: [Int], left: [Int]) {
        let standings = try load()
        var entered: [Int] = []
        var left: [Int] = []
        for movie in members.union(standings.keys).sorted() {
            var standing = standings[movie] ?? Standing(isMember: false)
            if standing.follow(isMemberNow: members.contains(movie), at: now) {
                if standing.isMember { entered.append(movie) } else { left.append(movie) }
                try store(standing, of: movie)
            } else if standing.isSpent(at: now) {
                try delete(movie)
            }
        }
        return (entered, left)
    }

    func load() throws -> [Int: Standing] {
        let rows = try connection.all(
            "SELECT movie, is_member, entered_at, left_at FROM \(judged)", query, scope.map(\.json)
        ) {
            ($0[0], Standing(isMember: $0[1] == 1, enteredAt: $0.integer(2), leftAt: $0.integer(3)))
        }
        return Dictionary(uniqueKeysWithValues: rows)
    }

    /// A movie that was merged, or removed and listed again, is the same film under another id, which takes its standing over.
    private func passOn(_ standings: inout [Int: Standing], newcomers: Set<Int>) throws -> [Int: Movie] {
        let sql = """
            SELECT movie, imdb_id, tmdb_id, title, year FROM \(judged)
            AND NOT EXISTS (SELECT 1 FROM movie WHERE id = standing.movie)
            """
        let vanished = try connection.all(sql, query, scope.map(\.json), read: Self.remembered)
        guard !vanished.isEmpty else { return [:] }
        let arrivals = try newcomers.sorted().compactMap { movie in
            try connection.one(
                "SELECT \(Self.identity) FROM \(Self.tables) WHERE m.id = ?", movie, read: Self.remembered)
        }
        let newcomersByFilm = Dictionary(arrivals.map { (Self.film($0), $0.id ?? 0) }) { first, _ in first }
        var gone: [Int: Movie] = [:]
        for movie in vanished {
            let id = movie.id ?? 0
            guard let heir = try connection.heir(of: id) ?? newcomersByFilm[Self.film(movie)],
                let standing = standings.removeValue(forKey: id)?.merged(with: standings[heir])
            else {
                gone[id] = movie
                continue
            }
            standings[heir] = standing
            try delete(id)
            try store(standing, of: heir)
        }
        return gone
    }

    /// Its parameters are the query and the scope.
    private var judged: String {
        "standing WHERE query = ?1 AND " + (scope == nil ? "?2 IS NULL" : "movie IN (SELECT value FROM json_each(?2))")
    }

    private static let identity: String = "m.id, m.imdb_id, d.tmdb_id, m.title, m.year"
    private static let tables: String = "movie m LEFT JOIN detail d ON d.movie = m.id"

    /// It has nothing but its ids, title and year.
    private static func remembered(_ row: Statement) -> Movie {
        var facts = Facts()
        facts.ids = ExternalIDs(imdb: row.bytes(1).flatMap { IMDbID($0) }, tmdb: row.integer(2))
        facts.title = row.bytes(3)
        facts.year = row.integer(4)
        return Movie(id: row[0], facts: facts)
    }

    private static func film(_ movie: Movie) -> String { movie.ids.foremost ?? movie.titleAndYear }

    private func store(_ standing: Standing, of movie: Int) throws {
        try connection.run(
            """
            INSERT OR REPLACE INTO standing (query, is_member, entered_at, left_at, movie, imdb_id, tmdb_id, title, year)
            SELECT ?, ?, ?, ?, \(Self.identity) FROM \(Self.tables) WHERE m.id = ?
            """, query, standing.isMember, standing.enteredAt, standing.leftAt, movie)
        guard connection.changes == 0 else { return }
        try connection.run(
            "UPDATE standing SET is_member = ?, entered_at = ?, left_at = ? WHERE query = ? AND movie = ?",
            standing.isMember,
            standing.enteredAt, standing.leftAt, query, movie)
    }

    private func delete(_ movie: Int) throws {
        try connection.run("DELETE FROM standing WHERE query = ? AND movie = ?", query, movie)
    }
}
