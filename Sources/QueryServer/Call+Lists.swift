import Encodings
import MovieModel
import MovieStore
import SyncAPI
import SyncEngine

/// Lists and searches. Each page is read, the store is let go, and only then is the client written to; so any limit takes
/// flat memory.
extension Call {
    private static var pageSize: Int { 1000 }

    /// A search if there is a title, and else a list.
    func sendMovies(titled title: String?) async throws {
        let format: ListFormat? = arguments["format"]?.lowercased() == "json" ? nil : try arguments.choice("format")
        let asked = try MovieQuery(arguments, saved: engine.savedQueries, defaultLimit: format == nil ? 20 : .max)
        let query = try format?.narrowed(asked) ?? asked
        try await engine.requireReady(query, isForProgram: format != nil, reading: context)
        if query.isCounting {
            reply(
                try await context.read { store in try title.map { try store.count($0, query) } ?? store.count(query) })
        } else if let format {
            try await sendList(query, titled: title, as: format)
        } else {
            try await sendPages(query, titled: title)
        }
    }

    private func sendPages(_ query: MovieQuery, titled title: String?) async throws {
        var body = ChunkedBody(self, type: .json, opening: "{\"movies\":[", separator: ",")
        let last = try await forEachPage(query, titled: title) { movies in
            try await body.append(movies.map(\.json.text))
        }
        let next = query.hasSavedLimit ? nil : last.next
        try await body.finish(
            "],\"next\":\(next.json.text),\"truncated\":\(last.isTruncated),\"warnings\":\(last.warnings.json.text)}\n"
        )
    }

    private func sendList(_ query: MovieQuery, titled title: String?, as format: ListFormat) async throws {
        let type: ContentType = format == .rss ? .rss : format.isJSON ? .json : .text
        var body = ChunkedBody(
            self, type: type, opening: format.opening(name: query.savedQueries.first), separator: format.separator)
        func send(_ movies: [Movie]) async throws {
            // A first import or a removal that has begun meanwhile breaks the list off.
            try await engine.requireReady(query, isForProgram: true, reading: context)
            try await body.append(movies.compactMap { format.row(for: $0.json) })
        }
        if title == nil, arguments["cursor"] == nil {
            let ids = try await context.read { try $0.members(of: query).ids }
            for start in stride(from: 0, to: max(1, ids.count), by: Self.pageSize / 4) {
                try await send(context.read { try $0.movies(formerly: ids[start...].prefix(Self.pageSize / 4)) })
            }
        } else {
            _ = try await forEachPage(query, titled: title, send)
        }
        try await body.finish(format.closing)
    }

    /// Returns the last page.
    private func forEachPage(_ query: MovieQuery, titled title: String?, _ body: ([Movie]) async throws -> Void)
        async throws
        -> MoviePage
    {
        // A sorted search reads every match, as a list may.
        let lane: MainContext.Lane = title != nil && query.sort == nil && !query.isReversed ? .search : .list
        var cursor = arguments["cursor"]
        var remaining = query.limit
        while true {
            let page = try await context.read(in: lane) { [cursor, limit = min(remaining, Self.pageSize)] store in
                try title.map { try store.search($0, query, after: cursor, limit: limit) }
                    ?? store.list(query, after: cursor, limit: limit)
            }
            try await body(page.movies)
            cursor = page.next
            remaining -= page.movies.count
            if cursor == nil || remaining == 0 { return page }
        }
    }
}
