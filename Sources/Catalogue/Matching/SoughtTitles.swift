import Encodings
import MovieModel
import SQLite

/// The titles for which some listing seeks a match, and which of them are owed a fresh look.
///
/// A film can be a listing's match only if they share a form of their titles, and have years that are close. So each
/// seeker leaves those forms here as clues, and a change to a film marks the seekers that have left one of its own.
final class SoughtTitles {
    private let connection: Connection
    private let words: TitleWords = TitleWords()
    private let forms: TitleForms = TitleForms()
    private var feeds: FeedRules = FeedRules()
    private(set) var isAnySought: Bool = false
    private var sought: [(clue: TitleAndYear, place: TitleAndYear)] = []
    private var touched: [TitleAndYear] = []
    /// Goes up whenever a title comes to be owed a look.
    private(set) var marks: Int = 0

    init(_ connection: Connection) { self.connection = connection }

    func begin(feeds: FeedRules) throws {
        self.feeds = feeds
        isAnySought = try connection.hasAny("sought")
    }

    /// Nil for a listing that has no title to be looked for under.
    func place(of facts: Facts) -> TitleAndYear? { TitleAndYear(of: facts, words: words) }

    /// For a listing that is to be matched afresh, or that no longer seeks.
    func noteSeeker(_ facts: Facts, as reference: Listing.Reference) {
        guard let place = place(of: facts) else { return }
        if let id = feeds.link(of: reference)?.foremost { sought.append((TitleAndYear(id: id), place)) }
        let isWeighed = feeds.match(of: reference) == .best
        facts.forEachTitle { title, _ in
            forms.forEach(of: title) { form, _ in
                if isWeighed || form.part == .whole {
                    sought.append((TitleAndYear(hash: form.core, year: facts.year), place))
                }
            }
        }
    }

    /// For a listing that has come, changed or gone. `years` are those of all its film's listings.
    func noteCandidate(_ facts: Facts, years: [Int?]) {
        guard isAnySought, facts.kind != .tvEpisode else { return }
        if feeds.hasLinks {
            touched += ([facts.ids.imdb?.description].compactMap(\.self) + facts.ids.secondary).map(
                TitleAndYear.init(id:))
        }
        facts.forEachTitle { title, isAlternate in
            guard feeds.isAnyWeighing || !isAlternate else { return }
            forms.forEach(of: title) { form, _ in
                for year in years { touched.append(TitleAndYear(hash: form.core, year: year)) }
            }
        }
    }

    /// For a listing that has come, changed or gone, whether or not it seeks a match itself.
    func note(_ facts: Facts, as reference: Listing.Reference, years: @autoclosure () -> [Int?]) {
        let isSeeker = feeds.seeksMatch(facts, as: reference)
        if isSeeker { noteSeeker(facts, as: reference) }
        if isAnySought, !isSeeker || !facts.ids.isEmpty { noteCandidate(facts, years: years()) }
    }

    func flush() throws {
        defer { discard() }
        guard !sought.isEmpty else { return try markTouched() }
        marks += 1
        let seek = try Upsert(
            "INSERT OR IGNORE INTO sought VALUES (?1, ?2, 1)",
            orElse: "UPDATE OR FAIL sought SET is_owed = 1 WHERE clue = ?1 AND place = ?2 AND NOT is_owed",
            connection: connection)
        for (clue, place) in sought.sorted(by: <) { try seek.run(.integer(clue.number), .integer(place.number)) }
        try markTouched()
    }

    func discard() {
        sought = []
        touched = []
    }

    /// In ascending order, so that those of one title are together.
    func owed(after last: Int, limit: Int) throws -> [TitleAndYear] {
        try connection.integers(
            "SELECT DISTINCT place FROM sought WHERE is_owed AND place > ? ORDER BY place LIMIT ?", last, limit
        )
        .map(TitleAndYear.init)
    }

    func markSettled(_ place: TitleAndYear, isStillSought: Bool) throws {
        let change = isStillSought ? "UPDATE OR FAIL sought SET is_owed = 0" : "DELETE FROM sought"
        try connection.run("\(change) WHERE place = ? AND is_owed", place.number)
    }

    /// Marks the seekers that have no year, and those whose year is close enough.
    private func markTouched() throws {
        guard !touched.isEmpty else { return }
        let statement = try connection.statement(
            """
            UPDATE OR FAIL sought SET is_owed = 1
            WHERE clue BETWEEN ?1 & ~\(TitleAndYear.yearMask) AND ?1 + ?2 AND NOT is_owed
                AND (clue >= ?1 - ?2 OR clue & \(TitleAndYear.yearMask) = 0)
            """)
        statement.bind(.integer(feeds.isAnyWeighing ? Verdict.yearTolerance : 0), at: 2)
        var last: TitleAndYear?
        for clue in touched.sorted() where exchange(&last, with: clue) != clue {
            statement.bind(.integer(clue.number), at: 1)
            try statement.run()
            marks += connection.changes
        }
    }
}
