import Encodings
import MovieModel

/// The only way in which movies change. Each change carries the search indexes, the history and the totals with it.
final class CatalogueEditor {
    struct Feed {
        let name: String
        let priority: Int
        let matches: Bool
    }

    let connection: Connection
    let tables: MovieTables
    /// Holds the text of rows loaded for one edit.
    let arena: Arena = Arena()
    private(set) var feeds: [Int: Feed] = [:]
    /// Whether a title, a year or an id may have changed, which can change what `match` finds.
    var needsMatching: Bool = false

    private let titleSearch: SearchIndex
    private let personSearch: SearchIndex
    private let document: SearchDocument = SearchDocument()
    /// Holds the terms that wait for the end of the transaction.
    private let termArena: Arena = Arena(blockSize: 64 << 10)
    let age: StoreAge
    private let oldContent: ByteBuffer = ByteBuffer()
    private let newContent: ByteBuffer = ByteBuffer()
    /// The end of the history as the transaction found it, and as it is now.
    private var start: Token = Token(epoch: 0, movie: 0, change: 0)
    private var head: Token = Token(epoch: 0, movie: 0, change: 0)
    private var addedMovies: Int = 0
    private let epoch: Int = .random(in: 0..<1 << 48)

    init(_ connection: Connection, age: StoreAge) throws {
        self.connection = connection
        self.age = age
        tables = try MovieTables(connection)
        titleSearch = try SearchIndex(table: "title_search", connection: connection)
        personSearch = try SearchIndex(table: "person_search", connection: connection)
    }

    var nextMovie: Int { head.movie + 1 }

    func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        defer { termArena.reset() }
        do {
            return try connection.transaction(writing: true) {
                try begin()
                let result = try body()
                try finish()
                return result
            }
        } catch {
            tables.discard()
            titleSearch.discard()
            personSearch.discard()
            throw error
        }
    }

    func load(_ movie: Int) throws -> MovieRow {
        try tables.flush()
        guard let row = try MovieRow.load(movie, from: connection, into: arena) else {
            throw Failure.corruptStore("movie \(movie) is missing")
        }
        return row
    }

    func listings(of movie: Int) throws -> [Listing] {
        try Listing.all(of: movie, row: load(movie), from: connection, into: arena)
    }

    /// Ends one edit, after which the rows that it loaded are gone.
    func endEdit() throws {
        try tables.flush()
        arena.reset()
    }

    /// `terms` must last until the transaction ends.
    func add(_ row: MovieRow, terms: SearchDocument.Terms? = nil) throws -> Int {
        head.movie += 1
        addedMovies += 1
        try tables.insert(row, as: head.movie)
        index(row, as: head.movie, terms: terms)
        return head.movie
    }

    /// Writes nothing if the rows are equal. `feedsChanged` is the one visible change that they cannot show.
    func replace(_ movie: Int, _ old: MovieRow, with new: MovieRow, feedsChanged: Bool = false) throws {
        for (row, content) in [(old, oldContent), (new, newContent)] {
            content.removeAll()
            row.facts.encodeContent(to: content)
        }
        let isSameContent = oldContent.bytes.equals(newContent.bytes)
        let isSameScores = old.facts.scores == new.facts.scores
        let isSameOtherwise =
            old.owner?.feed == new.owner?.feed && (old.owner?.key ?? .empty).equals(new.owner?.key ?? .empty)
            && (old.losingTitles ?? .empty).equals(new.losingTitles ?? .empty)
        if !isSameContent || !isSameOtherwise {
            try tables.replace(movie, old, with: new)
        } else if !isSameScores {
            try tables.setScores(of: movie, to: new.facts.scores)
        }
        unindex(old, as: movie)
        index(new, as: movie)
        if !isSameContent || feedsChanged || !isSameScores {
            try noteChange(to: movie, scoresOnly: isSameContent && !feedsChanged)
        }
    }

    /// The daily case: the movie is loaded only if its place in the search index moves.
    func replaceScores(of movie: Int, with new: Scores, changingTier: Bool) throws {
        guard changingTier else {
            try tables.setScores(of: movie, to: new)
            return try noteChange(to: movie, scoresOnly: true)
        }
        let before = try load(movie)
        var after = before
        after.facts.scores = new
        try replace(movie, before, with: after)
        try endEdit()
    }

    func remove(_ movie: Int, _ row: MovieRow, mergedInto heir: Int? = nil) throws {
        try tables.delete(movie)
        unindex(row, as: movie)
        addedMovies -= 1
        guard let number = nextChange(to: movie) else {
            // No client will hear of this movie, so no merge may name it.
            return try connection.run("UPDATE change SET merged_into = ? WHERE merged_into = ?", heir, movie)
        }
        try connection.run(
            "INSERT OR REPLACE INTO change VALUES (?1, ?2, ?2, ?3, ?4)", movie, number, age.seconds, heir)
    }

    func noteChange(to movie: Int, scoresOnly: Bool) throws {
        guard let number = nextChange(to: movie) else { return }
        let sql =
            scoresOnly
            ? "INSERT INTO change (movie, number) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET number = ?2"
            : "INSERT OR REPLACE INTO change (movie, number, content_number) VALUES (?1, ?2, ?2)"
        try connection.run(sql, movie, number)
    }

    func setMatching(_ state: MatchingState) throws {
        try connection.run("UPDATE totals SET needs_matching = ?", state.rawValue)
    }

    /// Nil for a movie that this transaction added, of which no client can know.
    private func nextChange(to movie: Int) -> Int? {
        guard movie <= start.movie else { return nil }
        head.change += 1
        return head.change
    }

    private func index(_ row: MovieRow, as movie: Int, terms: SearchDocument.Terms? = nil) {
        let terms = terms ?? document.terms(of: row, in: termArena)
        titleSearch.add(terms.titles, at: SearchDocument.rowID(of: movie, facts: row.facts))
        personSearch.add(terms.people, at: movie)
    }

    private func unindex(_ row: MovieRow, as movie: Int) {
        let terms = document.terms(of: row, in: termArena)
        titleSearch.remove(terms.titles, at: SearchDocument.rowID(of: movie, facts: row.facts))
        personSearch.remove(terms.people, at: movie)
    }

    private func begin() throws {
        start = try Token.head(in: connection)
        head = start
        addedMovies = 0
        needsMatching = false
        let rows = try connection.all("SELECT id, name, priority, matches FROM feed") {
            ($0[0], Feed(name: $0.string(1) ?? "", priority: $0[2], matches: $0[3] == 1))
        }
        feeds = Dictionary(rows) { first, _ in first }
    }

    private func finish() throws {
        try endEdit()
        if needsMatching, feeds.values.contains(where: \.matches) { try setMatching(.owed) }
        if head != start {
            try connection.run(
                "UPDATE totals SET movies = movies + ?, last_movie = ?, last_change = ?", addedMovies, head.movie,
                head.change)
        }
        if head != start, start.epoch != epoch {
            try connection.run(
                "INSERT INTO epoch (id, last_movie, last_change) VALUES (?, ?, ?)", epoch, start.movie, start.change)
        }
        // Last, since FTS5 writes a segment before any statement that might have to be undone.
        try titleSearch.flush()
        try personSearch.flush()
    }
}
