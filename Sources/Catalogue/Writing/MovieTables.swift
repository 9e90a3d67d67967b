import Encodings
import MovieModel
import SQLite

/// Writes a `MovieRow` into the tables that it is spread over.
final class MovieTables {
    /// The ways to write a table whose key is the movie.
    private struct Writer {
        let inserter: RowInserter
        let put: WriteLog.Write
        let delete: WriteLog.Write

        init(_ table: String, key: String = "movie", columns: [String], logs: WriteLogs) throws {
            let log = logs.newLog()
            let names = [key] + columns
            let slots = names.map { _ in "?" }.joined(separator: ", ")
            inserter = try RowInserter(into: table, columns: names, connection: logs.connection)
            put = try log.prepare(
                "INSERT OR REPLACE INTO \(table) (\(names.joined(separator: ", "))) VALUES (\(slots))")
            delete = try log.prepare("DELETE FROM \(table) WHERE \(key) = ?")
        }
    }

    private static let unindexedFields: FieldSet = FieldSet(
        .kind, .title, .originalTitle, .year, .runtimeMinutes, .genres, .adult)

    private let movies: Writer
    private let updateMovie: WriteLog.Write
    private let updateOwner: WriteLog.Write
    private let scores: Writer

    private let sides: [(table: SideTable, writer: Writer)]
    private let inserters: [RowInserter]
    private let genreSets: GenreSets
    private let packer: Packer

    /// Holds text that waiting rows borrow.
    private let arena: Arena = Arena()

    init(_ connection: Connection, logs: WriteLogs, packer: Packer) throws {
        self.packer = packer
        let unindexed = ["kind", "title", "original_title", "year", "runtime", "genre_set", "adult", "feed"]
        movies = try Writer("movie", key: "id", columns: ["imdb_id"] + unindexed, logs: logs)
        updateMovie = try movies.put.log.prepare(
            "UPDATE movie SET (\(unindexed.joined(separator: ", "))) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) WHERE id = ?1")
        updateOwner = try movies.put.log.prepare("UPDATE movie SET feed = ?2 WHERE id = ?1")
        scores = try Writer("score", columns: ["rating", "votes", "popularity"], logs: logs)

        sides = try SideTable.all.map { ($0, try Writer($0.name, columns: $0.columnNames, logs: logs)) }
        inserters = ([movies, scores] + sides.map(\.writer)).map(\.inserter)
        genreSets = GenreSets(connection)
    }

    /// For a new movie, whose id is the highest and so needs no sorting. Its text must last until `flush()`.
    func append(_ row: MovieRow, as movie: Int) throws {
        let id = Value.integer(movie)
        movies.inserter.add(id)
        movies.inserter.add(imdbID(of: row))

        let genreSet = try genreSet(of: row)
        forEachUnindexedValue(of: row, genreSet: genreSet, movies.inserter.add)
        try movies.inserter.endRow()
        packer.add(row.facts, genreSet: genreSet, as: movie)
        try packer.flushIfManyAreNew()
        let given = row.facts.scores
        if !given.isEmpty {
            try scores.inserter.insert(id, Value(given.rating), Value(given.votes), Value(given.popularity))
        }
        for index in sides.indices where row.hasValue(in: sides[index].table) {
            let inserter = sides[index].writer.inserter
            inserter.add(id)
            forEachValue(of: row, in: sides[index].table, inserter.add)
            try inserter.endRow()
        }
    }

    /// Logs writes to only those tables whose rows differ. `new` is nil for a movie that goes.
    func replace(_ movie: Int, _ old: MovieRow, with new: MovieRow?) throws {
        let row = new ?? MovieRow(facts: Facts())
        let changed = old.facts.differences(from: row.facts)
        if new == nil {
            movies.delete(row: movie)
        } else {
            try replaceMainRow(of: movie, old, with: row, changed: changed)
        }
        replaceScores(of: movie, old.facts.scores, with: row.facts.scores)
        packer.replace(movie, old.facts, with: new?.facts)
        if changed.has(.genres) { packer.set(.genreSet, of: movie, to: try genreSet(of: row)) }
        for (table, writer) in sides {
            let hasSameNotes = table.notes.allSatisfy { old[$0.note].equals(row[$0.note]) }
            if hasSameNotes, changed.isDisjoint(with: table.fields) { continue }
            if row.hasValue(in: table) {
                writer.put(row: movie) { forEachValue(of: row, in: table, $0) }
            } else {
                writer.delete(row: movie)
            }
        }
    }

    /// Makes the rows of `append` visible.
    func flush() throws {
        for inserter in inserters { try inserter.flush() }
        arena.reset()
    }

    /// Forgets the waiting rows and what is cached of the tables, as after a rollback.
    func discard() {
        for inserter in inserters { inserter.discard() }
        arena.reset()
        genreSets.forget()
    }

    /// Leaves the indexed column alone where it can, since each touched entry is another page to write.
    private func replaceMainRow(of movie: Int, _ old: MovieRow, with new: MovieRow, changed: FieldSet) throws {
        if changed.has(.imdbID) {
            try movies.put(row: movie) { add in
                add(imdbID(of: new))

                forEachUnindexedValue(of: new, genreSet: try genreSet(of: new), add)
            }
        } else if !changed.isDisjoint(with: Self.unindexedFields) {
            try updateMovie(row: movie) { forEachUnindexedValue(of: new, genreSet: try genreSet(of: new), $0) }
        } else if old.owner?.feed != new.owner?.feed {
            updateOwner(row: movie, Value(new.owner?.feed))
        }
    }

    private func replaceScores(of movie: Int, _ old: Scores, with new: Scores) {
        guard old != new else { return }
        guard !new.isEmpty else { return scores.delete(row: movie) }
        scores.put(row: movie, Value(new.rating), Value(new.votes), Value(new.popularity))
    }

    private func imdbID(of row: MovieRow) -> Value {
        if let key = row.owner?.key, row[.ownKey] == nil { return .text(key) }
        return Value(row.facts.ids.imdb.map { arena.copy($0.description) })
    }

    private func genreSet(of row: MovieRow) throws -> Int? { try row.facts.genres.map(genreSets.id) }

    @inline(__always)
    private func forEachUnindexedValue(of row: MovieRow, genreSet: Int?, _ body: (Value) -> Void) {
        let title = row.facts.title
        body(Value(row.facts[number: .kind]))
        body(Value(title))
        body(Value(row.facts.originalTitle.map { $0.equals(title ?? .empty) ? .empty : $0 }))
        body(Value(row.facts.year))
        body(Value(row.facts.runtimeMinutes))
        body(Value(genreSet))
        body(Value(row.facts[number: .adult]))
        body(Value(row.owner?.feed))
    }

    private func forEachValue(of row: MovieRow, in table: SideTable, _ body: (Value) -> Void) {
        for (_, field) in table.columns {
            switch field.form {
            case .wikidataID: body(Value(row.facts.ids.wikidataText.map(arena.copy)))
            case let form where form.isText: body(Value(row.facts[text: field]))
            default: body(Value(row.facts[number: field]))
            }
        }
        for (_, note) in table.notes { body(Value(row[note])) }
    }
}

extension MovieRow {
    fileprivate func hasValue(in table: SideTable) -> Bool {
        !facts.present.isDisjoint(with: table.fields) || table.notes.contains { self[$0.note] != nil }
    }
}
