import Encodings
import MovieModel

/// Writes a `MovieRow` into the tables that it is spread over.
final class MovieTables {
    private let connection: Connection
    private let movies: RowInserter
    private let details: RowInserter
    private let scores: RowInserter
    private let credits: RowInserter
    private let titles: RowInserter
    private let episodes: RowInserter
    let listings: RowInserter
    private let all: [RowInserter]
    /// Holds text that waiting rows borrow.
    private let arena: Arena = Arena()

    private var genreSets: RecentValues<Int> = RecentValues()

    init(_ connection: Connection) throws {
        func inserter(_ table: String, _ columns: String) throws -> RowInserter {
            try RowInserter(
                into: table, columns: columns.split(separator: " ").map(String.init), connection: connection)
        }
        self.connection = connection
        movies = try inserter("movie", "id imdb_id kind title original_title year runtime genre_set adult feed")
        details = try inserter(
            "detail", "movie key tmdb_id wikidata_id release_date losing_titles poster_url extra overview")
        scores = try inserter("score", "movie rating votes popularity")
        credits = try inserter("credit_list", "movie list")
        titles = try inserter("title_list", "movie list")
        episodes = try inserter("episode", "movie series season number")
        listings = try inserter("listing", "feed key movie hash")
        all = [movies, details, scores, credits, titles, episodes, listings]
    }

    /// The row's text must last until `flush()`.
    func insert(_ row: MovieRow, as movie: Int) throws {
        let facts = row.facts
        let key = row.owner?.key
        let isKeyedByIMDb = row.isKeyedByIMDb
        try movies.insert(
            .integer(movie), Value(isKeyedByIMDb ? key : facts.ids.imdb.map { arena.copy($0.description) }),
            Value(facts.kind?.rawValue), Value(facts.title), Value(facts.storedOriginalTitle), Value(facts.year),
            Value(facts.runtimeMinutes), Value(try facts.genres.map(genreSet)), Value(facts.adult.map { $0 ? 1 : 0 }),
            Value(row.owner?.feed))
        try insertSideRows(of: row, as: movie, ownKey: isKeyedByIMDb ? nil : key)
    }

    /// Leaves the indexed columns alone where it can, since each touched entry is another page to write.
    func replace(_ movie: Int, _ old: MovieRow, with new: MovieRow) throws {
        let facts = new.facts
        guard facts.ids.imdb == old.facts.ids.imdb, facts.year == old.facts.year else {
            try delete(movie)
            return try insert(new, as: movie)
        }
        try deleteSideRows(of: movie)
        try connection.run(
            """
            UPDATE movie SET kind = ?, title = ?, original_title = ?, runtime = ?, genre_set = ?, adult = ?, feed = ?
            WHERE id = ?
            """, facts.kind?.rawValue, facts.title, facts.storedOriginalTitle, facts.runtimeMinutes,
            facts.genres.map(genreSet), facts.adult, new.owner?.feed, movie)
        try insertSideRows(of: new, as: movie, ownKey: new.isKeyedByIMDb ? nil : new.owner?.key)
    }

    func delete(_ movie: Int) throws {
        try deleteSideRows(of: movie)
        try connection.run("DELETE FROM movie WHERE id = ?", movie)
    }

    private func insertSideRows(of row: MovieRow, as movie: Int, ownKey: Bytes?) throws {
        let facts = row.facts
        let id = Value.integer(movie)
        let hasText = ownKey != nil || row.losingTitles != nil || facts.releaseDate != nil || facts.overview != nil
        let hasLinks = facts.ids.tmdb != nil || facts.ids.wikidata != nil || facts.posterURL != nil
        if hasText || hasLinks || facts.extra != nil {
            try details.insert(
                id, Value(ownKey), Value(facts.ids.tmdb), Value(facts.ids.wikidataText.map(arena.copy)),
                Value(facts.releaseDate), Value(row.losingTitles), Value(facts.posterURL), Value(facts.extra),
                Value(facts.overview))
        }
        if !facts.scores.isEmpty {
            try scores.insert(id, Value(facts.scores.rating), Value(facts.scores.votes), Value(facts.scores.popularity))
        }
        if let list = facts.credits { try credits.insert(id, .text(list)) }
        if let list = facts.alternateTitles { try titles.insert(id, .text(list)) }
        if facts.hasEpisode {
            try episodes.insert(id, Value(facts.series?.number), Value(facts.season), Value(facts.episodeNumber))
        }
    }

    private func deleteSideRows(of movie: Int) throws {
        try flush()
        for sql in Self.deletions { try connection.run(sql, movie) }
    }

    private static let deletions: [String] = ["detail", "score", "credit_list", "title_list", "episode"]
        .map { "DELETE FROM \($0) WHERE movie = ?" }

    func setScores(of movie: Int, to scores: Scores) throws {
        guard !scores.isEmpty else { return try connection.run("DELETE FROM score WHERE movie = ?", movie) }
        try connection.run(
            "INSERT OR REPLACE INTO score VALUES (?, ?, ?, ?)", movie, scores.rating, scores.votes, scores.popularity)
    }

    func flush() throws {
        for inserter in all { try inserter.flush() }
        arena.reset()
    }

    /// Forgets the waiting rows and what is cached of the tables, as after a rollback.
    func discard() {
        for inserter in all { inserter.discard() }
        arena.reset()
        genreSets = RecentValues()
    }

    /// Millions of movies share a few thousand lists of genres.
    private func genreSet(_ list: Bytes) throws -> Int {
        let hash = list.stableHash
        if let known = genreSets[hash] { return known }

        let id = try connection.integer("SELECT id FROM genre_set WHERE list = ?", list) ?? addGenreSet(list)
        genreSets[hash] = id
        return id
    }

    private func addGenreSet(_ list: Bytes) throws -> Int {
        let id = (try connection.integer("SELECT max(id) FROM genre_set") ?? -1) + 1
        try connection.run("INSERT INTO genre_set VALUES (?, ?)", id, list)
        let words = TitleWords()
        for genre in JSON(parsing: list)?.strings ?? [] {
            try connection.run(
                "INSERT OR IGNORE INTO genre_member VALUES (?, ?, ?)", id, genre, genre.withBytes(words.nameHash))
        }
        return id
    }
}

extension MovieRow {
    fileprivate var isKeyedByIMDb: Bool { facts.ids.imdb?.isWritten(as: owner?.key ?? .empty) ?? false }
}

extension Facts {
    fileprivate var storedOriginalTitle: Bytes? { originalTitle.map { $0.equals(title ?? .empty) ? .empty : $0 } }
}
