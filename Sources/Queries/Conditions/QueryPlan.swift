import MovieModel
import SQLite

/// How a query's matches are best found in one snapshot of the store.
struct QueryPlan {
    /// Sorting this many rows is quicker than walking an index in the hope of meeting them.
    private static var narrowLimit: Int { 20_000 }

    /// The query's, without what the store settles at once.
    let condition: Condition
    /// Whether the movie in `movie m` and `score s` is a match.
    let test: SQL
    /// Whether only movies with scores can pass.
    let needsScores: Bool
    /// A small set of ids that holds every match, and so is the best place to start.
    private(set) var narrowest: SQL?
    /// Why the result may not be what was meant, as whole sentences.
    let warnings: [String]

    /// With `scope`, only those movies are looked at, and there are no warnings.
    init(_ query: MovieQuery, among scope: [Int]? = nil, reader: StoreReader) throws {
        for profile in query.namedProfiles { try reader.directory.require(profile: profile) }
        let names = NameLookup(reader: reader)
        let compiler = ConditionCompiler(names: names)
        warnings = scope == nil ? try QueryWarnings(names: names).all(for: query) : []
        narrowest = scope.map { "SELECT value FROM json_each(\($0.json))" }
        condition = try query.condition.cheapestFirst.replacing { criterion, _ in
            guard case .genre(let genre) = criterion else { return nil }
            return try names.hashes(ofGenre: genre).isEmpty ? false : nil
        }
        test = try compiler.sql(for: condition)
        let required = condition.required
        needsScores = required.contains { $0.aspect == .rating || $0.aspect == .votes }
        // The dearest criteria tend to leave the fewest movies.
        for criterion in required.reversed() where narrowest == nil {
            narrowest = try Self.fewMovies(for: criterion, compiler: compiler)
        }
    }

    var matchesNothing: Bool { condition == .never }
    var matchesEverything: Bool { condition == .always }

    /// The tables and the WHERE clause of the matches. It starts from the narrowest set, or else from `tables`.
    func selection(from tables: SQL, joining join: SQL = "") -> SQL {
        guard let narrowest else { return "\(tables) WHERE \(test)" }
        return """
            (WITH some (movie) AS (\(narrowest)) SELECT DISTINCT movie FROM some) n CROSS JOIN movie m ON m.id = n.movie
            LEFT JOIN score s NOT INDEXED ON s.movie = m.id \(join) WHERE \(test)
            """
    }

    /// The same, in no particular order.
    var selection: SQL { selection(from: tables) }

    var tables: SQL { needsScores ? Ordering.tablesFromScores : Ordering.tablesFromMovies }

    /// A query for a set that has all the movies which meet the criterion, if that is small.
    private static func fewMovies(for criterion: Criterion, compiler: ConditionCompiler) throws -> SQL? {
        let reader = compiler.names.reader
        func ifFewer(than limit: Int, _ movies: SQL?) throws -> SQL? {
            try movies.flatMap { try reader.connection.ids(of: "\($0) LIMIT 1 OFFSET \(limit)").isEmpty ? $0 : nil }
        }
        let movies = try compiler.movies(meeting: criterion)
        switch criterion {
        case .person, .series:
            return movies
        case .feed(let name):
            let isSmall: SQL = "feed WHERE name = \(name) AND listings <= \(narrowLimit)"
            return try reader.connection.hasAny(isSmall) ? movies : nil
        case .detail(.services, _):
            return try ifFewer(than: 5000, "SELECT movie FROM detail WHERE services IS NOT NULL")
        case .years:
            return try ifFewer(than: 2000, movies)
        default:
            return try ifFewer(than: narrowLimit, movies)
        }
    }
}

extension Condition {
    /// SQLite tries the parts in their order, and stops at the first that decides.
    fileprivate var cheapestFirst: Condition {
        func sorted(_ parts: [Condition]) -> [Condition] { parts.map(\.cheapestFirst).sorted { $0.cost < $1.cost } }
        return switch self {
        case .meets: self
        case .not(let inner): .not(inner.cheapestFirst)
        case .all(let parts): .all(sorted(parts))
        case .any(let parts): .any(sorted(parts))
        }
    }

    private var cost: Int { criteria.map(\.cost).max() ?? 0 }
}

extension Criterion {
    fileprivate var cost: Int {
        switch self {
        case .years, .kinds, .maxRuntime: 0
        case .minRating, .minVotes: 1
        case .genre: 2
        case .detail, .outDigitally: 3
        case .feed: 4
        case .minMyRating, .watched, .seen, .wanted: 5
        case .person, .season: 6
        case .series: 7
        }
    }
}
