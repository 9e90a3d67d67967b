import Encodings
import MovieModel
import SQLite

/// The listings that their ids alone make one film. Matches never change it, so it is what candidates are judged by.
package struct IDGroup {
    package let movie: Int
    package let listings: [Listing]
}

/// Finds the films that a title may mean, and judges them. Feeds, `match` and `show` all use it.
///
/// What it has read lasts until `forget()`, which resets the arena.
package final class CandidateSearch {
    package struct Outcome {
        package let verdict: Verdict
        /// Those that the verdict's indexes are of.
        let groups: [IDGroup]

        var winner: IDGroup? { verdict.winner.map { groups[$0] } }
        /// The likeliest first.
        package var movies: [Int] { verdict.ranking.map { groups[$0].movie }.distinct() }
    }

    private let connection: Connection
    private let arena: Arena
    private let takesMoviesWhole: Bool
    private let forms: TitleForms = TitleForms()
    private let words: TitleWords = TitleWords()
    private var groupsByMovie: [Int: [IDGroup]] = [:]
    private var hits: [String: [(movie: Int, years: [Int])]] = [:]

    /// A search that ties nothing may believe the ties that there are, and so take each movie as one film.
    package init(_ connection: Connection, arena: Arena, takesMoviesWhole: Bool) {
        self.takesMoviesWhole = takesMoviesWhole
        self.connection = connection
        self.arena = arena
    }

    func forget() {
        groupsByMovie = [:]
        hits = [:]
        arena.reset()
    }

    /// Those of the movies in which some listing may have this title and year.
    func groups(at place: TitleAndYear) throws -> [IDGroup] {
        try groups(matching: "\"\(SearchDocument.term(hash: place.titleHash))\"", years: place.year.map { $0...$0 })
    }

    func groups(of movie: Int) throws -> [IDGroup] {
        if let known = groupsByMovie[movie] { return known }
        let row = try MovieRow.require(movie, from: connection, into: arena)
        guard row.heir == nil else { return [] }
        let listings = try Listing.all(of: movie, row: row, from: connection, into: arena)
        let members =
            listings.count == 1 || takesMoviesWhole
            ? [Array(listings.indices)] : Identity(listings.map { Identity.Claim(ids: $0.facts.ids) }).movies
        let groups = members.map { IDGroup(movie: movie, listings: $0.map { listings[$0] }) }
        groupsByMovie[movie] = groups
        return groups
    }

    package func listing(_ reference: Listing.Reference) throws -> Listing? {
        try Listing.find(reference, in: connection, into: arena)
    }

    /// `ids` are all those of the sought film, which other listings may add to.
    package func judge(_ facts: Facts, ids: ExternalIDs, by method: MatchMethod, among isEligible: (IDGroup) -> Bool)
        throws
        -> Outcome
    {
        var own = facts
        own.ids = ids
        let sought = try FilmDescription([own], forms: forms, nameHash: nameHash)
        func described(_ groups: [IDGroup]) throws -> [FilmDescription] {
            try groups.map {
                try FilmDescription($0.listings.map(\.facts), forms: forms, nameHash: sought.hasPeople ? nameHash : nil)
            }
        }
        guard method == .best else {
            let namesakes = try exactNamesakes(of: facts).filter(isEligible)
            return Outcome(verdict: Verdict(only: sought, among: try described(namesakes)), groups: namesakes)
        }
        let years = facts.year.map { $0 - Verdict.yearTolerance...$0 + Verdict.yearTolerance }
        let questions = TitleQuestions(facts, forms: forms)
        var groups =
            try questions.wholeTitles.map { try self.groups(matching: $0, years: years) }?.filter(isEligible) ?? []
        var verdict = Verdict(best: sought, among: try described(groups))
        // Asking by words is slow, and finds only titles that differ in more. Without a year, any of those may be meant.
        if years == nil || verdict.winner == nil || verdict.score < Verdict.safeScore, let words = questions.words {
            let seen = Set(groups.map(\.movie))
            groups += try self.groups(matching: words, years: years, onlyWellKnown: years == nil)
                .filter { !seen.contains($0.movie) && isEligible($0) }
            verdict = Verdict(best: sought, among: try described(groups))
        }
        return Outcome(verdict: verdict, groups: groups)
    }

    private func exactNamesakes(of facts: Facts) throws -> [IDGroup] {
        guard facts.year != nil, let place = TitleAndYear(of: facts, words: words) else { return [] }
        let title = words.squashed.stableHash
        func isSame(_ other: Bytes?) -> Bool {
            guard let other else { return false }
            words.split(other)
            return words.squashed.stableHash == title
        }
        return try groups(at: place).filter { group in
            group.listings.map(\.facts).contains { other in
                let isSameSort =
                    (other.kind ?? .movie).isFilm == (facts.kind ?? .movie).isFilm && other.kind != .tvEpisode
                return other.year == facts.year && isSameSort && (isSame(other.title) || isSame(other.originalTitle))
            }
        }
    }

    private func groups(matching question: String, years: ClosedRange<Int>?, onlyWellKnown: Bool = false) throws
        -> [IDGroup]
    {
        let key = "\(onlyWellKnown) \(question)"
        let found = try hits[key] ?? movies(matching: question, onlyWellKnown: onlyWellKnown)
        hits[key] = found
        return try found.filter { hit in years.map { hit.years.contains(where: $0.contains) } ?? true }.flatMap {
            try groups(of: $0.movie)
        }
    }

    /// A listing's year is its movie's, or else is in its row of `member`.
    private func movies(matching question: String, onlyWellKnown: Bool) throws -> [(movie: Int, years: [Int])] {
        let query = """
            SELECT m.id, m.year, l.year
            FROM title_search CROSS JOIN movie m ON m.id = title_search.rowid & \(SearchDocument.movieMask)
            LEFT JOIN member l ON m.feed IS NULL AND l.movie = m.id AND l.year IS NOT NULL
            WHERE title_search MATCH ? AND title_search.rowid < ?
            """
        let tier = SearchDocument.tier(scores: Scores(votes: onlyWellKnown ? 1000 : nil), kind: nil)
        var found: [(movie: Int, years: [Int])] = []
        try connection.statement(query).forEachRow([question, (tier + 1) << SearchDocument.movieBits]) { row in
            if found.last?.movie != row[0] { found.append((row[0], [row[1]])) }
            if let year = row.integer(2) { found[found.count - 1].years.append(year) }
        }
        return found
    }

    private func nameHash(ofPerson id: Int) throws -> Int? {
        try connection.integer("SELECT min(name_hash) FROM person WHERE id = ?", id)
    }
}
