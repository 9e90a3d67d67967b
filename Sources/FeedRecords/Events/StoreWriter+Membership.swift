import Catalogue
import Encodings
import FoundationEssentials
import MovieModel
import Queries
import SQLite

/// A saved query's members in one settled snapshot.
package struct QueryRoll: Sendable {
    let query: MovieQuery
    let members: Members
    /// The movies that were looked at; nil for all.
    let scope: [Int]?
    /// Nil for a query that is too large to follow.
    let basis: QueryBasis?
    /// While a query has no answer, its changes wait to be told.
    let isAnswer: Bool

    init(of query: MovieQuery, members: Members, among scope: [Int]? = nil, basis: QueryBasis?, isAnswer: Bool) {
        self.query = query
        self.scope = scope
        self.members = basis == nil ? members.emptied : members
        self.basis = basis
        self.isAnswer = isAnswer
    }
}

extension StoreWriter {
    /// An event has the ids of all its movies, and in full only so many of the best-known.
    private static var mostMoviesInFull: Int { 100 }

    /// Compares a saved query's members with what has been told of them, and adds the events, in one transaction.
    ///
    /// Returns false, having done nothing, if the catalogue has changed since they were read or is not settled.
    package func judge(_ roll: QueryRoll, ofQuery name: String, at time: Date) throws -> Bool {
        try connection.transaction(writing: true) {
            guard try Token.head(in: connection) == roll.members.token, try owedWork == nil,
                try !connection.isTitleSearchLagging
            else { return false }
            let earlier = try exchangeBasis(ofQuery: name, with: roll.basis)
            let query = try connection.integer("SELECT id FROM saved_query WHERE name = ?", name) ?? 0
            let standings = Standings(query: query, scope: roll.scope, connection: connection)
            let members = Set(roll.members.ids)
            guard let earlier, let newFeeds = roll.basis?.newFeeds(since: earlier) else {
                try standings.reset(to: members)
                return true
            }
            let imports = try FirstImports(of: newFeeds, into: roll.query, connection: connection)
            let gone = try standings.absorb(imports, given: members)
            guard roll.isAnswer else { return true }
            let changes = try standings.follow(members, at: editor.history.age.seconds)
            for (kind, ids) in [(Event.Kind.left, changes.left), (.entered, changes.entered)] where !ids.isEmpty {
                let movies = try movies(ids, gone: gone, for: roll.query.profile)
                let data: JSON = ["query": name, "count": ids.count, "movies": movies, "ids": ids]
                try EventLog(connection: connection).append(
                    kind, subject: name, at: time, data: data, numberedBy: eventCounter)
            }
            return true
        }
    }

    private func exchangeBasis(ofQuery name: String, with basis: QueryBasis?) throws -> QueryBasis? {
        let earlier = try connection.one("SELECT basis FROM saved_query WHERE name = ?", name) { $0.string(0) ?? "" }
        let stored = try basis?.storedText ?? ""
        if earlier != stored {
            try connection.run(
                "INSERT INTO saved_query (name, basis) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET basis = ?2", name,
                stored)
        }
        return earlier.flatMap { QueryBasis(storedText: $0.utf8) }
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
                data: ["query": name, "error": failure], numberedBy: eventCounter)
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

    private func movies(_ ids: [Int], gone: [Int: Movie], for profile: String) throws -> [Movie] {
        let query =
            "SELECT j.value FROM json_each(?) j LEFT JOIN score s ON s.movie = j.value ORDER BY s.votes DESC, j.key LIMIT ?"
        let directory = try FeedDirectory(in: connection)
        var movies: [Movie] = []
        var bytes = 0
        for id in try connection.integers(query, ids.json, Self.mostMoviesInFull) where bytes < 256 << 10 {
            defer { editor.arena.reset() }
            movies.append(try gone[id] ?? connection.movie(id, row: editor.load(id), for: profile, in: directory))
            bytes += editor.arena.byteCount
        }
        return movies
    }
}
