import CSQLite
import Encodings
import LinuxSystem
import MovieModel
import SQLite

/// A caller's own SQL, on a connection of its own that can only read, in limited time, memory and disk.
package struct GuardedQuery: Sendable {
    private static let memoryLimit: Int64 = 24 << 20
    private static let resultLimit: Int = 8 << 20
    private static let temporaryFileLimit: Int = 1 << 30

    private let sql: String
    private let parameters: [JSON]
    private let timeLimit: Duration

    package init(sql: String, parameters: [JSON], timeLimit: Duration) {
        self.sql = sql
        self.parameters = parameters
        self.timeLimit = timeLimit
    }

    /// Returns `{"columns": […], "rows": […]}` as text. It must have its thread to itself, which is what it limits.
    package func run(onStoreAt path: String) throws -> [UInt8] {
        // Two queries can run at once, and together they must leave room for an import.
        let diskLimit = max(1, min(Self.temporaryFileLimit, (FileSystem.freeSpace(at: path) ?? .max) / 4))
        sqlite_limit_thread_memory(Self.memoryLimit)
        sqlite_limit_thread_temporary_files(Int64(diskLimit))
        defer {
            sqlite_limit_thread_memory(0)
            sqlite_limit_thread_temporary_files(0)
        }
        let deadline = ContinuousClock.now + timeLimit
        do {
            let connection = try Connection(path: path, readOnly: true)
            connection.onProgress(every: 100) { Task.isCancelled || .now > deadline }
            restrict(connection)
            return try withExtendedLifetime(connection) { try rows(of: prepare(on: connection)) }
        } catch is CancellationError where !Task.isCancelled {
            throw Failure(
                .sqlLimit, "the query took longer than its time limit of \(timeLimit.seconds.asTimeSpan)",
                hint: "Narrow it, or open movies.db read-only with sqlite3.")
        } catch let failure as Failure where failure.code == .diskFull {
            throw Failure(
                .sqlLimit, "the query needs more than \(diskLimit.asByteSize) of temporary files",
                hint: "Sort or group fewer rows, or open movies.db read-only with sqlite3.")
        } catch let failure as Failure where failure.code == .sql {
            throw Failure(.sql, failure.message, hint: failure.hint ?? Self.hint)
        }
    }

    private static let hint: String =
        "Write one SELECT over the views movies, genres, credits, people, alternate_titles, episodes, entries, services and listings."

    /// A read-only connection would still run ATTACH and VACUUM INTO.
    private func restrict(_ connection: Connection) {
        sqlite3_limit(connection.handle, SQLITE_LIMIT_LENGTH, 8 << 20)
        sqlite3_limit(connection.handle, SQLITE_LIMIT_ATTACHED, 0)
        sqlite3_limit(connection.handle, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 500)
        // SQLite asks to update its schema table when it first sets up json_each, so that is done before the guard.
        sqlite3_exec(connection.handle, "SELECT 1 FROM json_each('[]'), json_tree('[]')", nil, nil, nil)
        sqlite3_set_authorizer(
            connection.handle,
            { _, action, _, second, _, _ in
                switch action {
                case SQLITE_SELECT, SQLITE_READ, SQLITE_RECURSIVE: SQLITE_OK
                case SQLITE_FUNCTION:
                    ["load_extension", "fts3_tokenizer"].contains(second.map { String(cString: $0) })
                        ? SQLITE_DENY : SQLITE_OK
                default: SQLITE_DENY
                }
            }, nil)
    }

    private func prepare(on connection: Connection) throws -> Statement {
        let statement = try Statement(sql, connection: connection.handle)
        guard !statement.isEmpty else { throw Failure(.sql, "there is no statement") }
        guard statement.isReadOnly else { throw Failure(.sql, "only SELECT is allowed") }
        guard (try? Statement(statement.remainder, connection: connection.handle).isEmpty) == true else {
            throw Failure(.sql, "there is more than one statement")
        }
        guard statement.parameterCount == parameters.count else {
            throw Failure(
                .sql,
                "the statement takes \(statement.parameterCount.counting("parameter")) but got \(parameters.count)",
                hint: "Give one value for each ?.")
        }
        return statement
    }

    private func rows(of statement: Statement) throws -> [UInt8] {
        let text = ByteBuffer()
        let columns = statement.columnNames
        text.append(text: "{\"columns\":\(columns.json.text),\"rows\":[")
        let start = text.count
        try statement.forEachRow(parameters) { row in
            if text.count > start { text.append(.comma) }
            for column in columns.indices {
                text.append(column == 0 ? "[" : ",")
                // Escapes can make a value six times as long, so it is measured before it is written.
                guard text.count + row.jsonLength(Int32(column)) <= Self.resultLimit else {
                    throw Failure(
                        .sqlLimit, "the result is larger than 8 MiB", hint: "Add a LIMIT, or use syncctl list --all.")
                }
                row.json(Int32(column)).write(to: text)
            }
            text.append("]")
        }
        text.append("]}\n")
        return withExtendedLifetime(text) { Array(text.bytes) }
    }
}
