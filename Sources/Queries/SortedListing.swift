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
    let sort: MovieQuery.Sort
    let ordering: Ordering
    let plan: QueryPlan
    let connection: Connection

    private var column: SQL { ordering.column }

    func cursor(at id: Int) throws -> Cursor {
        let query: SQL = "SELECT \(column) FROM \(Ordering.tablesFromMovies) \(ordering.join) WHERE m.id = \(id)"
        return Cursor(sort: sort, value: try connection.rows(of: query) { $0.json(0) }.first ?? .null, id: id)
    }

    func ids(after cursor: Cursor?, limit: Int) throws -> [Int] {
        guard !plan.matchesNothing else { return [] }
        var found: [Int] = []
        func read(_ stretch: SQL, order: SQL, from tables: SQL) throws {
            guard found.count < limit else { return }
            let matches = plan.selection(from: tables, joining: ordering.join)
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
        if sort != .added, ordering.bound == nil {
            let last = isAmongMissing ? cursor?.id ?? 0 : 0
            let id: SQL = plan.needsScores ? "s.movie" : "m.id"
            try read("\(column) IS NULL AND \(id) > \(last)", order: id, from: "\(plan.tables) \(ordering.join)")
        }
        return found
    }
}
