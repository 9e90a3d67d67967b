import Encodings
import MovieModel
import SQLite

/// A query's filters as SQL over `movie m` and `score s`.
///
/// A unary plus keeps SQLite from using that column's index, since the sort decides which index is walked.
struct Conditions {
    /// A query for some movies' ids.
    struct Subset {
        let sql: String
        let arguments: [any Bindable]
    }

    private(set) var clauses: [String] = []
    private(set) var arguments: [any Bindable] = []
    /// Whether only movies with scores can pass.
    private(set) var needsScores: Bool = false
    /// Whether it is certain already that nothing passes.
    private(set) var matchesNothing: Bool = false
    /// A small set that holds every match, and so is the best place to start.
    private(set) var narrowest: Subset?
    /// Why the result may not be what was meant, as whole sentences.
    private(set) var warnings: [String] = []

    /// Sorting this many rows is quicker than walking an index in the hope of meeting them.
    static var narrowLimit: Int { 20_000 }

    let reader: StoreReader
    var connection: Connection { reader.connection }

    /// The filters that tend to leave the fewest movies come last, so that theirs is the narrowest set.
    init(_ query: MovieQuery, reader: StoreReader) throws {
        self.reader = reader
        for filter in query.filters { addBounds(of: filter) }
        for filter in query.filters { try addGenres(of: filter) }
        for filter in query.filters { try addDetails(of: filter) }
        for filter in query.filters { try addFeeds(of: filter) }
        for filter in query.filters { try addEntries(of: filter) }
        for filter in query.filters { try addPeople(of: filter) }
        for filter in query.filters { try addSeries(of: filter) }
        if query.sort == .position, let name = query.onlyFeed,
            try !exists("SELECT 1 FROM entry WHERE feed = \(reader.id(ofFeed: name)) AND position IS NOT NULL")
        {
            warn("The feed \(name) has no positions.", hint: "With ranked = yes, they are the order of its records.")
        }
        if narrowest == nil, let years = query.first(\.years) {
            let movies = Subset(
                sql: "SELECT id FROM movie WHERE year BETWEEN ? AND ?", arguments: [years.lowerBound, years.upperBound])
            try narrow(to: movies, ifFewerThan: 2000)
        }
    }

    /// All of them as one, which is true if there are none.
    var sql: String { (["1"] + clauses).joined(separator: " AND ") }

    private mutating func addBounds(of filter: MovieFilter) {
        if let years = filter.years { add("+m.year BETWEEN ? AND ?", years.lowerBound, years.upperBound) }
        if !filter.kinds.isEmpty { add("(1 << ifnull(m.kind, 0)) & ?", KindSet(filter.kinds).bits) }
        if let runtime = filter.maxRuntime { add("m.runtime <= ?", runtime) }
        if let rating = filter.minRating {
            add("+s.rating >= ?", rating)
            needsScores = true
        }
        if let votes = filter.minVotes, votes > 0 {
            add("+s.votes >= ?", votes)
            needsScores = true
        }
    }

    private mutating func addGenres(of filter: MovieFilter) throws {
        for genre in filter.genres.distinct(by: Genres.synonyms) {
            if let test = try test(forGenre: genre) { add(test) } else { matchesNothing = true }
        }
        for genre in filter.excludedGenres.distinct(by: Genres.synonyms) {
            if let test = try test(forGenre: genre) { add("NOT \(test)") }
        }
    }

    /// Nil if no movie has it.
    private mutating func test(forGenre genre: String) throws -> String? {
        let stored = try Genres.synonyms(of: genre).map { $0.withBytes(TitleWords().nameHash) }.filter {
            try exists("SELECT 1 FROM genre_member WHERE hash = \($0)")
        }
        guard stored.isEmpty else {
            let hashes = stored.map(String.init).joined(separator: ", ")
            return "EXISTS (SELECT 1 FROM genre_member WHERE genre_set = m.genre_set AND +hash IN (\(hashes)))"
        }
        let known = try connection.all("SELECT DISTINCT genre FROM genre_member LIMIT 5000") { $0.string(0) ?? "" }
        let hint = genre.contains(",") ? "Give each genre a filter of its own." : genre.suggestion(from: known)
        warn("No movie has the genre \(genre.quoted()).", hint: hint)
        return nil
    }

