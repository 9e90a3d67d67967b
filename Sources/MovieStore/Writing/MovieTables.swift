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
    private let buffer: ByteBuffer = ByteBuffer()
    private var genreSets: [UInt64: Int] = [:]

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
        let (facts, id) = (row.facts, Value.integer(movie))
        buffer.removeAll()
        facts.ids.imdb?.write(to: buffer)
        let key = row.owner?.key
        let isKeyedByIMDb = key?.equals(buffer.bytes) ?? false
        let imdb = isKeyedByIMDb ? key : buffer.isEmpty ? nil : arena.copy(buffer.bytes)
        let original = facts.originalTitle.map { $0.equals(facts.title ?? .empty) ? .empty : $0 }
        try movies.insert(
            id, Value(imdb), Value(facts.kind?.rawValue), Value(facts.title), Value(original), Value(facts.year),
            Value(facts.runtimeMinutes), Value(try facts.genres.map(genreSet)), Value(facts.adult.map { $0 ? 1 : 0 }),
            Value(row.owner?.feed))

        let ownKey = isKeyedByIMDb ? nil : key
        if ownKey ?? facts.releaseDate ?? row.losingTitles ?? facts.posterURL ?? facts.extra ?? facts.overview != nil
            || facts.ids.tmdb ?? facts.ids.wikidata != nil
        {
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

    func replace(_ movie: Int, with row: MovieRow) throws {
        try delete(movie)
        try insert(row, as: movie)
    }

    func delete(_ movie: Int) throws {
        try flush()
        try connection.run("DELETE FROM movie WHERE id = ?", movie)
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
        genreSets = [:]
    }

    /// Millions of movies share a few thousand lists of genres.
    private func genreSet(_ list: Bytes) throws -> Int {
        let hash = list.stableHash
        if let known = genreSets[hash] { return known }
        if genreSets.count >= 50_000 { genreSets = [:] }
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
