import MovieModel

extension StoreReader {
    /// One page, which may be shorter than `limit` and still have a `next`.
    package func list(_ query: MovieQuery, after cursor: String?, limit: Int, budget: Int = MoviePage.byteBudget) throws
        -> MoviePage
    {
        try snapshot {
            let listing = try SortedListing(query, reader: self)
            let token = try Token.head(in: connection)
            let place = Lookahead.Place(query: query, cursor: cursor, token: token)
            var ahead = lookahead.take().flatMap { $0.place == place ? $0 : nil } ?? Lookahead(place: place)
            if ahead.ids.count <= limit, !ahead.reachesEnd {
                // Titles have no index, so each look is a scan; the further a client pages, the further it looks.
                ahead.span = max(limit + 1, listing.sort == .title ? min(ahead.span * 8, 250_000) : 0)
                ahead.ids = try listing.ids(
                    after: cursor.map { try Cursor($0, sort: listing.sort) }, limit: ahead.span)[...]
                ahead.reachesEnd = ahead.ids.count < ahead.span
            }
            let movies = try movies(ahead.ids.prefix(limit), budget: budget)
            ahead.ids = ahead.ids.dropFirst(movies.count)
            let next = ahead.ids.isEmpty ? nil : try movies.last?.id.map(listing.cursor)?.text
            ahead.place = Lookahead.Place(query: query, cursor: next, token: token)
            lookahead = next == nil ? nil : ahead
            return MoviePage(movies: movies, next: next, token: token)
        }
    }
}

/// The ids that follow the last page, good for the next one if no save has come between.
struct Lookahead {
    struct Place: Equatable {
        private var query: MovieQuery
        private let cursor: String?
        private let token: Token

        init(query: MovieQuery, cursor: String?, token: Token) {
            self.query = query
            self.cursor = cursor
            self.token = token
            self.query.limit = 0
        }
    }

    var place: Place
    var ids: ArraySlice<Int> = []
    var span: Int = 0
    var reachesEnd: Bool = false
}
