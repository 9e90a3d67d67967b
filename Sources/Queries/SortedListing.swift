import Encodings
import MovieModel
import SQLite

/// The movies that pass a query's filters, in its order and a page at a time.
protocol MovieListing {
    func ids(after cursor: Cursor?, limit: Int) throws -> [Int]
    func cursor(at id: Int) throws -> Cursor
}

/// Leaves a sort to SQLite. The order has three stretches: the cursor's ties, the later values, and the missing ones.
struct SortedListing: MovieListing {
    /// Sorting this many rows is quicker than walking a table in the hope of meeting them.
    private static var mostListed: Int { 20_000 }

    private let sort: MovieQuery.Sort
    private let ordering: Ordering
    private let test: SQL
    /// All the matches, if they are few.
    private let few: [Int]?
    private let connection: Connection

    init(sort: MovieQuery.Sort, ordering: Ordering, test: SQL, matches: Matches) throws {
        self.sort = sort
        self.ordering = ordering
        self.test = test
        connection = matches.connection
        let some = try matches.ids(upTo: Self.mostListed + 1)
        few = some.count <= Self.mostListed ? some : nil
    }

    private var column: SQL { ordering.column }

    func cursor(at id: Int) throws -> Cursor {
        let query: SQL = "SELECT \(column) FROM \(Ordering.tablesFromMovies) \(ordering.join) WHERE m.id = \(id)"
        return Cursor(sort: sort, value: try connection.rows(of: query) { $0.json(0) }.first ?? .null, id: id)
    }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {

        var found: [Int] = []
        func read(_ stretch: SQL, order: SQL, from tables: SQL) throws {
            guard found.count < limit else { return }
            let matches: SQL =
                few.map { "\(Ordering.tables(of: $0)) \(ordering.join) WHERE 1" } ?? "\(tables) WHERE \(test)"
            found += try connection.ids(
                of: "SELECT m.id FROM \(matches) AND \(stretch) ORDER BY \(order) LIMIT \(limit - found.count)")
        }
        let isAmongMissing = cursor?.value == JSON.null
        let byID: SQL = "\(ordering.id) \(raw: ordering.idsAscend ? "ASC" : "DESC")"
        if !isAmongMissing {
            var later: SQL = "\(column) IS NOT NULL"
            if let cursor {
                let isAfter: SQL = "\(ordering.id) \(raw: ordering.idsAscend ? ">" : "<") \(cursor.id)"
                try read("\(column) = \(cursor.value) AND \(isAfter)", order: byID, from: ordering.tablesFromColumn)
                later = "\(column) \(raw: ordering.ascends ? ">" : "<") \(cursor.value)"
            }
            let order: SQL = "\(column) \(ordering.direction), \(byID)"
            try read("\(later) AND \(ordering.bound ?? "1")", order: order, from: ordering.tablesFromColumn)
        }
        if ordering.bound == nil {
            let last = isAmongMissing ? cursor?.id ?? 0 : 0
            try read(
                "\(column) IS NULL AND m.id > \(last)", order: "m.id",
                from: "\(Ordering.tablesFromMovies) \(ordering.join)")
        }
        return found
    }
}
