import Encodings
import MovieModel
import Queries
import SQLite

/// What a run of a feed of details has to do.
package struct DetailPlan: Sendable {
    /// The best-known first.
    package fileprivate(set) var wanted: [WantedFilm] = []
    /// The films of the query, and those of them that have never been asked for.
    fileprivate var films: Int = 0
    fileprivate var newcomers: Int = 0
    /// The keys of films that have left the query, and whose details have become too old.
    package fileprivate(set) var obsolete: [String] = []

    package var hasNewcomers: Bool { newcomers > 0 }
    /// Whether so many are new that a list by their details is wrong until the run has ended.
    package var isFilling: Bool { newcomers * 4 > films }
}

extension StoreReader {
    /// The rest of a larger query is left to the next run, which follows at once.
    private static var mostWanted: Int { 100_000 }

    package func planDetails(of query: MovieQuery, feed name: String, rules: DetailRules) throws -> DetailPlan {
        let members = try members(of: query).ids
        return try snapshot {
            let feed = try id(ofFeed: name)
            var plan = DetailPlan()
            var due: Set<String> = []
            try connection.statement("SELECT key, asked_at, answer, basis FROM fetched WHERE feed = ?").forEachRow([
                feed
            ]) { row in
                if rules.isDue(askedAt: row[1], answer: DetailRules.Answer(rawValue: row[2]), basis: row.string(3)) {
                    due.insert(row.string(0) ?? "")
                }
            }
            var wanted: [(film: WantedFilm, votes: Int)] = []
            for movie in members {
                guard let (ids, votes) = try film(movie) else { continue }
                plan.films += 1
                // A film that was asked for by its TMDB id keeps that key when it gains an IMDb id.
                let keys = [ids.imdb?.description, ids.tmdb.map { "tmdb:\($0)" }].compactMap(\.self)
                let known = try keys.first { try connection.hasAny("fetched WHERE feed = \(feed) AND key = \($0)") }
                guard let key = known ?? keys.first, known == nil || due.remove(key) != nil else { continue }
                if known == nil { plan.newcomers += 1 }
                if wanted.count < Self.mostWanted { wanted.append((WantedFilm(key: key, ids: ids), votes)) }
            }
            plan.wanted = wanted.sorted { $0.votes > $1.votes }.map(\.film)
            plan.obsolete = due.sorted()
            return plan
        }
    }

    package func hasDetails(feed name: String) throws -> Bool {
        try snapshot { try connection.hasAny("fetched WHERE feed = \(try id(ofFeed: name))") }
    }

    /// Nil for a series, whose TMDB id would be that of another film.
    private func film(_ movie: Int) throws -> (ids: ExternalIDs, votes: Int)? {
        let query = """
            SELECT m.kind, m.imdb_id, d.tmdb_id, s.votes
            FROM movie m LEFT JOIN detail d ON d.movie = m.id LEFT JOIN score s ON s.movie = m.id WHERE m.id = ?
            """
        let found = try connection.one(query, movie) { row in
            (
                kind: Kind(rawValue: row[0]),
                ids: ExternalIDs(imdb: row.bytes(1).flatMap { IMDbID($0) }, tmdb: row.integer(2)), votes: row[3]
            )
        }
        guard let found, found.kind?.isFilm == true else { return nil }
        return (found.ids, found.votes)
    }
}
