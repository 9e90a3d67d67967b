import Catalogue
import Encodings
import MovieModel
import SQLite

/// Asks the indexes for candidates in ever more forgiving ways, and stops once no later way could change the first `depth`.
struct Search {
    static var mostMatches: Int { 10_000 }

    /// Whether there may be more matches than it has looked at.
    private(set) var hasUnseenMatches: Bool = false

    private let name: FilmName
    private var readings: [SearchText]
    private let query: MovieQuery
    private let plan: QueryPlan
    private let ranking: Ranking?
    private let depth: Int
    private let reader: StoreReader
    private let candidates: Candidates
    private let judge: TitleJudge
    private var seen: Set<Int> = []
    private var hits: [Hit] = []

    init(_ text: String, query: MovieQuery, ranking: Ranking?, depth: Int, reader: StoreReader) throws {
        name = FilmName(text)
        readings = SearchText.readings(of: text, as: name)
        self.query = query
        self.ranking = ranking
        self.depth = depth
        self.reader = reader
        plan = try QueryPlan(query, reader: reader)
        let ordering = try query.sort.flatMap { query.isRanked ? nil : try Ordering($0, of: query, reader: reader) }
        candidates = Candidates(plan: plan, ordering: ordering, connection: reader.connection)
        judge = TitleJudge(
            readings: readings, symbols: readings.isEmpty ? text.trimmed : nil, connection: reader.connection)
    }

    /// By movie, where it is not the movie's title.
    var matchedTitles: [Int: String] {
        Dictionary(uniqueKeysWithValues: hits.compactMap { hit in hit.matchedTitle.map { (hit.id, $0) } })
    }

    var warnings: [String] {
        get throws {
            let lag =
                "A first import is still being indexed, so a search finds only well-known titles, and only by their start."
            return try plan.warnings + (reader.connection.isTitleSearchLagging ? [lag] : [])
        }
    }

    mutating func run() throws -> [Int] {
        if let symbols = judge.symbols {
            try find(FullText.any([SearchDocument.term(wholeTitle: symbols)]), expecting: .exact)
        }
        if let asTyped = readings.first {
            try findAsTyped(asTyped)
            // In "12 Angry" the number starts a title, and is no place in a list.
            if has(.start) { readings.removeAll { $0.isEnd(of: asTyped) } }
        }
        for reading in readings.dropFirst() { try findAsTyped(reading) }
        let meant = try matchedMovie()
        if meant == nil, !has(.start) {
            for reading in readings.suffix(2) { try findWellKnownMisspelt(reading) }
            // This asks for hundreds of spellings, so it is the last resort.
            if !has(.misspelt) { for reading in readings.suffix(2) { try findMisspelt(reading) } }
            if !has(.wordMisspelt), let asTyped = readings.first { try findMisspeltAndHalfTyped(asTyped) }
        }
        let first = meant ?? famousCorrection?.id
        // A loose question may have brought near misses, which are only noise beside what was typed.
        if has(.allWords) { hits.removeAll { $0.fit >= .misspelt && $0.id != first } }
        let found = hits.sorted { $0.precedes($1) }.map(\.id)
        return try sorted(first.map { first in [first] + found.filter { $0 != first } } ?? found)
    }

    /// "The Dark night" more likely means a famous film than an obscure one that happens to have those words.
    private var famousCorrection: Hit? {
        guard !has(.start), let correction = hits.filter({ $0.fit == .misspelt }).min(by: { $0.precedes($1) })
        else { return nil }
        let votesToBeat = hits.filter { $0.fit < .misspelt }.map { $0.scores.votes ?? 0 }.max() ?? 0
        let votes = correction.scores.votes ?? 0
        let isFarBetterKnown = votes > max(1000, votesToBeat * 10)
        return isFarBetterKnown ? correction : nil
    }

    private func has(_ fit: SearchText.Fit) -> Bool { hits.contains { $0.fit <= fit } }

