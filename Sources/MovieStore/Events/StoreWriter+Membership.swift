import Encodings
import FoundationEssentials
import MovieModel
import SQLite

extension StoreWriter {
    /// An event has the ids of all its movies, and in full only so many of the best-known.
    private static var mostMoviesInFull: Int { 100 }

    /// Compares a saved query's members with what has been told of them, and adds the events, in one transaction.
    ///
    /// With another `basis` than last time, it takes them as they are. Returns false, having done nothing, if the
    /// catalogue has changed since they were read or is not settled.
    package func judge(_ members: Members, ofQuery name: String, basis: String, at time: Date) throws -> Bool {
        try connection.transaction(writing: true) {
            guard try Token.head(in: connection) == members.token, try owedWork == nil,
                try !connection.isTitleSearchLagging
            else { return false }
            let earlier = try connection.one("SELECT basis FROM saved_query WHERE name = ?", name) { $0.string(0) }
            if earlier != basis {
                try connection.run(
                    "INSERT INTO saved_query (name, basis) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET basis = ?2", name,
                    basis)
            }
            let query = try connection.integer("SELECT id FROM saved_query WHERE name = ?", name) ?? 0
            let standings = Standings(query: query, connection: connection)
            guard earlier == basis else {
                try standings.reset(to: Set(members.ids))
                return true
            }
            let changes = try standings.follow(Set(members.ids), at: editor.history.age.seconds)
            for (kind, ids) in [(Event.Kind.left, changes.left), (.entered, changes.entered)] where !ids.isEmpty {
                let data: JSON = [
                    "query": name, "count": ids.count, "movies": try movies(ids, gone: changes.gone), "ids": ids,
                ]
                try EventLog(connection: connection).append(kind, subject: name, at: time, data: data)
            }
            return true
        }
    }

    package func failingQueries() throws -> [String] {
        try connection.all("SELECT name FROM saved_query WHERE is_failing") { $0.string(0) ?? "" }
    }

    /// Tells once that a query cannot answer, however long that lasts, and with nil of its end.
    package func note(_ failure: Failure?, ofQuery name: String, at time: Date) throws {
        guard try failingQueries().contains(name) != (failure != nil) else { return }
        try connection.transaction(writing: true) {
            try connection.run(
                "INSERT INTO saved_query (name, basis, is_failing) VALUES (?1, '', ?2) ON CONFLICT DO UPDATE SET is_failing = ?2",
                name, failure != nil)
            try EventLog(connection: connection).append(
                failure == nil ? .queryRecovered : .queryFailed, subject: name, at: time,
                data: ["query": name, "error": failure])
        }
    }

    package func forgetQueries(except names: [String]) throws {
        let query = "SELECT id FROM saved_query WHERE name NOT IN (SELECT value FROM json_each(?))"
        for id in try connection.integers(query, names.json) {
            try connection.transaction(writing: true) {
                try connection.run("DELETE FROM standing WHERE query = ?", id)
                try connection.run("DELETE FROM saved_query WHERE id = ?", id)
            }
        }
    }

    private func movies(_ ids: [Int], gone: [Int: JSON]) throws -> [JSON] {
        let query =
            "SELECT j.value FROM json_each(?) j LEFT JOIN score s ON s.movie = j.value ORDER BY s.votes DESC, j.key LIMIT ?"
        let feedNames = try connection.feedNames()
        var movies: [JSON] = []
        var bytes = 0
        for id in try connection.integers(query, ids.json, Self.mostMoviesInFull) where bytes < 256 << 10 {
            defer { editor.arena.reset() }
            movies.append(try gone[id] ?? connection.movie(id, row: editor.load(id), feedNames: feedNames).json)
            bytes += editor.arena.byteCount
        }
        return movies
    }
}
