import Encodings
import MovieModel

/// A query's filters as SQL over `movie m` and `score s`.
///
/// A unary plus keeps SQLite from using that column's index, since the sort decides which index is walked.
struct Conditions {
    private(set) var clauses: [String] = []
    private(set) var arguments: [any Bindable] = []
    /// Whether only movies with scores can pass.
    private(set) var needsScores: Bool = false
    /// Whether it is certain already that nothing passes.
    private(set) var matchesNothing: Bool = false
    /// A small set of ids that holds every match, and so is the best place to start.
    private(set) var narrowest: (sql: String, arguments: [any Bindable])?

    /// Sorting this many rows is quicker than walking an index in the hope of meeting them.
    private static var narrowLimit: Int { 20_000 }

    init(_ query: MovieQuery, reader: StoreReader) throws {
        let connection = reader.connection
        if let years = query.years { add("+m.year BETWEEN ? AND ?", years.lowerBound, years.upperBound) }
        if !query.kinds.isEmpty { add("(1 << ifnull(m.kind, 0)) & ?", KindSet(query.kinds).bits) }
        if let runtime = query.maxRuntime { add("m.runtime <= ?", runtime) }
        if let rating = query.minRating { add("+s.rating >= ?", rating) }
        if let votes = query.minVotes, votes > 0 { add("+s.votes >= ?", votes) }
        needsScores = query.minRating != nil || (query.minVotes ?? 0) > 0

        for synonyms in query.genres.map(Genres.synonyms).distinct() {
            let stored = try synonyms.map { $0.withBytes(TitleWords().nameHash) }.filter {
                try connection.integer("SELECT 1 FROM genre_member WHERE hash = ? LIMIT 1", $0) != nil
            }
            let hashes = stored.map(String.init).joined(separator: ", ")
            add("EXISTS (SELECT 1 FROM genre_member WHERE genre_set = m.genre_set AND +hash IN (\(hashes)))")
            if stored.isEmpty { matchesNothing = true }
        }
        let isListed = "ifnull(m.feed = ?, EXISTS (SELECT 1 FROM member WHERE movie = m.id AND feed = ?))"
        for feed in try query.excludedFeeds.distinct().map(reader.id(ofFeed:)) { add("NOT \(isListed)", feed, feed) }
        for feed in try query.feeds.distinct().map(reader.id(ofFeed:)) {
            add(isListed, feed, feed)
            let listings = try connection.integer("SELECT listings FROM feed WHERE id = ?", feed) ?? 0
            if listings <= Self.narrowLimit {
                narrowest = ("SELECT movie FROM listing WHERE feed = ?", [feed])
            }
        }
        let credited = try query.people.map { try Self.expression(forPerson: $0, connection: connection) }.distinct()
        if !credited.isEmpty {
            let sql = "SELECT rowid FROM person_search WHERE person_search MATCH ?"
            let match = credited.joined(separator: " AND ")
            add("+m.id IN (\(sql))", match)
            narrowest = (sql, [match])
        }
        if narrowest == nil, let years = query.years {
            let sql = "SELECT id FROM movie WHERE year BETWEEN ? AND ?"
            if try connection.integer("\(sql) LIMIT 1 OFFSET 2000", years.lowerBound, years.upperBound) == nil {
                narrowest = (sql, [years.lowerBound, years.upperBound])
            }
        }
    }

    private mutating func add(_ clause: String, _ values: any Bindable...) {
        clauses.append(clause)
        arguments += values
    }

    private static func expression(forPerson name: String, connection: Connection) throws -> String {
        if let id = name.withBytes(ExternalIDs.person) { return String(id) }
        let hash = name.withBytes(TitleWords().nameHash)
        let ids = try connection.integers("SELECT id FROM person WHERE name_hash = ? LIMIT 5000", hash)
        return "(" + (["\"\(SearchDocument.term(hash: hash))\""] + ids.map(String.init)).joined(separator: " OR ")
            + ")"
    }
}
