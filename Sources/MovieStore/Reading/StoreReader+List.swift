import Encodings
import FoundationEssentials
import MovieModel
import SyncAPI

extension StoreReader {
    /// One page, which may be shorter than `limit` and still have a `next`.
    package func list(_ query: MovieQuery, after cursor: String?, limit: Int, budget: Int = MoviePage.byteBudget) throws
        -> MoviePage
    {
        try snapshot {
            let listing = try SortedListing(query, reader: self)
            let found = try listing.positions(
                after: cursor.map { try Cursor($0, sort: listing.sort) }, limit: limit + 1)
            let movies = try movies(found.prefix(limit).map(\.id), budget: budget)
            let next = movies.count < found.count && !movies.isEmpty ? found[movies.count - 1].text : nil
            return MoviePage(movies: movies, next: next, token: try Token.head(in: connection))
        }
    }
}

/// A movie's place in an order, so that the next page starts there however the catalogue has changed.
private struct Cursor {
    let sort: MovieQuery.Sort
    let value: JSON
    let id: Int

    var text: String {
        String(
            Data(([sort.rawValue.json, value, id.json].json.text).utf8).base64EncodedString().map(Self.urlSafe).filter {
                $0 != "="
            })
    }

    private static func urlSafe(_ character: Character) -> Character {
        ["+": "-", "/": "_", "-": "+", "_": "/"][character] ?? character
    }
}

extension Cursor {
    init(_ text: String, sort: MovieQuery.Sort) throws {
        let padded = String(text.map(Self.urlSafe)) + String(repeating: "=", count: (4 - text.count % 4) % 4)
        guard let json = Data(base64Encoded: padded).flatMap({ JSON(parsing: Array($0)) }),
            json[0].string == sort.rawValue,
            let id = json[2].integer
        else { throw Failure.badCursor }
        self.init(sort: sort, value: json[1], id: id)
    }
}

extension Failure {
    static let badCursor: Failure = Failure(
        .usage, "the cursor is not one that this query gave",
        hint: "Pass next back as cursor, with the same parameters.")
}

/// Walks a sort's index. The order has three stretches: the cursor's ties, the later values, and the missing ones.
private struct SortedListing {
    /// While a large first import has dropped the title index, that order covers only so many movies.
    private static var unindexedLimit: Int { 100_000 }

    let sort: MovieQuery.Sort
    private let query: MovieQuery
    private let conditions: Conditions
    private let connection: Connection

    init(_ query: MovieQuery, reader: StoreReader) throws {
        (self.query, sort, connection) = (query, query.sort ?? .votes, reader.connection)
        conditions = try Conditions(query, reader: reader)
    }

    private var column: String {
        switch sort {
        case .rating, .votes, .popularity: "s.\(sort.rawValue)"
        case .year: "m.year"
        case .title: "m.title COLLATE NOCASE"
        case .added: "m.id"
        }
    }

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

    func positions(after cursor: Cursor?, limit: Int) throws -> [Cursor] {
        guard !conditions.isHopeless else { return [] }
        var found: [Cursor] = []
        func read(_ clause: String, _ arguments: [any Bindable], order: String, fromScores: Bool) throws {
            if found.count < limit {
                found += try select(clause, arguments, order: order, fromScores: fromScores, limit: limit - found.count)
            }
        }
        let (id, beyond, direction) = (
            isByScore ? "s.movie" : "m.id", idsDescend ? "<" : ">", idsDescend ? "DESC" : "ASC"
        )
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
        -> [Cursor]
    {
        var tables =
            fromScores ? "score s CROSS JOIN movie m ON m.id = s.movie" : "movie m LEFT JOIN score s ON s.movie = m.id"
        var (clauses, arguments) = ([clause] + conditions.clauses, values + conditions.arguments)
        if let narrowest = conditions.narrowest {
            tables = "movie m NOT INDEXED LEFT JOIN score s NOT INDEXED ON s.movie = m.id"
            clauses.append("m.id IN (\(narrowest.sql))")
            arguments += narrowest.arguments
        } else if sort == .title, try !connection.hasIndex("movie_by_title") {
            clauses.append("m.id <= \(Self.unindexedLimit)")
        }
        let sql =
            "SELECT m.id, \(column) FROM \(tables) WHERE \(clauses.joined(separator: " AND ")) ORDER BY \(order) LIMIT ?"
        return try connection.all(sql, arguments: arguments + [limit]) {
            Cursor(sort: sort, value: $0.json(1), id: $0[0])
        }
    }
}