    private mutating func addFeeds(of filter: MovieFilter) throws {
        for feed in try filter.excludedFeeds.distinct().map(reader.id(ofFeed:)) {
            add("NOT \(Self.isListed(by: [feed]))")
        }
        for feed in try filter.feeds.distinct().map(reader.id(ofFeed:)) {
            add(Self.isListed(by: [feed]))
            let listings = try connection.integer("SELECT listings FROM feed WHERE id = ?", feed) ?? 0
            if listings <= Self.narrowLimit {
                narrowest = Subset(sql: "SELECT movie FROM listing WHERE feed = ?", arguments: [feed])
            }
        }
    }

    static func isListed(by feeds: [Int]) -> String {
        let list = feeds.map(String.init).joined(separator: ", ")
        return "ifnull(m.feed IN (\(list)), EXISTS (SELECT 1 FROM member WHERE movie = m.id AND feed IN (\(list))))"
    }

    private mutating func addPeople(of filter: MovieFilter) throws {
        let questions = try filter.people.map { try filmography(of: $0).question }.distinct()
        if !questions.isEmpty {
            let sql = "SELECT rowid FROM person_search WHERE person_search MATCH ?"
            require(Subset(sql: sql, arguments: [questions.joined(separator: " AND ")]))
        }
        for (names, group) in [(filter.actors, CreditGroup.cast), (filter.directors, .directors)] {
            for name in names.distinct() {
                let movies = try filmography(of: name).movies(in: group)
                require(Subset(sql: "SELECT value FROM json_each(?)", arguments: [movies.json]))
            }
        }
    }

    private mutating func filmography(of name: String) throws -> Filmography {
        let filmography = try Filmography(name, connection: connection)
        guard try filmography.isEmpty else { return filmography }
        let meant = try reader.findPeople(name).first?.name.flatMap { $0.plain == name.plain ? nil : $0 }
        warn(
            "No movie credits \(name.quoted()).", hint: try meant.map { "Did you mean \($0)?" } ?? reader.lackOfPeople()
        )
        return filmography
    }

    private mutating func addSeries(of filter: MovieFilter) throws {
        if let season = filter.season {
            add("EXISTS (SELECT 1 FROM episode WHERE movie = m.id AND season = ?)", season)
            if filter.series == nil, try !exists("SELECT 1 FROM episode") {
                warn("No movie has a season.", hint: StoreReader.episodesHint)
            }
        }
        guard let reference = filter.series else { return }
        let series = try reader.series(reference).number
        require(Subset(sql: "SELECT movie FROM episode WHERE series = ?", arguments: [series]))
        if try !exists("SELECT 1 FROM episode WHERE series = \(series)") {
            warn("No episode belongs to \(reference.quoted()).", hint: StoreReader.episodesHint)
        }
    }

    private mutating func require(_ movies: Subset) {
        clauses.append("+m.id IN (\(movies.sql))")
        arguments += movies.arguments
        narrowest = movies
    }

    mutating func narrow(to movies: Subset, ifFewerThan limit: Int) throws {
        let beyond = try connection.all("\(movies.sql) LIMIT 1 OFFSET \(limit)", arguments: movies.arguments) { $0[0] }
        if beyond.isEmpty { narrowest = movies }
    }

    mutating func add(_ clause: String, _ values: any Bindable...) { add(clause, arguments: values) }

    mutating func add(_ clause: String, arguments values: [any Bindable]) {
        clauses.append(clause)
        arguments += values
    }

    mutating func warn(_ cause: String, hint: String?) {
        warnings.append(hint.map { "\(cause) \($0)" } ?? cause)
    }

    func exists(_ query: String) throws -> Bool { try connection.integer("\(query) LIMIT 1") != nil }
}
