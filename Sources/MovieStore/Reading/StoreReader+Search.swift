import MovieModel

extension StoreReader {
    /// Movies by title, best first, up to `Search.mostMatches` of them.
    package func search(_ text: String, _ query: MovieQuery, after cursor: String?, limit: Int) throws -> MoviePage {
        let place = try cursor.map(SearchCursor.init) ?? SearchCursor(for: query)
        return try snapshot {
            var search = try Search(text, query: query, depth: place.depth, reader: self)
            var ids = try search.run()
            let reachesEnd = ids.count - place.offset <= limit
            if reachesEnd, search.hasUnseenMatches, place.depth < Search.mostMatches {
                // Earlier pages had the first look's order, so what a deeper look adds comes after it.
                search = try Search(text, query: query, depth: Search.mostMatches, reader: self)
                let given = Set(ids)
                ids += try search.run().filter { !given.contains($0) }
            }
            let rest = ids.prefix(Search.mostMatches).dropFirst(place.offset)
            let movies = try movies(rest.prefix(limit))
            let isLast = movies.count == rest.count
            let next = SearchCursor(depth: place.depth, offset: place.offset + movies.count)
            return MoviePage(
                movies: movies, next: isLast || movies.isEmpty ? nil : next.text, token: try Token.head(in: connection),
                isTruncated: isLast && (search.hasUnseenMatches || ids.count > Search.mostMatches))
        }
    }
}

/// How deep the first page of a search looked, and how many movies have been given since.
private struct SearchCursor {
    let depth: Int
    let offset: Int

    var text: String { "\(depth)-\(offset)" }
}

extension SearchCursor {
    /// A sorted search looks at everything at once, since a deeper look could add to the front of its order.
    init(for query: MovieQuery) {
        let wanted = max(200, min(query.limit, Search.mostMatches - 1) + 1)
        self.init(depth: query.sort == nil ? wanted : Search.mostMatches, offset: 0)
    }

    init(_ text: String) throws {
        let numbers = text.split(separator: "-").map { Int($0) ?? -1 }
        guard numbers.count == 2, (1...Search.mostMatches).contains(numbers[0]), numbers[1] >= 0 else {
            throw Failure.badCursor
        }
        self.init(depth: numbers[0], offset: numbers[1])
    }
}
