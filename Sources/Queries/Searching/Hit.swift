import Encodings
import MovieModel
import SQLite

/// A movie whose title answers a search.
struct Hit {
    let id: Int
    let fit: SearchText.Fit
    /// The fit, and how far the year is from the one typed.
    let rank: Int
    let scores: Scores
    let title: String
    /// The title that fitted, where that is another.
    let matchedTitle: String?
    let isLiteral: Bool

    /// By the rank, and among equals the better-known.
    func precedes(_ other: Hit) -> Bool { relevance < other.relevance }

    private var relevance: (Int, Int, Double, Int, Int, Int) {
        (rank, -(scores.votes ?? 0), -(scores.popularity ?? 0), isLiteral ? 0 : 1, title.utf8.count, id)
    }
}

/// Tells how well candidates fit the readings of a text.
struct TitleJudge {
    let readings: [SearchText]
    /// The text, if it has no letter or digit.
    let symbols: String?
    let connection: Connection

    private let words: TitleWords = TitleWords()
    private let buffer: ByteBuffer = ByteBuffer()

    init(readings: [SearchText], symbols: String?, connection: Connection) {
        self.readings = readings
        self.symbols = symbols
        self.connection = connection
    }

    /// A film can have a hundred other titles, so those are read only if the shown ones fit worse than the index promised.
    func hit(for candidate: Candidate, expecting expected: SearchText.Fit) throws -> Hit? {
        let title = candidate.title?.string ?? ""
        var best: (fit: SearchText.Fit, rank: Int, title: String?)? = title == symbols ? (.exact, 0, nil) : nil
        func consider(_ text: Bytes, isShown: Bool) {
            words.split(text)
            for reading in readings {
                guard let fit = reading.fit(of: words, isShown: isShown) else { continue }
                let distance = reading.year.map { year in candidate.year.map { abs($0 - year) } ?? 1 } ?? 0
                let rank = fit.rank(yearsOff: distance)
                if rank < best?.rank ?? .max { best = (fit, rank, candidate.title.equals(text) ? nil : text.string) }
            }
        }
        for case let shown? in [candidate.title, candidate.originalTitle] { consider(shown, isShown: true) }
        if best.map({ $0.fit > expected }) ?? true {
            let sql =
                "SELECT losing_titles FROM detail WHERE movie = ?1 UNION ALL SELECT list FROM title_list WHERE movie = ?1"
            try connection.statement(sql).forEachRow([candidate.id]) { row in
                row.bytes(0)?.forEachLeadingValue(unescapingIn: buffer) { other, _ in consider(other, isShown: false) }
            }
        }
        return best.map { best in
            Hit(
                id: candidate.id, fit: best.fit, rank: best.rank, scores: candidate.scores, title: title,
                matchedTitle: best.title,
                isLiteral: readings.contains { $0.typed == title })
        }
    }
}
