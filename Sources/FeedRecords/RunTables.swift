import Encodings
import FoundationEssentials
import MovieModel
import SQLite

/// The runs of each feed, and the problems of its last one.
struct RunTables {
    private static var runsKept: Int { 200 }
    /// An outcome is stored as its place in this list, and counts in this order of columns.
    private static let outcomes: [Run.Outcome] = [.imported, .notModified, .held, .failed, .interrupted]
    private static var countColumns: [WritableKeyPath<Counts, Int>] {
        [\.read, \.added, \.updated, \.unchanged, \.duplicates, \.filtered, \.rejected, \.removed, \.held, \.warnings]
    }

    let connection: Connection

    /// Newest first.
    func runs(feed: Int?, limit: Int) throws -> [Run] {
        let query = """
            SELECT r.id, f.name, r.started, r.seconds, r.outcome, r.changed, r.error_code, r.error_message,
                r.error_hint, r.gap
            FROM run r JOIN feed f ON f.id = r.feed WHERE ?1 IS NULL OR r.feed = ?1 ORDER BY r.id DESC LIMIT ?2
            """
        return try connection.all(query, feed, limit) { row in
            var run = Run(id: row[0], feed: row.string(1) ?? "", started: Date(timeIntervalSince1970: row.real(2) ?? 0))
            run.seconds = row.real(3) ?? 0
            run.outcome = Self.outcomes.indices.contains(row[4]) ? Self.outcomes[row[4]] : .failed
            run.changed = row[5]
            run.error = row.string(6).map { code in
                Failure(Failure.Code(rawValue: code) ?? .system, row.string(7) ?? "", hint: row.string(8))
            }
            run.gap = row.string(9)
            let counted = try counts(ofRun: run.id)
            run.counts = counted.first?.counts ?? Counts()
            run.parts = Array(counted.dropFirst())
            return run
        }
    }

    func save(_ run: Run, feed: Int) throws {
        try connection.run(
            "INSERT OR REPLACE INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run.id, feed,
            run.started.timeIntervalSince1970, run.seconds, Self.outcomes.firstIndex(of: run.outcome), run.changed,
            run.error?.code.rawValue, run.error?.message, run.error?.hint, run.gap)
        let insertion = try connection.statement(
            "INSERT OR REPLACE INTO run_count VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        let own = Run.Part(name: "", isModified: true, counts: run.counts)
        for (position, part) in ([own] + run.parts).enumerated() {
            let head: [any Bindable] = [run.id, position, part.name, part.isModified]
            try insertion.forEachRow(head + Self.countColumns.map { part.counts[keyPath: $0] }) { _ in }
        }
        let query = "SELECT id FROM run WHERE feed = ? ORDER BY id DESC LIMIT 1 OFFSET ?"
        if let last = try connection.integer(query, feed, Self.runsKept) { try deleteRuns(of: feed, through: last) }
    }

    func problems(feed: Int) throws -> [Problem] {
        let query = "SELECT file, lines, field, message, count FROM problem WHERE feed = ? ORDER BY position"
        return try connection.all(query, feed) { row in
            var problem = Problem(file: row.string(0), field: row.string(2), message: row.string(3) ?? "")
            problem.lines = try [Int](decoding: row.bytes(1).flatMap { JSON(parsing: $0) } ?? .null)
            problem.count = row[4]
            return problem
        }
    }

    func replaceProblems(of feed: Int, with problems: [Problem]) throws {
        try connection.run("DELETE FROM problem WHERE feed = ?", feed)
        for (position, problem) in problems.enumerated() {
            try connection.run(
                "INSERT INTO problem VALUES (?, ?, ?, ?, ?, ?, ?)", feed, position, problem.file, problem.lines.json,
                problem.field, problem.message, problem.count)
        }
    }

    func forget(feed: Int) throws {
        try deleteRuns(of: feed, through: .max)
        try replaceProblems(of: feed, with: [])
    }

    private func counts(ofRun id: Int) throws -> [Run.Part] {
        try connection.all("SELECT * FROM run_count WHERE run = ? ORDER BY position", id) { row in
            var counts = Counts()
            for (index, path) in Self.countColumns.enumerated() { counts[keyPath: path] = row[Int32(4 + index)] }
            return Run.Part(name: row.string(2) ?? "", isModified: row[3] == 1, counts: counts)
        }
    }

    private func deleteRuns(of feed: Int, through last: Int) throws {
        try connection.run(
            "DELETE FROM run_count WHERE run IN (SELECT id FROM run WHERE feed = ? AND id <= ?)", feed, last)
        try connection.run("DELETE FROM run WHERE feed = ? AND id <= ?", feed, last)
    }
}
