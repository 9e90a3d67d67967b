import Encodings
import MovieModel

/// A title and a year, as one number. It is stored. Different titles can have the same, so it only says where to look.
struct TitleAndYear: Comparable {
    private static var yearBits: Int { 12 }

    let number: Int

    init(number: Int) { self.number = number }

    init(squashed: Bytes, year: Int) {
        number = SearchDocument.hash(ofWholeTitle: squashed) << Self.yearBits | year & (1 << Self.yearBits - 1)
    }

    var titleHash: Int { number >> Self.yearBits }
    var year: Int { number & (1 << Self.yearBits - 1) }

    static func < (left: TitleAndYear, right: TitleAndYear) -> Bool { left.number < right.number }
}

/// The titles for which some listing seeks a match, and which of them are owed a fresh look.
///
/// A match depends only on the listings of its title and year, so an edit marks those and nothing else.
final class SoughtTitles {
    private let connection: Connection
    private let words: TitleWords = TitleWords()
    private var isAnySought: Bool = false
    private var sought: [TitleAndYear] = []
    private var touched: [TitleAndYear] = []

    init(_ connection: Connection) { self.connection = connection }

    func begin() throws { isAnySought = try connection.integer("SELECT 1 FROM sought LIMIT 1") != nil }

    /// Nil where a listing cannot be matched by this title.
    func place(of title: Bytes?, in facts: Facts) -> TitleAndYear? {
        guard let title, let year = facts.year, facts.kind != .tvEpisode else { return nil }
        words.split(title)
        return words.squashed.isEmpty ? nil : TitleAndYear(squashed: words.squashed, year: year)
    }

    /// For a listing that has come, changed, gone or joined another movie.
    func note(_ facts: Facts, isSeeking: Bool) {
        if isSeeking {
            if let place = place(of: facts.title, in: facts) { sought.append(place) }
        } else if isAnySought {
            if let place = place(of: facts.title, in: facts) { touched.append(place) }
            guard !facts.originalTitle.equals(facts.title), let place = place(of: facts.originalTitle, in: facts) else {
                return
            }
            touched.append(place)
        }
    }

    func flush() throws {
        defer { discard() }
        for (places, sql) in [
            (sought, "INSERT OR IGNORE INTO sought VALUES (?, 1)"),
            (sought + touched, "UPDATE OR FAIL sought SET is_owed = 1 WHERE id = ? AND NOT is_owed"),
        ] where !places.isEmpty {
            let statement = try connection.statement(sql)
            for place in places.sorted() {
                statement.bind(.integer(place.number), at: 1)
                try statement.run()
            }
        }
    }

    func discard() {
        sought = []
        touched = []
    }

    /// In ascending order, so that those of one title are together.
    func owed(after last: Int, limit: Int) throws -> [TitleAndYear] {
        try connection.integers("SELECT id FROM sought WHERE is_owed AND id > ? ORDER BY id LIMIT ?", last, limit).map(
            TitleAndYear.init)
    }

    func markSettled(_ place: TitleAndYear, isStillSought: Bool) throws {
        let sql =
            isStillSought ? "UPDATE OR FAIL sought SET is_owed = 0 WHERE id = ?" : "DELETE FROM sought WHERE id = ?"
        try connection.run(sql, place.number)
    }
}