    /// Whether worse fits would all come too late to be shown.
    private func isFull(of fit: SearchText.Fit) -> Bool {
        query.sort == nil && hits.count { $0.rank <= fit.rank(yearsOff: 1) } >= depth
    }

    private mutating func findAsTyped(_ reading: SearchText) throws {
        let titles = Self.terms(forTitle: reading.squashed)
        if let year = reading.year {
            try find(FullText.any(titles), year: year, expecting: .nearlyExact)
            try find(FullText.all(reading.words), year: year, expecting: .allWords)
        }
        if try find(FullText.any(titles), expecting: .nearlyExact) == .some {
            // The titles with an article may have crowded out the very one that was typed.
            try find(FullText.any([titles[0]]), expecting: .nearlyExact)
        }
        try take(candidates.starting(with: reading.beginning, limit: depth), expecting: .start)
        guard !isFull(of: .start) else {
            hasUnseenMatches = true
            return
        }

        try find(FullText.all(reading.words), expecting: .allWords)
        // A prefix is the one question for which FTS5 reads every match, so it is asked only when it has to be.
        guard !isFull(of: .allWords) else {
            hasUnseenMatches = true
            return
        }
        let others = Array(reading.words.dropLast())
        if !others.isEmpty, reading.lastWord.utf8.count < 4, try findAllIfFew(others) { return }
        if reading.lastWord.utf8.count >= 2 {
            try find(FullText.all(others, and: FullText.starting(with: reading.lastWord)), expecting: .halfTyped)
        } else if !others.isEmpty {
            // One letter starts too many words to ask for. Of this many titles, a page's worth mostly has such a word.
            try find(FullText.all(others), atLeast: 400, expecting: .halfTyped)
        }
    }

    /// The titles that have the words of the likeliest correction fill the page.
    private mutating func findWellKnownMisspelt(_ reading: SearchText) throws {
        let corrections = try candidates.corrections(of: reading.words).prefix(10)
        guard let likeliest = corrections.first else { return }
        try find(
            FullText.any(corrections.flatMap { Self.terms(forTitle: $0.replacing(" ", with: "")) }),
            expecting: .misspelt)
        guard !isFull(of: .misspelt) else {
            hasUnseenMatches = true
            return
        }
        try find(FullText.all(likeliest.split(separator: " ").map(String.init)), expecting: .wordMisspelt)
    }

    /// A word has far fewer spellings than the whole title, and the other words mostly spare even those.
    private mutating func findMisspelt(_ reading: SearchText) throws {
        try findMisspeltWord(reading)
        if has(.misspelt), !hasUnseenMatches { return }
        let titles = SearchText.typoVariants(of: reading.squashed).map(SearchDocument.term(wholeTitle:))
        if !titles.isEmpty { try find(FullText.any(titles), expecting: .misspelt) }
    }

    private mutating func findMisspeltWord(_ reading: SearchText) throws {
        guard reading.words.count <= 12 else { return }
        // A word that no title has must be the misspelt one; if there is none, any may be.
        let unknown = try reading.words.indices.filter { try !isInAnyTitle(reading.words[$0]) }
        let suspects = reading.words.indices.distinct { reading.words[$0] }
        for index in unknown.isEmpty ? suspects : Array(unknown.prefix(1)) {
            var others = reading.words
            let suspect = others.remove(at: index)
            if unknown.count == 2, unknown[1] == reading.words.count - 1 { others.removeLast() }
            if !others.isEmpty, try findAllIfFew(others) { continue }
            let typoVariants = SearchText.typoVariants(of: suspect)
            if !typoVariants.isEmpty {
                try find(FullText.all(others, and: FullText.any(typoVariants)), expecting: .wordMisspelt)
            }
        }
    }

    /// In "jurasic par" the last word is one that other titles have, so it was not suspected of being unfinished.
    private mutating func findMisspeltAndHalfTyped(_ reading: SearchText) throws {
        guard reading.words.count <= 12, reading.lastWord.utf8.count >= 2 else { return }
        let finished = Array(reading.words.dropLast())
        let unknown = try finished.indices.first { try !isInAnyTitle(finished[$0]) }
        for index in unknown.map({ [$0] }) ?? Array(finished.indices) {
            guard let question = FullText.misspelling(at: index, of: finished) else { continue }
            try find("\(question) AND \(FullText.starting(with: reading.lastWord))", expecting: .wordMisspelt)
        }
    }

