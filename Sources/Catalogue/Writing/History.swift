import SQLite

/// Writes a transaction's share of the history and the totals.
package final class History {
    private enum Event {
        case newScores
        case newContent
        case removal
        case merge(heir: Int)
    }

    package let age: StoreAge
    private let connection: Connection
    private let noteScores: Upsert
    private let noteContent: Upsert
    private let epoch: Int = .random(in: 0..<1 << 48)
    /// The end of the history as the transaction found it, and as it is now.
    private var start: Token = Token(epoch: 0, movie: 0, change: 0)
    private var head: Token = Token(epoch: 0, movie: 0, change: 0)
    private var addedMovies: Int = 0
    private var waiting: [(movie: Int, event: Event)] = []

    init(_ connection: Connection, age: StoreAge) throws {
        self.connection = connection
        self.age = age
        noteScores = try Upsert(
            "UPDATE OR FAIL change SET number = ?2 WHERE movie = ?1",
            orElse: "INSERT OR FAIL INTO change (movie, number) VALUES (?1, ?2)", connection: connection)
        noteContent = try Upsert(
            "INSERT OR IGNORE INTO change VALUES (?1, ?2, ?2, ?3, ?4)",
            orElse:
                "UPDATE OR FAIL change SET number = ?2, content_number = ?2, removed_at = ?3, merged_into = ?4 WHERE movie = ?1",
            connection: connection)
    }

    var nextMovie: Int { head.movie + 1 }

    func begin() throws {
        start = try Token.head(in: connection)
        head = start
        addedMovies = 0
        waiting = []
    }

    /// Returns the new movie's id.
    func noteAddition() -> Int {
        head.movie += 1
        addedMovies += 1
        return head.movie
    }

    func noteChange(to movie: Int, scoresOnly: Bool) {
        if mayBeKnown(movie) { waiting.append((movie, scoresOnly ? .newScores : .newContent)) }
    }

    func noteRemoval(of movie: Int, mergedInto heir: Int?) throws {
        addedMovies -= 1
        guard mayBeKnown(movie) else {
            // No client will hear of this movie, so no merge may name it.
            return try connection.run("UPDATE change SET merged_into = ? WHERE merged_into = ?", heir, movie)
        }
        waiting.append((movie, heir.map(Event.merge) ?? .removal))
    }

    /// The changes get their numbers only now, in order of movie, so that the table and its indexes ascend together.
    func flush() throws {
        defer { waiting = [] }
        let now = age.seconds
        // The sort is stable, so a movie's last event is the one that stays.
        waiting.sort { $0.movie < $1.movie }
        for (movie, event) in waiting {
            head.change += 1
            let id = Value.integer(movie)
            let number = Value.integer(head.change)
            switch event {
            case .newScores: try noteScores.run(id, number)
            case .newContent: try noteContent.run(id, number, .null, .null)
            case .removal: try noteContent.run(id, number, .integer(now), .null)
            case .merge(let heir): try noteContent.run(id, number, .integer(now), .integer(heir))
            }
        }
    }

    func finish() throws {
        guard head != start else { return }
        try connection.run(
            "UPDATE totals SET movies = movies + ?, last_movie = ?, last_change = ?", addedMovies, head.movie,
            head.change)
        guard start.epoch != epoch else { return }
        try connection.run(
            "INSERT INTO epoch (id, last_movie, last_change) VALUES (?, ?, ?)", epoch, start.movie, start.change)
    }

    /// No client can know of a movie that this transaction added.
    func mayBeKnown(_ movie: Int) -> Bool { movie <= start.movie }
}
