import Catalogue
import Encodings
import MovieModel
import Recommending
import SQLite

/// Reads the traits of some movies, without those that only TMDB has given them.
struct TraitReader {
    /// By the id of a set, the hashes of its genres.
    let genreSets: [[Int]]
    private let barred: [Int: SharedValues]
    private let substitutes: [Int: Traits]
    private let connection: Connection
    private let words: TitleWords = TitleWords()

    init(groundwork: Groundwork, connection: Connection) throws {
        barred = groundwork.barred
        substitutes = groundwork.substitutes
        self.connection = connection
        var sets = [[Int]](repeating: [], count: (try connection.integer("SELECT max(id) FROM genre_set") ?? 0) + 1)
        try connection.statement("SELECT genre_set, hash FROM genre_member").forEachRow([]) {
            sets[$0[0]].append($0[1])
        }
        genreSets = sets
    }

    func traits(of movies: [Int], withPeople: Bool) throws -> [Int: Traits] {
        let credits: SQL = withPeople ? "(SELECT list FROM credit_list WHERE movie = m.id)" : "NULL"
        let query: SQL =
            "SELECT m.id, s.votes, s.rating, m.year, m.kind, m.genre_set, \(credits) FROM \(Ordering.tables(of: movies.sorted()))"
        let rows = try connection.rows(of: query) { row in
            let barred = barred[row[0]] ?? []
            func isFree(_ field: Field) -> Bool { !barred.contains(SharedValues(FieldSet(field))) }
            var traits = substitutes[row[0]] ?? Traits()
            if !barred.contains(.votes) { traits.votes = row.integer(1) }
            if !barred.contains(.rating) { traits.rating = row.real(2) }
            if isFree(.year) { traits.year = row.integer(3) }
            traits.kind = row[4]
            if isFree(.genres) { traits.genres = row.integer(5).map { genreSets[$0] } ?? [] }
            traits.people = isFree(.credits) ? row.bytes(6).map(people) ?? [] : []
            return (row[0], traits)
        }
        return Dictionary(rows) { first, _ in first }
    }

    /// By movie, the sum of the weights of those who have a credit in it.
    func sums(of people: [(term: String, weight: Float)]) throws -> [Int: Float] {
        var sums: [Int: Float] = [:]
        for (term, weight) in people {
            try connection.statement("SELECT rowid FROM person_search WHERE person_search MATCH ?").forEachRow([
                FullText.any([term])
            ]) {
                sums[$0[0], default: 0] += weight
            }
        }
        return barred.isEmpty
            ? sums : sums.filter { barred[$0.key]?.contains(SharedValues(FieldSet(.credits))) != true }
    }

    /// Its directors, its writers and the first of its cast, by their terms in `person_search`.
    private func people(in list: Bytes) -> [(term: String, share: Float)] {
        var shares: [(term: String, share: Float)] = []
        var castLeft = 4
        for credit in JSON(parsing: list)?.elements ?? [] {
            let role = credit[1].string ?? ""
            let isLead = CreditGroup(role: role) == .cast && castLeft > 0
            if isLead { castLeft -= 1 }
            let share: Float? =
                switch role {
                case "director": 1
                case "writer": 0.3
                default: isLead ? 0.4 : nil
                }
            guard let share else { continue }
            let term =
                credit[0].integer.map(String.init)
                ?? SearchDocument.term(hash: credit[0].plain.withBytes(words.nameHash))
            shares.append((term, share))
        }
        return shares.sorted { $0.share > $1.share }.distinct(by: \.term)
    }
}
