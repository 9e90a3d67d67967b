import Encodings
import MovieModel
import MovieStore
import SyncAPI
import SyncEngine

extension Route {
    private static let paging: [Parameter] = [
        Parameter("cursor", "CURSOR", "The next of the page before"),
        Parameter(
            "format", "FORMAT", "radarr gives the bare array that Radarr polls, of all matches unless limited",
            choices: MovieFormat.allCases.map(\.rawValue)),
    ]
    private static let page: (ContentType, JSON) = (
        .json, .oneOf(.schema("Page"), .schema("Count"), .list(of: .schema("RadarrMovie")))
    )

    static let movies: [Route] = [
        Route(
            method: "GET", path: "/v1/movies", summary: "Movies, filtered and sorted",
            parameters: MovieQuery.parameters + paging, response: page
        ) { call in
            try await call.sendMovies(titled: nil)
        },
        Route(
            method: "GET", path: "/v1/search", summary: "Movies by title, best first",
            parameters: [Parameter("q", "TEXT", "A title, a title and year, or a file name")] + MovieQuery.parameters
                + paging,
            response: page
        ) { call in
            guard let text = call.arguments["q"] else {
                throw Failure(.usage, "q is missing", hint: "Ask for /v1/search?q=TITLE.")
            }
            try await call.sendMovies(titled: text)
        },
        Route(
            method: "GET", path: "/v1/movies/{id}", summary: "One movie in full",
            response: (.json, .schema("MovieCard"))
        ) { call in
            call.reply(try await call.engine.mainContext.read(in: .lookup) { try $0.show(call.subject) })
        },
        Route(
            method: "POST", path: "/v1/sql", summary: "One SELECT over the documented views",
            parameters: [Parameter.timeout],
            requestSchema: "Statement", response: (.json, .schema("Rows"))
        ) { call in
            guard let body = JSON(parsing: call.exchange.request.body), let sql = body["sql"].string,
                body["parameters"] == .null || body["parameters"] == .array(body["parameters"].elements)
            else {
                throw Failure(
                    .usage, "the body is not a statement", hint: #"Send {"sql": "SELECT …", "parameters": []}."#)
            }
            let seconds = try call.arguments.value("timeout", expecting: "up to 60 seconds") {
                Double($0).flatMap { $0 > 0 && $0 <= 60 ? $0 : nil }
            }
            let query = GuardedQuery(
                sql: sql, parameters: body["parameters"].elements, timeLimit: .seconds(seconds ?? 10))
            call.reply(try await call.engine.mainContext.run(query), as: .json)
        },
    ]
}

private enum MovieFormat: String, CaseIterable {
    case json, radarr
}

extension Call {
    /// Reads a page, lets go of the store, and only then writes to the client; so any limit takes flat memory.
    fileprivate func sendMovies(titled title: String?) async throws {
        let isRadarr = try arguments.choice("format") == MovieFormat.radarr
        let query = try isRadarr ? Radarr.narrowed(MovieQuery(arguments, defaultLimit: .max)) : MovieQuery(arguments)
        guard !query.isCounting else {
            return reply(
                try await engine.mainContext.read { store in
                    try title.map { try store.count($0, query) } ?? store.count(query)
                })
        }
        // A sorted search reads every match, as a list may.
        let lane: MainContext.Lane = title != nil && query.sort == nil && !query.isReversed ? .search : .list
        var cursor = arguments["cursor"]
        var remaining = query.limit
        var isFirst = true
        let text = ByteBuffer()
        text.append(isRadarr ? "[" : "{\"movies\":[")
        while true {
            // It is asked for each page, so a first import that begins meanwhile breaks the list off.
            if isRadarr { try await engine.scheduler.requireCompleteCatalogue(for: query) }
            let page = try await engine.mainContext.read(in: lane) { [cursor, limit = min(remaining, 1000)] store in
                try title.map { try store.search($0, query, after: cursor, limit: limit) }
                    ?? store.list(query, after: cursor, limit: limit)
            }
            for case let entry? in page.movies.lazy.map({ isRadarr ? Radarr.entry(for: $0.json) : $0.json }) {
                if !isFirst { text.append(.comma) }
                entry.write(to: text)
                isFirst = false
            }
            cursor = page.next
            remaining = remaining - page.movies.count
            let isLast = cursor == nil || remaining == 0
            if isLast {
                text.append(
                    text: isRadarr
                        ? "]\n"
                        : "],\"next\":\(cursor.json.text),\"truncated\":\(page.isTruncated),\"warnings\":\(page.warnings.json.text)}\n"
                )
            }
            if isLast, !exchange.hasResponded { return reply(Array(text.bytes), as: .json) }
            beginStream(of: .json)
            try await exchange.send(Array(text.bytes))
            text.removeAll()
            if isLast { return exchange.endStream() }
        }
    }
}
