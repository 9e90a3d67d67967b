import Encodings
import MovieModel
import SQLite

/// The movies that pass a query's filters, in its order and a page at a time.
protocol MovieListing {
    func ids(after cursor: Cursor?, limit: Int) throws -> [Int]
    func cursor(at id: Int) throws -> Cursor
}

/// Walks a sort's index. The order has three stretches: the cursor's ties, the later values, and the missing ones.
struct SortedListing: MovieListing {
    private let sort: MovieQuery.Sort
    private let ordering: Ordering
    private let query: MovieQuery
    private let conditions: Conditions
    private let connection: Connection

    init(_ query: MovieQuery, by sort: MovieQuery.Sort, conditions: Conditions, reader: StoreReader) throws {
        self.query = query
        self.sort = sort
        self.conditions = conditions
        ordering = try Ordering(sort, of: query, reader: reader)
        connection = reader.connection
    }

    private var column: String { ordering.column }

    /// The filter on the sort's own column, which can then bound the walk.
    private var bound: (sql: String, arguments: [any Bindable])? {
        switch sort {
        case .rating: query.first(\.minRating).map { ("s.rating >= ?", [$0]) }
        case .votes: query.first(\.minVotes).flatMap { $0 > 0 ? ("s.votes >= ?", [$0]) : nil }
        case .year: query.first(\.years).map { ("m.year BETWEEN ? AND ?", [$0.lowerBound, $0.upperBound]) }
        case .myRating: query.first(\.minMyRating).map { ("x.rating >= ?", [$0]) }
        case .watched: query.first(\.watched).map { ("x.watched >= ?", [$0.lowerBound]) }
        default: nil
        }
    }

    func cursor(at id: Int) throws -> Cursor {
        let query = "SELECT \(column) FROM \(Ordering.tablesFromMovies) \(ordering.join) WHERE m.id = ?"
        return Cursor(sort: sort, value: try connection.one(query, id) { $0.json(0) } ?? .null, id: id)
    }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {
        guard !conditions.matchesNothing else { return [] }
        var found: [Int] = []
        func read(_ clause: String, _ arguments: [any Bindable], order: String, from tables: String) throws {
            guard found.count < limit else { return }
            found += try select(clause, arguments, order: order, from: tables, limit: limit - found.count)
        }
        let isAmongMissing = cursor?.value == JSON.null
        let byID = "\(ordering.id) \(ordering.idsAscend ? "ASC" : "DESC")"
        if !isAmongMissing {
            if let cursor {
                let ties = "\(column) = ? AND \(ordering.id) \(ordering.idsAscend ? ">" : "<") ?"
                try read(ties, [cursor.value, cursor.id], order: byID, from: ordering.tablesFromColumn)
            }
            let later = cursor == nil ? "\(column) IS NOT NULL" : "\(column) \(ordering.ascends ? ">" : "<") ?"
            try read(
                [later, bound?.sql].compactMap(\.self).joined(separator: " AND "),
                (cursor.map { [$0.value] } ?? []) + (bound?.arguments ?? []),
                order: "\(column) \(ordering.direction), \(byID)", from: ordering.tablesFromColumn)
        }
        if sort != .added, bound == nil {
            let last = isAmongMissing ? cursor?.id ?? 0 : 0
            let id = conditions.needsScores ? "s.movie" : "m.id"
            let tables = conditions.needsScores ? Ordering.tablesFromScores : Ordering.tablesFromMovies
            try read("\(column) IS NULL AND \(id) > ?", [last], order: id, from: "\(tables) \(ordering.join)")
        }
        return found
    }

    private func select(_ clause: String, _ values: [any Bindable], order: String, from tables: String, limit: Int)
        throws -> [Int]
    {
        let matches = conditions.selection(from: tables, joining: ordering.join)
        let sql = "SELECT m.id FROM \(matches.sql) AND \(clause) ORDER BY \(order) LIMIT ?"
        return try connection.all(sql, arguments: matches.arguments + values + [limit]) { $0[0] }
    }
}

extension Conditions {
    /// The tables and the WHERE clause of the matches. It starts from the narrowest set, or else from `tables`.
    func selection(from tables: String, joining join: String = "") -> (sql: String, arguments: [any Bindable]) {
        guard let narrowest else { return ("\(tables) WHERE \(sql)", arguments) }
        let narrowed = """
            (WITH some (movie) AS (\(narrowest.sql)) SELECT DISTINCT movie FROM some) n CROSS JOIN movie m ON m.id = n.movie
            LEFT JOIN score s NOT INDEXED ON s.movie = m.id \(join)
            """
        return ("\(narrowed) WHERE \(sql)", narrowest.arguments + arguments)
    }

    /// The same, in no particular order.
    var selection: (sql: String, arguments: [any Bindable]) {
        selection(from: needsScores ? Ordering.tablesFromScores : Ordering.tablesFromMovies)
    }
}
