import MovieModel
import SQLite

/// A query's filters in one snapshot of the store, in the two forms in which they can be tried.
struct QueryPlan {
    /// The query's, without what the store settles at once.
    let condition: Condition
    /// Whether the movie in `movie m` and `score s` is a match. It suits a few movies that were found in another way.
    let test: SQL
    /// Why the result may not be what was meant, as whole sentences.
    let warnings: [String]
    private let compiler: ConditionCompiler

    init(_ query: MovieQuery, warns: Bool = true, reader: StoreReader) throws {
        for profile in query.namedProfiles { try reader.directory.require(profile: profile) }
        let names = NameLookup(reader: reader)
        compiler = ConditionCompiler(names: names)
        warnings =
            warns
            ? try QueryWarnings(names: names, audience: query.sort == .recommended ? query.audience : []).all(
                for: query) : []
        condition = try query.condition.replacing { criterion, _ in
            guard case .genre(let genre) = criterion else { return nil }
            return try names.hashes(ofGenre: genre).isEmpty ? false : nil
        }
        test = try compiler.sql(for: condition)
    }

    var matchesNothing: Bool { condition == .never }
    var matchesEverything: Bool { condition == .always }

    /// Those of the whole catalogue.
    func matches() throws -> Matches {
        try Matches(SieveCompiler(rows: compiler).sieve(for: condition), connection: compiler.names.connection)
    }
}

extension StoreReader {
    /// For a condition of the program's own, which needs no warnings.
    func matches(of condition: Condition) throws -> Matches {
        var query = MovieQuery()
        query.condition = condition
        return try QueryPlan(query, warns: false, reader: self).matches()
    }
}
