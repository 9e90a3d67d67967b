import Catalogue
import Encodings
import MovieModel
import SQLite

/// Finds people by their names, the best-known first. It forgives what a search for titles does.
struct PersonSearch {
    /// Working out somebody's fame reads all their movies, so of more namesakes than this only some are judged.
    private static var mostJudged: Int { 40 }

    private let text: SearchText
    private let connection: Connection
    private let words: TitleWords = TitleWords()

    /// Nil for a text without a letter or a digit.
    init?(_ typed: String, connection: Connection) {
        guard let text = SearchText(String(typed.trimmed.prefix(300)), year: nil) else { return nil }
        self.text = text
        self.connection = connection
    }

    func run() throws -> [Person] {
        let wholeName = try connection.people(withNameHash: text.typed.withBytes(words.nameHash))
        let asSpelt = try ([asTyped] + respacings).flatMap(people(matching:))
        var found = try ranked(wholeName.compactMap(connection.person) + asSpelt)
        if found.isEmpty { found = try ranked(misspellings.flatMap(people(matching:))) }
        if found.isEmpty { found = try ranked(halfTypedMisspellings.flatMap(people(matching:))) }
        return found
    }

    private var asTyped: String {
        guard text.lastWord.utf8.count >= 2 else { return FullText.all(text.words) }
        let last = "(\(FullText.starting(with: text.lastWord)) OR \(FullText.all(text.words.suffix(1))))"
        return FullText.all(text.words.dropLast(), and: last)
    }

    /// "de vito" may be one word, and "deniro" two.
    private var respacings: [String] {
        guard text.words.count == 1 else { return [FullText.all([text.squashed])] }
        let word = text.squashed
        return word.indices.dropFirst(2).dropLast().prefix(3).map { cut in
            FullText.all([String(word[..<cut]), String(word[cut...])])
        }
    }

    private var misspellings: [String] {
        text.words.indices.prefix(6).compactMap { FullText.misspelling(at: $0, of: text.words) }
    }

    private var halfTypedMisspellings: [String] {
        guard text.lastWord.utf8.count >= 2 else { return [] }
        let finished = Array(text.words.dropLast())
        return finished.indices.prefix(6).compactMap { FullText.misspelling(at: $0, of: finished) }
            .map { "\($0) AND \(FullText.starting(with: text.lastWord))" }
    }

    private func ranked(_ people: [Person]) throws -> [Person] {
        let scored = try people.distinct { $0.id.map(String.init) ?? $0.name?.plain }.map { person in
            let weight = weight(of: person.name ?? "")
            return (person: person, score: weight == 0 ? 0 : weight * (Double(try fame(of: person)) + 0.001))
        }
        return scored.filter { $0.score > 0 }.sorted { $0.score > $1.score }.map(\.person)
    }

    private func fame(of person: Person) throws -> Int {
        let hash = person.id == nil ? person.name?.withBytes(words.nameHash) : nil
        return try Filmography(ids: person.id.map { [$0] } ?? [], nameHash: hash, connection: connection).fame
    }

    /// How much of a person's fame counts. One word is mostly meant as a surname, also where it is somebody's whole name.
    private func weight(of name: String) -> Double {
        name.withBytes { words.split($0) }
        let parts = words.strings
        let isSurname = parts.indices.dropFirst().contains { parts[$0...].joined() == text.squashed }
        if isSurname { return 1 }
        switch text.fit(of: words, isShown: true) {
        case .exact: return parts.count > 1 ? 10_000 : 1
        case .nearlyExact, .allWords, .misspelt, .wordMisspelt: return 1
        case .start: return parts.contains(text.lastWord) ? 1 : 0.001
        case .halfTyped: return 0.001
        case nil: return 0
        }
    }

    private func people(matching question: String) throws -> [Person] {
        var ids: Set<Int> = []
        var movies: [Int] = []
        try connection.statement("SELECT rowid FROM name_search WHERE name_search MATCH ?").forEachRow([question]) {
            row in
            if row[0] > SearchDocument.movieMask {
                ids.insert(row[0] & SearchDocument.movieMask)
            } else {
                movies.append(row[0])
            }
        }
        return try shortlist(of: ids).compactMap(connection.person) + bareNames(in: movies)
    }

    /// Those whom the best-known movies credit. The walk ends once no further movie is likely to change who leads.
    private func shortlist(of ids: Set<Int>) throws -> [Int] {
        guard ids.count > Self.mostJudged else { return ids.sorted() }

        let buffer = ByteBuffer()
        var votes: [Int: Int] = [:]
        var mostVotes = 0
        try forEachWellKnownMovie { movie in
            guard votes.count < 5 || movie[0] * 20 > mostVotes else { return false }
            for list in [movie.bytes(1), movie.bytes(2)] {
                list?.forEachLeadingValue(unescapingIn: buffer) { person, isNumber in
                    guard isNumber, let id = person.wholeNumber, ids.contains(id) else { return }
                    votes[id, default: 0] += movie[0]
                    mostVotes = max(mostVotes, votes[id] ?? 0)
                }
            }
            return true
        }
        let met = votes.sorted { ($0.value, $0.key) > ($1.value, $1.key) }.map(\.key)
        // In a catalogue without votes, nobody is met.
        return met.count >= 5 ? Array(met.prefix(Self.mostJudged)) : met + ids.sorted().prefix(1000)
    }

    /// Calls `body` with the votes and both lists of credits of up to 100,000, the best-known first, while it returns true.
    private func forEachWellKnownMovie(_ body: (Statement) -> Bool) throws {
        let voted = try Matches(.column(.votes) { $0.select(0...Int.max) }, connection: connection)
        guard let listing = try PackedListing(.votes, isReversed: false, matches: voted) else { return }
        let movie = try connection.statement(
            "SELECT s.votes, c.list, c.losing FROM score s LEFT JOIN credit_list c ON c.movie = s.movie WHERE s.movie = ?"
        )
        var cursor: Cursor?
        for limit in [2000, 18_000, 80_000] {
            let ids = try listing.ids(after: cursor, limit: limit)
            for id in ids {
                defer { movie.reset() }
                movie.bind(.integer(id), at: 1)
                guard try movie.step(), body(movie) else { return }
            }
            guard ids.count == limit, let last = ids.last else { return }
            cursor = try listing.cursor(at: last)
        }
    }

    /// The fitting names in the best-known of these movies. A name that has an id too is that person.
    private func bareNames(in movies: [Int]) throws -> [Person] {
        let query = """
            SELECT j.value FROM json_each(?) j LEFT JOIN score s ON s.movie = j.value ORDER BY s.votes DESC LIMIT 500
            """
        let credits = try connection.integers(query, movies.json).flatMap(connection.everyCredit(of:))
        let counts = Dictionary(credits.compactMap { $0[0].string }.map { ($0, 1) }, uniquingKeysWith: +)
        let names = counts.filter { weight(of: $0.key) > 0 }.sorted { ($0.value, $0.key) > ($1.value, $1.key) }
        return try names.prefix(Self.mostJudged).flatMap { name, _ in
            let known = try connection.people(withNameHash: name.withBytes(words.nameHash)).prefix(Self.mostJudged)
            return known.isEmpty ? [Person(id: nil, name: name)] : try known.compactMap(connection.person)
        }
    }
}
