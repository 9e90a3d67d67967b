import Encodings
import MovieModel

/// Asks the index for candidates in ever more forgiving ways, and judges each by its titles.
///
/// The index gives the best-known matches first, so each question stops after `depth` of them.
struct Search {
    static var mostMatches: Int { 10_000 }

    private struct Hit {
        let id: Int
        let fit: SearchText.Fit
        /// The fit, and how far the year is from the one typed.
        let rank: Int
        let scores: Scores
        let title: String
        let isLiteral: Bool
    }

    private let name: FilmName
    private let readings: [SearchText]
    /// The text, if it has no letter or digit.
    private let symbols: String?
    private let query: MovieQuery
    /// Nil for the order of relevance.
    private let ordering: Ordering?
    let conditions: Conditions
    private let depth: Int
    private let reader: StoreReader
    private let words: TitleWords = TitleWords()
    private let buffer: ByteBuffer = ByteBuffer()
    private var seen: Set<Int> = []
    private var hits: [Hit] = []
    /// Whether a question had more answers than `depth`.
    private(set) var hasUnseenMatches: Bool = false

    init(_ text: String, query: MovieQuery, depth: Int, reader: StoreReader) throws {
        name = FilmName(text)
        readings = SearchText.readings(of: text, as: name)
        self.query = query
        ordering = try query.sort.map { try Ordering($0, of: query, reader: reader) }
        self.depth = depth
        self.reader = reader
        conditions = try Conditions(query, reader: reader)
        symbols = readings.isEmpty ? text.trimmed : nil
    }

    mutating func run() throws -> [Int] {
        if let symbols { try find(FullText.any([SearchDocument.term(wholeTitle: symbols)])) }
        for reading in readings { try findAsTyped(reading) }
        let meant = try matchedMovie()
        if meant == nil, !hits.contains(where: { $0.fit <= .allWords }) {
            for reading in readings.suffix(2) { try findMisspelt(reading) }
        }
        let found = hits.sorted(by: precedes).map(\.id)
        return try sorted(meant.map { meant in [meant] + found.filter { $0 != meant } } ?? found)
    }

    /// In the order that was asked for. `ids` come by relevance, which decides among equals.
    private func sorted(_ ids: [Int]) throws -> [Int] {
        guard let ordering else { return query.isReversed ? ids.reversed() : ids }
        guard query.sort != .random else {
            let shuffle = Shuffle(seed: query.seed, lastID: SearchDocument.movieMask)
            return ids.map(shuffle.place(of:)).sorted().map(shuffle.id(at:))
        }
        let sql = """
            SELECT m.id FROM json_each(?) j CROSS JOIN movie m ON m.id = j.value LEFT JOIN score s ON s.movie = m.id
            \(ordering.join) ORDER BY \(ordering.column) \(ordering.direction) NULLS LAST, j.key
            """
        return try reader.connection.integers(sql, ids.json)
    }

    /// The movie that `match` gives for the text, if it passes the filters. A title as it is typed needs no such help.
    private func matchedMovie() throws -> Int? {
        let isBareTitle = name.ids.isEmpty && readings.count == 1
        guard !conditions.matchesNothing, !isBareTitle || !hits.contains(where: { $0.fit <= .halfTyped }),
            !name.ids.isEmpty || !hits.contains(where: { $0.title == readings.first?.typed })
        else { return nil }
        let (confidence, movies) = try reader.identify(name)
        guard confidence.joins, let movie = movies.first else { return nil }
        let sql = "SELECT m.id FROM \(Ordering.tablesFromMovies) WHERE m.id = ? AND \(conditions.sql)"
        return try reader.connection.all(sql, arguments: [movie] + conditions.arguments) { $0[0] }.first
    }

    private mutating func findAsTyped(_ reading: SearchText) throws {
        let titles = ["", "the", "a", "an"].map { SearchDocument.term(wholeTitle: $0 + reading.squashed) }
        if let year = reading.year {
            for match in [FullText.any(titles), FullText.all(reading.words)] { try find(match, year: year) }
        }
        try find(FullText.any([titles[0]]))
        try find(FullText.any(Array(titles.dropFirst())))
        // A prefix is the one question for which FTS5 reads every match, so it is asked only when it has to be.
        let isFull = try find(FullText.all(reading.words)) == depth
        if isFull && ordering == nil { return }
        let others = Array(reading.words.dropLast())
        if !others.isEmpty, reading.lastWord.utf8.count < 4, try findAllIfFew(FullText.all(others)) { return }
        guard reading.lastWord.utf8.count >= 2 else { return }
        try find(FullText.all(others, and: FullText.starting(with: reading.lastWord)))
    }

