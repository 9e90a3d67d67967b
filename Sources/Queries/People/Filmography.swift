import Catalogue
import Encodings
import MovieModel
import SQLite

/// Finds the movies that credit somebody, by an id or by a bare name, in any of their listings.
struct Filmography {
    private let ids: [Int]
    /// Nil if no credit by a bare name is theirs.
    private let nameHash: Int?
    /// The others of that name. A movie that credits one of them by id means that one by the bare name too.
    private let namesakes: [Int]
    private let connection: Connection
    private let words: TitleWords = TitleWords()

    /// Of everybody who has this name, or of exactly the credits that have this id.
    init(_ nameOrID: String, connection: Connection) throws {
        if let id = nameOrID.withBytes(ExternalIDs.person) {
            self.init(ids: [id], nameHash: nil, connection: connection)
        } else {
            let hash = nameOrID.withBytes(TitleWords().nameHash)
            self.init(ids: try connection.people(withNameHash: hash), nameHash: hash, connection: connection)
        }
    }

    /// A bare name is taken to mean the best-known person who has it.
    init(id: Int, connection: Connection) throws {
        let hash = try connection.integer("SELECT name_hash FROM person WHERE id = ? ORDER BY feed LIMIT 1", id)
        guard let hash, try !Filmography(ids: [], nameHash: hash, connection: connection).isEmpty else {
            self.init(ids: [id], nameHash: nil, connection: connection)
            return
        }
        let everyone = try connection.people(withNameHash: hash)
        let fames = try everyone.map { try Filmography(ids: [$0], nameHash: nil, connection: connection).fame }
        let bestKnown = zip(everyone, fames).max { $0.1 < $1.1 }?.0
        self.init(
            ids: [id], nameHash: bestKnown == id ? hash : nil, namesakes: everyone.filter { $0 != id },
            connection: connection)
    }

    init(ids: [Int], nameHash: Int?, namesakes: [Int] = [], connection: Connection) {
        self.ids = ids
        self.nameHash = nameHash
        self.namesakes = namesakes
        self.connection = connection
    }

    /// What `person_search` is asked for their movies.
    var question: String {
        let own = ids.map(String.init)
        guard let nameHash else { return FullText.any(own) }
        let byName = FullText.any([SearchDocument.term(hash: nameHash)])
        let bare = namesakes.isEmpty ? byName : "(\(byName) NOT \(FullText.any(namesakes.map(String.init))))"
        return own.isEmpty ? bare : "(\(FullText.any(own)) OR \(bare))"
    }

    var isEmpty: Bool { get throws { try !connection.hasAny("person_search WHERE person_search MATCH \(question)") } }

    /// Their movies' votes, and one more for each movie, so that it also orders a catalogue without votes.
    var fame: Int {
        get throws {
            let query = """
                SELECT sum(1 + ifnull(s.votes, 0))
                FROM (SELECT rowid AS movie FROM person_search WHERE person_search MATCH ? LIMIT 5000)
                LEFT JOIN score s USING (movie)
                """
            return try connection.integer(query, question) ?? 0
        }
    }

    func bestKnownMovies(limit: Int) throws -> [Int] {
        let query = """
            SELECT p.rowid FROM person_search p LEFT JOIN score s ON s.movie = p.rowid
            WHERE person_search MATCH ? ORDER BY s.votes DESC, p.rowid LIMIT ?
            """
        return try connection.integers(query, question, limit)
    }

    func movies(in group: CreditGroup) throws -> [Int] {
        try connection.integers("SELECT rowid FROM person_search WHERE person_search MATCH ?", question)
            .filter { try roles(in: $0).contains { CreditGroup(role: $0) == group } }
    }

    /// A feed of bare names calls every actress an actor, so where an id has a role in a group, that one counts.
    func roles(in movie: Int) throws -> [String] {
        let credits = try connection.everyCredit(of: movie)
        let byID = credits.filter { $0[0].integer.map(ids.contains) == true }.compactMap { $0[1].string }
        let byName = credits.filter { nameHash != nil && $0[0].string?.withBytes(words.nameHash) == nameHash }
        let groups = Set(byID.map(CreditGroup.init(role:)))
        let others = byName.compactMap { $0[1].string }.filter { !groups.contains(CreditGroup(role: $0)) }
        return (byID + others).distinct().sorted()
    }
}

extension Connection {
    func people(withNameHash hash: Int) throws -> [Int] {
        try integers("SELECT DISTINCT id FROM person WHERE name_hash = ? LIMIT 5000", hash)
    }

    func person(_ id: Int) throws -> Person? {
        try one("SELECT name, birth_year, death_year FROM person WHERE id = ? ORDER BY feed LIMIT 1", id) {
            Person(id: id, name: $0.string(0), birthYear: $0.integer(1), deathYear: $0.integer(2))
        }
    }

    /// The movie's own credits and those that lost to them, each as `Facts.credits` has it.
    func everyCredit(of movie: Int) throws -> [JSON] {
        let credits = try one("SELECT list, losing FROM credit_list WHERE movie = ?", movie) { row in
            [row.bytes(0), row.bytes(1)].flatMap { list in list.flatMap { JSON(parsing: $0) }?.elements ?? [] }
        }
        return credits ?? []
    }
}
