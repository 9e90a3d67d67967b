import Encodings
import MovieModel
import Queries
import SyncAPI
import SyncEngine

extension Route {
    static let queries: [Route] = [
        Route(
            method: "GET", path: "/v1/queries", summary: "The saved queries, with their counts and addresses",
            access: .published,
            parameters: [
                Parameter("brief", nil, "Only their filters, which takes no time"),
                Parameter("name", "NAME", "Only this one"),
            ],
            response: (.json, .list(of: .schema("Query")))
        ) { call in
            let isBrief = try call.arguments.isOn("brief")
            var rows: [JSON] = []
            for query in call.engine.savedQueries where [nil, query.name].contains(call.arguments["name"]) {
                rows.append(isBrief ? query.json : try await call.summary(of: query).json)
            }
            call.reply(call.discreet(rows, as: .query))
        },
        Route(
            method: "GET", path: "/v1/queries/{name}", summary: "A saved query's movies", access: .published,
            parameters: MovieQuery.parameters + paging, response: page
        ) { call in
            var named = call
            named.arguments.pairs.insert(("query", call.subject), at: 0)
            try await named.sendMovies(titled: nil)
        },
    ]
}

extension Call {
    /// A query that cannot be answered has an error in place of its count, so that it does not hide the others.
    fileprivate func summary(of saved: SavedQuery) async throws -> QuerySummary {
        var summary = QuerySummary()
        summary.saved = saved
        var tally: QueryTally?
        var query = MovieQuery()
        do {
            query = try saved.resolved(among: engine.savedQueries, today: engine.today)
            tally = try await context.read { [query] store in
                try store.snapshot { try QueryTally(query, engine: engine, in: store) }
            }
        } catch let failure as Failure where [.notReady, .notFound, .ambiguousID, .timeout].contains(failure.code) {
            summary.error = failure
        }
        summary.count = tally?.count
        summary.warnings = tally?.warnings ?? []
        for format in ListFormat.polled where (try? format.narrowed(query)) != nil {
            var row = QuerySummary.Format()
            row.format = format
            row.path = "\(summary.path)?format=\(format.rawValue)"
            row.rows = tally?.rows[format] ?? 0
            row.leftOut = tally?.leftOut[format] ?? 0
            row.error = summary.error ?? tally?.refusals[format]
            if row.leftOut > 0 { row.hint = remedy(for: format) }
            if row.leftOut > 0, row.rows == 0 { row.error = row.error ?? lackOfIDs(for: format) }
            summary.formats.append(row)
        }
        return summary
    }
}

/// How many of a query's movies each reader can use, and how many of its kinds it cannot for want of an id.
private struct QueryTally {
    let count: Int
    let warnings: [String]
    private(set) var rows: [ListFormat: Int] = [:]
    private(set) var leftOut: [ListFormat: Int] = [:]

    /// A format can rest on more feeds than its query does.
    private(set) var refusals: [ListFormat: Failure] = [:]

    init(_ query: MovieQuery, engine: Engine, in store: StoreReader) throws {
        try engine.requireReady(ListRequest(query), in: store)
        let members = try store.members(of: query)
        count = members.ids.count
        let isTooLarge = count > SavedQuery.mostFollowed
        warnings =
            members.warnings
            + (isTooLarge ? ["With over \(SavedQuery.mostFollowed.grouped) movies, it has no events."] : [])
        for format in ListFormat.polled {
            // A limit counts only the reader's kinds, so with one each format has movies of its own.
            guard let narrowed = try? format.narrowed(query) else { continue }
            do {
                try engine.requireReady(ListRequest(query, as: format), in: store)
            } catch let failure as Failure where failure.code == .notReady {
                refusals[format] = failure
            }
            let ids = query.limit == .max ? members.ids : try store.members(of: narrowed).ids
            try store.forEachIdentity(of: ids) { facts in
                guard format.takes(facts.kind ?? .movie) else { return }
                if format.hasReadersID(facts) {
                    rows[format, default: 0] += 1
                } else {
                    leftOut[format, default: 0] += 1
                }
            }
        }
    }
}
