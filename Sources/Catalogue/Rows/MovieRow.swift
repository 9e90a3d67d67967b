import Encodings
import MovieModel
import SQLite

/// All that the catalogue's tables hold of one movie. Its text is borrowed.
package struct MovieRow {
    package var facts: Facts
    /// The movie's only listing, whose facts these are; nil if it has several.
    package var owner: (feed: Int, key: Bytes)?
    /// The titles of other listings, as a JSON array.
    var losingTitles: Bytes?
    /// The credits of other listings, in the form of `Facts.credits`.
    var losingCredits: Bytes?

    /// Whether some of its listings have entries. It is known only of a row that was loaded.
    package var hasEntries: Bool = false
    /// The movie that this one's listing has joined, if this one only lingers. See `BulkMerge`.
    package var heir: Int?

    private static let query: String = {
        let columns = SideTable.all.flatMap { table in table.columnNames.map { "\(table.name).\($0)" } }
        let joins = SideTable.all.map { "LEFT JOIN \($0.name) ON \($0.name).movie = m.id" }
        return """
            SELECT m.imdb_id, m.feed, m.kind, m.title, m.original_title, m.year, m.runtime, g.list, m.adult,
                s.rating, s.votes, s.popularity, EXISTS (SELECT 1 FROM entry WHERE movie = m.id),
                (SELECT heir FROM lingering WHERE movie = m.id),
                \(columns.joined(separator: ", "))
            FROM movie m LEFT JOIN genre_set g ON g.id = m.genre_set LEFT JOIN score s ON s.movie = m.id
            \(joins.joined(separator: " ")) WHERE m.id = ?
            """
    }()

    /// For a movie that some other row names.
    package static func require(_ id: Int, from connection: Connection, into arena: Arena) throws -> MovieRow {
        guard let row = try load(id, from: connection, into: arena) else {
            throw Failure.corruptStore("movie \(id) is missing")
        }
        return row
    }

    package static func load(_ id: Int, from connection: Connection, into arena: Arena) throws -> MovieRow? {
        let statement = try connection.statement(query)
        defer { statement.reset() }
        statement.bind(.integer(id), at: 1)
        return try statement.step() ? MovieRow(reading: statement, into: arena) : nil
    }

    subscript(note: SideTable.Note) -> Bytes? {
        get {
            switch note {
            // The key of the only listing needs no column where it is the IMDb id.
            case .ownKey: owner.flatMap { facts.ids.imdb?.isWritten(as: $0.key) == true ? nil : $0.key }
            case .losingTitles: losingTitles
            case .losingCredits: losingCredits
            }
        }
        set {
            switch note {
            case .ownKey: if let newValue { owner?.key = newValue }
            case .losingTitles: losingTitles = newValue
            case .losingCredits: losingCredits = newValue
            }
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

extension MovieRow {
    /// For a movie that has only this listing.
    init(only listing: Listing.Reference, facts: Facts) {
        self.init(facts: facts, owner: (listing.feed, listing.key))
        self.facts.entries = nil
    }

    /// Reads the columns of `query`, from left to right.
    private init(reading row: Statement, into arena: Arena) {
        var column: Int32 = -1
        func next() -> Int32 {
            column += 1
            return column
        }
        func text() -> Bytes? { row.bytes(next()).map(arena.copy) }

        let imdbID = text()
        self.init(facts: Facts(), owner: row.integer(next()).map { ($0, imdbID ?? .empty) })
        facts[number: .imdbID] = imdbID.flatMap { IMDbID($0) }?.number
        facts[number: .kind] = row.integer(next())
        facts.title = text()
        // An original title that is the title is stored empty.
        facts.originalTitle = text().flatMap { [title = facts.title] in $0.isEmpty ? title : $0 }
        facts.year = row.integer(next())
        facts.runtimeMinutes = row.integer(next())
        facts.genres = text()
        facts[number: .adult] = row.integer(next())
        facts.scores = Scores(rating: row.real(next()), votes: row.integer(next()), popularity: row.real(next()))
        hasEntries = row[next()] == 1
        heir = row.integer(next())
        for table in SideTable.all {
            for (_, field) in table.columns {
                switch field.form {
                case .wikidataID: facts[number: field] = row.bytes(next()).flatMap(ExternalIDs.wikidata)
                case let form where form.isText: facts[text: field] = text()
                default: facts[number: field] = row.integer(next())
                }
            }
            for (_, note) in table.notes { self[note] = text() }
        }
    }
}

extension Connection {
    /// The feeds that list a movie.
    package func feeds(of movie: Int, row: MovieRow) throws -> [Int] {
        try row.owner.map { [$0.feed] } ?? integers("SELECT DISTINCT feed FROM member WHERE movie = ?", movie)
    }
}