    private mutating func findMisspelt(_ reading: SearchText) throws {
        let titles = SearchText.typoVariants(of: reading.squashed).map(SearchDocument.term(wholeTitle:))
        if !titles.isEmpty { try find(FullText.any(titles)) }
        guard reading.words.count <= 12 else { return }
        // A word that no title has must be the misspelt one; if there is none, any may be.
        let unknown = try reading.words.indices.filter { index in
            try reader.connection.integer(
                "SELECT rowid FROM title_search WHERE title_search MATCH ? LIMIT 1",
                FullText.all([reading.words[index]])) == nil
        }
        let suspects = reading.words.indices.distinct { reading.words[$0] }
        for index in unknown.isEmpty ? suspects : Array(unknown.prefix(1)) {
            var others = reading.words
            let typoVariants = SearchText.typoVariants(of: others.remove(at: index))
            if unknown.count == 2, unknown[1] == reading.words.count - 1 { others.removeLast() }
            if !others.isEmpty, try findAllIfFew(FullText.all(others)) { continue }
            if !typoVariants.isEmpty {
                try find(FullText.all(others, and: FullText.any(typoVariants)))
            }
        }
    }

    /// Judges the first candidates that the index has for `match`, and returns their number.
    @discardableResult
    private mutating func find(_ match: String, year: Int? = nil) throws -> Int {
        let found = try candidates(match, year: year)
        if found.count == depth { hasUnseenMatches = true }
        for id in found { try judge(id) }
        return found.count
    }

    /// For a loose question, which spares a costly exact one if it has few answers. Returns whether it had.
    private mutating func findAllIfFew(_ match: String) throws -> Bool {
        let found = try candidates(match, year: nil)
        for id in found { try judge(id) }
        return found.count < depth
    }

    /// Up to `depth` movies: the first in the order that was asked for, or else the best-known.
    private func candidates(_ match: String, year: Int?) throws -> [Int] {
        guard !conditions.matchesNothing else { return [] }
        let clauses = ["title_search MATCH ?"] + (year == nil ? [] : ["m.year BETWEEN ? AND ?"]) + conditions.clauses
        let years: [any Bindable] = year.map { [$0 - 1, $0 + 1] } ?? []
        let order = ordering.map { "ORDER BY \($0.column) \($0.direction) NULLS LAST, s.votes DESC" } ?? ""
        let matches = """
            SELECT m.id, title_search.rowid >> \(SearchDocument.movieBits), s.votes, s.popularity
            FROM title_search CROSS JOIN movie m ON m.id = title_search.rowid & \(SearchDocument.movieMask)
            LEFT JOIN score s ON s.movie = m.id \(ordering?.join ?? "")
            WHERE \(clauses.joined(separator: " AND ")) \(order) LIMIT ?
            """
        let arguments = [match] + years + conditions.arguments
        let found = try reader.connection.all(matches, arguments: arguments + [depth]) { (id: $0[0], tier: $0[1]) }
        // Within a tier the order is by id, so where one tier fills the page its best may lie further on.
        guard ordering == nil, found.count == depth, found[depth / 10].tier == found[depth - 1].tier else {
            return found.map(\.id)
        }
        return try reader.connection.all(
            "SELECT * FROM (\(matches)) ORDER BY votes DESC, popularity DESC LIMIT ?",
            arguments: arguments + [5000 + depth, depth]
        ) { $0[0] }
    }

    private mutating func judge(_ id: Int) throws {
        guard seen.insert(id).inserted, let row = try reader.row(id) else { return }
        var best: (fit: SearchText.Fit, rank: Int)? =
            symbols != nil && row.facts.title?.string == symbols ? (.exact, 0) : nil
        row.forEachTitle(unescapingIn: buffer) { title, isShown in
            words.split(title)
            for reading in readings {
                guard let fit = reading.fit(of: words, isShown: isShown) else { continue }
                let distance = reading.year.map { year in row.facts.year.map { abs($0 - year) } ?? 1 } ?? 0
                let rank = fit.rawValue * 2 + (distance <= 1 ? distance : 20)
                if rank < best?.rank ?? .max { best = (fit, rank) }
            }
        }
        guard let best else { return }
        let title = row.facts.title?.string ?? ""
        hits.append(
            Hit(
                id: id, fit: best.fit, rank: best.rank, scores: row.facts.scores, title: title,
                isLiteral: readings.contains { $0.typed == title }))
    }

    private func precedes(_ left: Hit, _ right: Hit) -> Bool {
        func relevance(_ hit: Hit) -> (Int, Int, Double, Int, Int, Int) {
            (
                hit.rank, -(hit.scores.votes ?? 0), -(hit.scores.popularity ?? 0), hit.isLiteral ? 0 : 1,
                hit.title.utf8.count, hit.id
            )
        }
        return relevance(left) < relevance(right)
    }
}
