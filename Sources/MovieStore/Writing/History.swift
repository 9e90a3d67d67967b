/// Writes a transaction's share of the history and the totals.
final class History {
    let age: StoreAge
    private let connection: Connection
    private let noteScores: WriteLog.Write
    private let noteContent: WriteLog.Write
    private let epoch: Int = .random(in: 0..<1 << 48)
    /// The end of the history as the transaction found it, and as it is now.
    private var start: Token = Token(epoch: 0, movie: 0, change: 0)
    private var head: Token = Token(epoch: 0, movie: 0, change: 0)
    private var addedMovies: Int = 0

    init(_ connection: Connection, logs: WriteLogs, age: StoreAge) throws {
        self.connection = connection
        self.age = age
        let log = logs.newLog()
        noteScores = try log.prepare(
            "UPDATE OR FAIL change SET number = ?2 WHERE movie = ?1",
            orElse: "INSERT OR FAIL INTO change (movie, number) VALUES (?1, ?2)")
        noteContent = try log.prepare(
            "INSERT OR IGNORE INTO change VALUES (?1, ?2, ?2, ?3, ?4)",
            orElse:
                "UPDATE OR FAIL change SET number = ?2, content_number = ?2, removed_at = ?3, merged_into = ?4 WHERE movie = ?1"
        )
    }

    var nextMovie: Int { head.movie + 1 }

    func begin() throws {
        start = try Token.head(in: connection)
        head = start
        addedMovies = 0
    }

    /// Returns the new movie's id.
    func noteAddition() -> Int {
        head.movie += 1
        addedMovies += 1
        return head.movie
    }

    func noteChange(to movie: Int, scoresOnly: Bool) {
        guard let number = nextChange(to: movie) else { return }
        if scoresOnly {
            noteScores(row: movie, .integer(movie), .integer(number))
        } else {
            noteContent(row: movie, .integer(movie), .integer(number), .null, .null)
        }
    }

    func noteRemoval(of movie: Int, mergedInto heir: Int?) throws {
        addedMovies -= 1
        guard let number = nextChange(to: movie) else {
            // No client will hear of this movie, so no merge may name it.
            return try connection.run("UPDATE change SET merged_into = ? WHERE merged_into = ?", heir, movie)
        }
        noteContent(row: movie, .integer(movie), .integer(number), .integer(age.seconds), Value(heir))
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

    /// Nil for a movie that this transaction added, of which no client can know.
    private func nextChange(to movie: Int) -> Int? {
        guard movie <= start.movie else { return nil }
        head.change += 1
        return head.change
    }
}