    private func isInAnyTitle(_ word: String) throws -> Bool {
        try reader.connection.hasAny("title_search WHERE title_search MATCH \(FullText.all([word]))")
    }

    /// The movie that `match` gives for the text, if it passes the filters. A title as it is typed needs no such help.
    private func matchedMovie() throws -> Int? {
        let isBareTitle = name.ids.isEmpty && readings.count == 1
        let isAnswered =
            isBareTitle ? has(.halfTyped) : name.ids.isEmpty && hits.contains { $0.title == readings.first?.typed }
        let canMatch =
            try !reader.connection.isTitleSearchLagging || !reader.connection.movies(claiming: name.ids).isEmpty
        guard !plan.matchesNothing, !isAnswered, canMatch else { return nil }
        let (confidence, movies) = try reader.identify(name)
        guard confidence.joins, let movie = movies.first else { return nil }
        let query: SQL = "SELECT m.id FROM \(Ordering.tablesFromMovies) WHERE m.id = \(movie) AND \(plan.test)"
        return try reader.connection.ids(of: query).first
    }

    /// In the order that was asked for. `ids` come by relevance, which decides among equals.
    private func sorted(_ ids: [Int]) throws -> [Int] {
        if let ranking {
            let found = try Matches(.movies(Selection.all(of: ids)), connection: reader.connection)
            return try PackedListing(query.listOrder, isReversed: query.isReversed, ranking: ranking, matches: found)?
                .ids(after: nil, limit: .max) ?? ids
        }
        guard let ordering = candidates.ordering else { return query.isReversed ? ids.reversed() : ids }
        guard query.sort != .random else {
            let shuffle = Shuffle(seed: query.seed, lastID: SearchDocument.movieMask)
            return ids.map(shuffle.place(of:)).sorted().map(shuffle.id(at:))
        }
        let sorted: SQL = """
            SELECT m.id FROM \(Ordering.tables(of: ids))
            \(ordering.join) ORDER BY \(ordering.column) \(ordering.direction) NULLS LAST, j.key
            """
        return try reader.connection.ids(of: sorted)
    }

    private static func terms(forTitle squashed: String) -> [String] {
        ([""] + SearchDocument.articles).map { SearchDocument.term(wholeTitle: $0 + squashed) }
    }

    private enum Share { case all, some }

    /// A question gets more candidates than are shown, since the index cannot tell which of them fit best.
    private var breadth: Int { max(depth, min(depth * 2, 200)) }

    /// Judges the first candidates that the full-text index has, and says whether they were all of them.
    @discardableResult
    private mutating func find(
        _ question: String, year: Int? = nil, atLeast fewest: Int = 0, expecting fit: SearchText.Fit
    ) throws -> Share {
        let limit = max(breadth, fewest)
        let found = try candidates.matching(question, year: year, limit: limit)
        try take(found, expecting: fit)
        if found.count == limit { hasUnseenMatches = true }
        return found.count == limit ? .some : .all
    }

    /// A loose question, which spares a costly exact one if it has few answers. Returns whether it had.
    private mutating func findAllIfFew(_ words: [String]) throws -> Bool {
        let sql = "SELECT rowid FROM title_search WHERE title_search MATCH ? LIMIT 1 OFFSET ?"
        guard try reader.connection.integer(sql, FullText.all(words), breadth - 1) == nil else { return false }
        try find(FullText.all(words), expecting: .wordMisspelt)
        return true
    }

    private mutating func take(_ found: [Candidate], expecting fit: SearchText.Fit) throws {
        for candidate in found where seen.insert(candidate.id).inserted {
            if let hit = try judge.hit(for: candidate, expecting: fit) { hits.append(hit) }
        }
    }
}
