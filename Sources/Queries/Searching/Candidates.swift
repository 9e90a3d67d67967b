import Catalogue
import Encodings
import MovieModel
import SQLite

/// A movie that an index has for a text, with as much as is needed to judge most of them.
struct Candidate {
    let id: Int
    let title: Bytes?
    /// Nil where it is the title again.
    let originalTitle: Bytes?
    let year: Int?
    let scores: Scores
    let tier: Int
}

/// Asks the indexes for the movies that pass a query's filters. Their text lasts as long as this does.
struct Candidates {
    private static let columns: String =
        "m.id, m.title, nullif(m.original_title, ''), m.year, s.rating, s.votes, s.popularity"

    let plan: QueryPlan
    let ordering: Ordering?
    let connection: Connection
    private let arena: Arena = Arena()

    init(plan: QueryPlan, ordering: Ordering?, connection: Connection) {
        self.plan = plan
        self.ordering = ordering
        self.connection = connection
    }

    /// Of those that the full-text index has: the first in the order that was asked for, or else the best-known.
    func matching(_ question: String, year: Int?, limit: Int) throws -> [Candidate] {
        let order: SQL = ordering.map { "ORDER BY \($0.column) \($0.direction) NULLS LAST, s.votes DESC" } ?? ""
        let isOfYear: SQL = year.map { "m.year BETWEEN \($0 - 1) AND \($0 + 1)" } ?? "1"
        func matches(before end: Int, limit: Int) -> SQL {
            """
            SELECT \(raw: Self.columns), title_search.rowid >> \(raw: String(SearchDocument.movieBits))
            FROM title_search CROSS JOIN movie m ON m.id = title_search.rowid & \(raw: String(SearchDocument.movieMask))
            LEFT JOIN score s ON s.movie = m.id \(ordering?.join ?? "")
            WHERE title_search MATCH \(question) AND title_search.rowid < \(end) AND \(isOfYear) AND \(plan.test)
            \(order) LIMIT \(limit)
            """
        }
        let found = try read(matches(before: .max, limit: limit))
        // Within a tier the order is by id, so where one tier fills the page its best may lie further on.
        guard ordering == nil, found.count == limit, let last = found.last, last.tier == found[limit / 6].tier,
            !last.scores.isEmpty
        else { return found }
        let tierEnd = (last.tier + 1) << SearchDocument.movieBits
        let wholeTier = matches(before: tierEnd, limit: 2000 + limit)
        return try read("SELECT * FROM (\(wholeTier)) ORDER BY votes DESC, popularity DESC LIMIT \(limit)")
    }

    /// The best-known of the well-known movies whose titles start so.
    func starting(with text: String, limit: Int) throws -> [Candidate] {
        let considered = plan.matchesEverything ? limit * 8 : Int.max
        return try read(
            """
            SELECT \(raw: Self.columns), k.tier FROM (
                SELECT DISTINCT movie, tier FROM known_title
                WHERE direction = 0 AND title >= \(text) AND title < \(text + Self.beyond)
                ORDER BY tier LIMIT \(considered)) k
            CROSS JOIN movie m ON m.id = k.movie LEFT JOIN score s ON s.movie = m.id
            WHERE \(plan.test) ORDER BY s.votes DESC LIMIT \(limit)
            """)
    }

    /// The well-known titles that these words are one slip from, the best-known first.
    func corrections(of words: [String]) throws -> [String] {
        let letters = Array(words.joined(separator: " ").unicodeScalars)
        guard letters.count >= 3 else { return [] }
        // The letter between the halves is in neither, since a swap changes two.
        let halves: [(KnownTitles.Direction, [Unicode.Scalar], [Unicode.Scalar])] = [
            (.forwards, letters, Array(letters.prefix((letters.count - 1) / 2))),
            (.backwards, letters.reversed(), Array(letters.reversed().prefix(letters.count / 2))),
        ]
        let sql = "SELECT title, tier FROM known_title WHERE direction = ? AND title >= ? AND title < ?"
        var found: [(title: String, tier: Int)] = []
        for (direction, whole, half) in halves {
            let typed = Array(Self.text(whole).utf8)
            try connection.statement(sql).forEachRow([
                direction.rawValue, Self.text(half), Self.text(half) + Self.beyond,
            ]) { row in
                guard let title = row.bytes(0), SearchText.isTypo(typed, for: title) else { return }
                found.append(
                    (direction == .forwards ? title.string : Self.text(title.string.unicodeScalars.reversed()), row[1]))
            }
        }
        return found.sorted { $0.tier < $1.tier }.map(\.title).distinct()
    }

    /// It sorts after every letter.
    private static let beyond: String = "\u{10FFFF}"

    private static func text(_ letters: [Unicode.Scalar]) -> String { String(String.UnicodeScalarView(letters)) }

    private func read(_ query: SQL) throws -> [Candidate] {
        guard !plan.matchesNothing else { return [] }
        return try connection.rows(of: query) { row in
            Candidate(
                id: row[0], title: row.bytes(1).map(arena.copy), originalTitle: row.bytes(2).map(arena.copy),
                year: row.integer(3),
                scores: row.scores(from: 4), tier: row[7])
        }
    }
}
