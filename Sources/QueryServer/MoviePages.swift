import Encodings
import MovieModel
import Queries
import SyncAPI
import SyncEngine

/// A walk through the pages of a list or a search, up to its limit.
struct MoviePages: Sendable {
    private static var pageSize: Int { 1000 }

    let query: MovieQuery
    private let title: String?
    private let fields: FieldChoice
    private var cursor: String?
    private var count: Int = 0
    private var hasBegun: Bool = false
    private(set) var isAtEnd: Bool = false

    init(of query: MovieQuery, titled title: String?, after cursor: String?, fields: FieldChoice) {
        self.fields = fields
        self.query = query
        self.title = title
        self.cursor = cursor
    }

    /// A sorted search reads every match, as a list may.
    var lane: MainContext.Lane { title != nil && query.sort == nil && !query.isReversed ? .search : .list }

    func next(from store: StoreReader) throws -> MoviePage {
        let limit = min(query.limit - count, Self.pageSize)
        return try title.map { try store.search($0, query, after: cursor, limit: limit) }
            ?? store.list(query, after: cursor, limit: limit)
    }

    /// Moves past the page, and returns its part of the JSON.
    mutating func text(of page: MoviePage, adding warnings: [String] = []) -> String {
        let opening = !hasBegun ? "{\"movies\":[" : page.movies.isEmpty || count == 0 ? "" : ","
        let rows = opening + page.movies.map { fields.apply(to: $0.json).text }.joined(separator: ",")
        pass(page)
        guard isAtEnd else { return rows }
        let next = query.hasSavedLimit ? nil : page.next
        let all = page.warnings + warnings
        return rows + "],\"next\":\(next.json.text),\"truncated\":\(page.isTruncated),\"warnings\":\(all.json.text)}\n"
    }

    /// Those of all the pages.
    func ids(from store: StoreReader) throws -> [Int] {
        guard title != nil || cursor != nil else { return try store.members(of: query).ids }
        var rest = self
        var ids: [Int] = []
        while !rest.isAtEnd {
            let page = try rest.next(from: store)
            ids += page.movies.compactMap(\.id)
            rest.pass(page)
        }
        return ids
    }

    private mutating func pass(_ page: MoviePage) {
        hasBegun = true
        cursor = page.next
        count += page.movies.count
        isAtEnd = cursor == nil || count == query.limit
    }
}
