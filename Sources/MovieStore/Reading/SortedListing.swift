import Encodings
import MovieModel

/// Walks a sort's index. The order has three stretches: the cursor's ties, the later values, and the missing ones.
struct SortedListing {
    let sort: MovieQuery.Sort
    private let query: MovieQuery
    private let conditions: Conditions
    private let connection: Connection

    init(_ query: MovieQuery, reader: StoreReader) throws {
        self.query = query
        sort = query.sort ?? .votes
        connection = reader.connection
        conditions = try Conditions(query, reader: reader)
    }

    private var column: String { sort.column }
    private var isByScore: Bool { column.hasPrefix("s.") }
    /// Ties follow the direction in which their index is read.
    private var idsDescend: Bool { sort == .year || sort == .added }

    /// The filter on the sort's own column, which can then bound the walk.
    private var bound: (sql: String, arguments: [any Bindable])? {
        switch sort {
        case .rating: query.minRating.map { ("s.rating >= ?", [$0]) }
        case .votes: query.minVotes.flatMap { $0 > 0 ? ("s.votes >= ?", [$0]) : nil }
        case .year: query.years.map { ("m.year BETWEEN ? AND ?", [$0.lowerBound, $0.upperBound]) }
        default: nil
        }
    }

    func cursor(at id: Int) throws -> Cursor {
        let query = "SELECT \(column) FROM movie m LEFT JOIN score s ON s.movie = m.id WHERE m.id = ?"
        return Cursor(sort: sort, value: try connection.one(query, id) { $0.json(0) } ?? .null, id: id)
    }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {
        guard !conditions.matchesNothing else { return [] }
        var found: [Int] = []
        func read(_ clause: String, _ arguments: [any Bindable], order: String, fromScores: Bool) throws {
            if found.count < limit {
                found += try select(clause, arguments, order: order, fromScores: fromScores, limit: limit - found.count)
            }
        }
        let id = isByScore ? "s.movie" : "m.id"
        let beyond = idsDescend ? "<" : ">"
        let direction = idsDescend ? "DESC" : "ASC"
        if cursor?.value != JSON.null {
            if let cursor {
                try read(
                    "\(column) = ? AND \(id) \(beyond) ?", [cursor.value, cursor.id], order: "\(id) \(direction)",
                    fromScores: isByScore)
            }
            let later = cursor == nil ? "\(column) IS NOT NULL" : "\(column) \(sort == .title ? ">" : "<") ?"
            try read(
                [later, bound?.sql].compactMap(\.self).joined(separator: " AND "),
                (cursor.map { [$0.value] } ?? []) + (bound?.arguments ?? []),
                order: "\(column) \(sort == .title ? "ASC" : "DESC"), \(id) \(direction)", fromScores: isByScore)
        }
        if sort != .added, bound == nil {
            let last = cursor?.value == JSON.null ? cursor?.id ?? 0 : 0
            let id = conditions.needsScores ? "s.movie" : "m.id"
            try read("\(column) IS NULL AND \(id) > ?", [last], order: id, fromScores: conditions.needsScores)
        }
        return found
    }

    private func select(_ clause: String, _ values: [any Bindable], order: String, fromScores: Bool, limit: Int) throws
        -> [Int]
    {
        var tables =
            fromScores ? "score s CROSS JOIN movie m ON m.id = s.movie" : "movie m LEFT JOIN score s ON s.movie = m.id"
        var clauses = [clause] + conditions.clauses
        var arguments = values + conditions.arguments
        if let narrowest = conditions.narrowest {
            tables = "movie m NOT INDEXED LEFT JOIN score s NOT INDEXED ON s.movie = m.id"
            clauses.append("m.id IN (\(narrowest.sql))")
            arguments += narrowest.arguments
        }
        let sql =
            "SELECT m.id FROM \(tables) WHERE \(clauses.joined(separator: " AND ")) ORDER BY \(order) LIMIT ?"
        return try connection.all(sql, arguments: arguments + [limit]) { $0[0] }
    }
}

extension MovieQuery.Sort {
    /// What is sorted, in SQL over `movie m` and `score s`.
    var column: String {
        switch self {
        case .rating, .votes, .popularity: "s.\(rawValue)"
        case .year: "m.year"
        case .title: "m.title COLLATE NOCASE"
        case .added: "m.id"
        }
    }
}
