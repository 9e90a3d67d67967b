import Encodings
import MovieModel
import SQLite

/// All that the catalogue's tables hold of one movie. Its text is borrowed.
struct MovieRow {
    var facts: Facts
    /// The movie's only listing, whose facts these are; nil if it has several.
    var owner: (feed: Int, key: Bytes)?
    /// The titles of other listings, as a JSON array.
    var losingTitles: Bytes?
    /// The credits of other listings, in the form of `Facts.credits`.
    var losingCredits: Bytes?

    private static let query: String = """
        SELECT m.imdb_id, m.kind, m.title, m.original_title, m.year, m.runtime, g.list, m.adult, m.feed,
            d.key, d.tmdb_id, d.wikidata_id, d.release_date, d.losing_titles, d.poster_url, d.extra, d.overview,
            s.rating, s.votes, s.popularity, c.list, t.list, e.series, e.season, e.number,
            d.certification, d.entries, c.losing,
            d.original_language, d.countries, d.digital_date, d.collection, d.services
        FROM movie m
        LEFT JOIN genre_set g ON g.id = m.genre_set
        LEFT JOIN detail d ON d.movie = m.id
        LEFT JOIN score s ON s.movie = m.id
        LEFT JOIN credit_list c ON c.movie = m.id
        LEFT JOIN title_list t ON t.movie = m.id
        LEFT JOIN episode e ON e.movie = m.id
        WHERE m.id = ?
        """

    /// For a movie that some other row names.
    static func require(_ id: Int, from connection: Connection, into arena: Arena) throws -> MovieRow {
        guard let row = try load(id, from: connection, into: arena) else {
            throw Failure.corruptStore("movie \(id) is missing")
        }
        return row
    }

    static func load(_ id: Int, from connection: Connection, into arena: Arena) throws -> MovieRow? {
        try connection.one(query, id) { row in
            func text(_ column: Int32) -> Bytes? { row.bytes(column).map(arena.copy) }
            var facts = Facts()
            facts.ids = ExternalIDs(
                imdb: row.bytes(0).flatMap { IMDbID($0) }, tmdb: row.integer(10),
                wikidata: row.bytes(11).flatMap(ExternalIDs.wikidata))
            facts.kind = row.integer(1).flatMap(Kind.init)
            facts.title = text(2)
            facts.originalTitle = text(3).flatMap { $0.isEmpty ? facts.title : $0 }
            facts.year = row.integer(4)
            facts.runtimeMinutes = row.integer(5)
            facts.genres = text(6)
            facts.adult = row.integer(7).map { $0 == 1 }
            facts.releaseDate = text(12)
            facts.posterURL = text(14)
            facts.extra = text(15)
            facts.overview = text(16)
            facts.scores = row.scores(from: 17)
            facts.credits = text(20)
            facts.alternateTitles = text(21)
            facts.series = row.integer(22).map(IMDbID.init)
            facts.season = row.integer(23)
            facts.episodeNumber = row.integer(24)
            facts.certification = text(25)
            facts.entries = text(26)
            facts.originalLanguage = text(28)
            facts.countries = text(29)
            facts.digitalDate = text(30)
            facts.collection = text(31)
            facts.services = text(32)
            let owner = row.integer(8).map { ($0, text(9) ?? text(0) ?? .empty) }
            return MovieRow(facts: facts, owner: owner, losingTitles: text(13), losingCredits: text(27))
        }
    }

    /// Calls `body` with every title of the movie, and whether it is one of the two that the movie shows.
    func forEachTitle(unescapingIn buffer: ByteBuffer, _ body: (_ title: Bytes, _ isShown: Bool) -> Void) {
        let title = facts.title ?? .empty
        body(title, true)
        if let original = facts.originalTitle, !original.equals(title) { body(original, true) }
        func offer(_ other: Bytes) { if !other.equals(title) { body(other, false) } }
        losingTitles?.forEachLeadingValue(unescapingIn: buffer) { text, _ in offer(text) }
        facts.alternateTitles?.forEachLeadingValue(unescapingIn: buffer) { text, _ in offer(text) }
    }
}
