import MovieModel

/// A sort as SQL over `movie m`, `score s` and, for some sorts, one more table `x`.
struct Ordering {
    /// What is sorted.
    let column: String
    let ascends: Bool
    /// Ties follow the direction in which their index is read.
    let idsAscend: Bool
    /// The table `x`, and what picks the one row of it that counts for a movie.
    private let extra: (table: String, condition: String)?

    /// A random order is not SQL's to make, and has the column of `added`.
    init(_ sort: MovieQuery.Sort, of query: MovieQuery, reader: StoreReader) throws {
        ascends = [.title, .position, .episode].contains(sort) != query.isReversed
        idsAscend = ![.year, .added].contains(sort) != query.isReversed
        switch sort {
        case .rating, .votes, .popularity: column = "s.\(sort.rawValue)"
        case .year: column = "m.year"
        case .title: column = "m.title COLLATE NOCASE"
        case .added, .random: column = "m.id"
        case .position: column = "x.position"
        case .myRating: column = "x.rating"
        case .watched: column = "x.watched"
        case .episode: column = "(x.season * 1000000 + ifnull(x.number, 999999))"
        }
        switch sort {
        case .position: extra = ("entry", Self.firstPosition(in: try reader.id(ofFeed: query.onlyFeed ?? "")))
        case .myRating: extra = ("entry", "x.is_latest_rating")
        case .watched:
            extra = ("entry", Self.lastViewing(until: query.filters.compactMap(\.watched?.upperBound).min() ?? "9999"))
        case .episode: extra = ("episode", "1")
        default: extra = nil
        }
    }

    var isByScore: Bool { column.hasPrefix("s.") }
    var direction: String { ascends ? "ASC" : "DESC" }

    /// The movie's id, in the table that has the column.
    var id: String { isByScore ? "s.movie" : extra == nil ? "m.id" : "x.movie" }

    /// What has to follow `movie m` and `score s`.
    var join: String { extra.map { "LEFT JOIN \($0.table) x ON x.movie = m.id AND \($0.condition)" } ?? "" }

    /// The tables, starting with the one that has the column, so that its index is walked.
    var tablesFromColumn: String {
        if isByScore { return Self.tablesFromScores }
        guard let extra else { return Self.tablesFromMovies }
        return
            "\(extra.table) x CROSS JOIN movie m ON m.id = x.movie AND \(extra.condition) LEFT JOIN score s ON s.movie = m.id"
    }

    static let tablesFromMovies: String = "movie m LEFT JOIN score s ON s.movie = m.id"
    static let tablesFromScores: String = "score s CROSS JOIN movie m ON m.id = s.movie"

    /// The unary plus keeps SQLite on the movie's few entries, and off the index of the whole feed.
    private static func firstPosition(in feed: Int) -> String {
        """
        x.feed = \(feed) AND x.number = (SELECT number FROM entry
            WHERE movie = x.movie AND +feed = \(feed) AND +position IS NOT NULL ORDER BY +position LIMIT 1)
        """
    }

    /// A day has only digits and hyphens, so it is safe in SQL.
    private static func lastViewing(until day: String) -> String {
        "x.number = (SELECT number FROM entry WHERE movie = x.movie AND +watched <= '\(day)' ORDER BY +watched DESC LIMIT 1)"
    }
}
