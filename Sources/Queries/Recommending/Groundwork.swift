import Catalogue
import Encodings
import MovieModel
import Recommending
import SQLite

/// What recommendations need to know of the whole catalogue and cannot work out each time. A reader keeps it up with the history.
struct Groundwork {
    /// Nil if nothing has been learnt.
    private(set) var modelFilms: String?
    /// By movie, its film's place in the model.
    private(set) var places: [Int: Int] = [:]
    /// The same from the most liked, and by block.
    private(set) var inOrder: [(place: Int, movie: Int)] = []
    private(set) var blocks: [Int: [(slot: Int, place: Int)]] = [:]
    /// By movie, the values that only TMDB has given it.
    private(set) var barred: [Int: SharedValues] = [:]
    /// By movie, what its other feeds say instead.
    private(set) var substitutes: [Int: Traits] = [:]
    private(set) var barredByBlock: [Int: [Int]] = [:]
    private(set) var filmCount: Int = 0
    private var placeOfID: [Int: Int] = [:]
    private var tmdbFeeds: [Int] = []
    private var token: Token?

    mutating func update(films: String?, reader: StoreReader) throws {
        let connection = reader.connection
        let head = try Token.head(in: connection)
        let feeds = try connection.integers("SELECT id FROM feed WHERE is_from_tmdb ORDER BY id")
        let isSameGround = films == modelFilms && feeds == tmdbFeeds && head.epoch == token?.epoch
        if isSameGround, head == token { return }
        let changed = isSameGround ? try token.flatMap(reader.movies(changedSince:)) : nil
        // An update that is interrupted leaves it to start afresh.
        token = nil
        let before = changed?.map { places[$0] }
        if let changed {
            for movie in changed {
                places[movie] = nil
                substitutes[movie] = nil
                barred[movie] = nil
            }
            try place("SELECT m.id, m.imdb_id FROM \(Ordering.tables(of: changed))", in: connection)
        } else {
            self = Groundwork(modelFilms: films, tmdbFeeds: feeds)
            let ids = films.flatMap { JSON(parsing: $0) }?.strings ?? []
            filmCount = ids.count
            for (place, id) in ids.enumerated() { placeOfID[id.withBytes { IMDbID($0) }?.number ?? 0] = place }
            try place(
                "SELECT id, imdb_id FROM movie WHERE imdb_id IN (SELECT value FROM json_each(\(films ?? "[]")))",
                in: connection)
        }
        try bar(among: changed.map(Selection.all(of:)), in: connection)
        if changed == nil || changed?.map({ places[$0] }) != before {
            inOrder = places.map { ($1, $0) }.sorted(by: <)
            blocks = Dictionary(grouping: places) { Selection.block(of: $0.key) }.mapValues {
                $0.map { (Selection.slot(of: $0), $1) }
            }
        }
        barredByBlock = Dictionary(grouping: barred.keys, by: Selection.block(of:))
        token = head
    }

    private mutating func place(_ query: SQL, in connection: Connection) throws {
        for (movie, id) in try connection.rows(of: query, read: { ($0[0], $0.bytes(1).flatMap { IMDbID($0) }) }) {
            places[movie] = id.flatMap { placeOfID[$0.number] }
        }
    }

    /// `scope` is by block, and nil for all movies.
    private mutating func bar(among scope: [Int: Selection]?, in connection: Connection) throws {
        let used = SharedValues(FieldSet(.year, .genres, .credits)).union([.rating, .votes])
        for feed in tmdbFeeds {
            for (block, listed) in try PackedTables(connection).marks(of: feed) {
                let movies = (scope.map { listed.intersection($0[block] ?? .none) } ?? listed).movies(of: block)
                guard !movies.isEmpty else { continue }
                // A movie's only listing has no row here.
                let query: SQL = """
                    SELECT j.value, feed, ifnull(shared, -1) FROM json_each(\(movies.description)) j LEFT JOIN member ON movie = j.value
                    """
                let rows = try connection.rows(of: query) {
                    (movie: $0[0], feed: $0.integer(1) ?? feed, values: SharedValues(rawValue: $0[2]))
                }
                for (movie, listings) in Dictionary(grouping: rows, by: \.movie) {
                    let given = listings.reduce(SharedValues()) { $0.union($1.values) }.intersection(used)
                    let onlyTMDBs = listings.filter { !tmdbFeeds.contains($0.feed) }.reduce(given) {
                        $0.subtracting($1.values)
                    }
                    barred[movie] = onlyTMDBs.isEmpty ? nil : onlyTMDBs
                    if !onlyTMDBs.isEmpty, listings.count > 1 {
                        substitutes[movie] = try substitute(for: movie, in: connection)
                    }
                }
            }
        }
    }

    private func substitute(for movie: Int, in connection: Connection) throws -> Traits {
        let arena = Arena()
        defer { extendLifetime(arena) }
        let others = try Listing.all(of: movie, from: connection, into: arena).filter {
            !tmdbFeeds.contains($0.reference.feed)
        }.map(\.facts)
        let scores = others.map(\.scores).max { ($0.votes ?? 0) < ($1.votes ?? 0) }
        let genres = others.compactMap(\.genres).first.flatMap { JSON(parsing: $0) }?.strings ?? []
        var traits = Traits()
        traits.votes = scores?.votes
        traits.rating = scores?.rating
        traits.year = others.compactMap(\.year).first
        traits.genres = genres.map { $0.withBytes(TitleWords().nameHash) }.sorted()
        return traits
    }
}

extension Groundwork {
    fileprivate init(modelFilms: String?, tmdbFeeds: [Int]) {
        self.init()
        self.modelFilms = modelFilms
        self.tmdbFeeds = tmdbFeeds
    }
}
