import CSQLite
import Encodings
import Glibc
import MovieModel

/// One SQLite connection, used by one thread at a time.
package final class Connection {
    private static let isConfigured: Bool = sqlite_configure() == SQLITE_OK

    package let handle: OpaquePointer?
    private var statements: [UInt64: (sql: String, statement: Statement)] = [:]
    private var shouldStop: () -> Bool = { false }

    package init(path: String, readOnly: Bool) throws {
        var handle: OpaquePointer?
        let access = readOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
        let code = Self.isConfigured ? sqlite3_open_v2(path, &handle, access | SQLITE_OPEN_NOMUTEX, nil) : SQLITE_NOMEM
        self.handle = handle
        try check(code)
        setBusyTimeout(.seconds(5))
        // Without the WAL's files, a reader that may not write to the folder cannot open the store.
        var persist: Int32 = 1
        sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persist)
    }

    deinit {
        statements.removeAll()
        sqlite3_close_v2(handle)
    }

    package var changes: Int { Int(sqlite3_changes(handle)) }

    package var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

    package func setBusyTimeout(_ timeout: Duration) { sqlite3_busy_timeout(handle, Int32(timeout / .milliseconds(1))) }

    /// A commit that leaves more than this in the WAL moves it into the main file.
    package func setCheckpointThreshold(pages: Int32) { sqlite3_wal_autocheckpoint(handle, pages) }

    /// Whether closing may move the WAL into the main file.
    package func setCheckpointsOnClose(_ isOn: Bool) {
        sqlite_set_option(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, isOn ? 0 : 1)
    }

    /// Asks `shouldStop` now and then during long statements, which it ends with `CancellationError`.
    package func onProgress(every steps: Int32 = 20_000, _ shouldStop: @escaping () -> Bool) {
        self.shouldStop = shouldStop
        sqlite3_progress_handler(
            handle, steps,
            { context in
                context.map { Unmanaged<Connection>.fromOpaque($0).takeUnretainedValue() }?.shouldStop() == true ? 1 : 0
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    /// For long work between short statements, which would never ask.
    package func checkProgress() throws {
        if shouldStop() { throw CancellationError() }
    }

    /// For the bookkeeping of a task that has been cancelled.
    package func uninterrupted<Result>(_ body: () throws -> Result) rethrows -> Result {
        let usual = shouldStop
        shouldStop = { false }
        defer { shouldStop = usual }
        return try body()
    }

    package func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

    /// A prepared statement, kept for the next time.
    package func statement(_ sql: String) throws -> Statement {
        // Swift's own hash of a long string costs as much as a small statement does.
        let hash = sql.withBytes { $0.stableHash }
        if let known = statements[hash], known.sql == sql { return known.statement }
        if statements.count >= 100 { statements.removeAll() }
        let statement = try Statement(sql, connection: handle)
        statements[hash] = (sql, statement)
        return statement
    }

    package func run(_ sql: String, _ arguments: any Bindable...) throws {
        try statement(sql).forEachRow(arguments) { _ in }
    }

    package func all<Value>(_ sql: String, _ arguments: any Bindable..., read: (Statement) throws -> Value) throws
        -> [Value]
    {
        try all(sql, arguments: arguments, read: read)
    }

    package func all<Value>(_ sql: String, arguments: [any Bindable], read: (Statement) throws -> Value) throws
        -> [Value]
    {
        var values: [Value] = []
        try statement(sql).forEachRow(arguments) { values.append(try read($0)) }
        return values
    }

    /// For statements that give one row at most.
    package func one<Value>(_ sql: String, _ arguments: any Bindable..., read: (Statement) throws -> Value) throws
        -> Value?
    {
        var value: Value?
        try statement(sql).forEachRow(arguments) { if value == nil { value = try read($0) } }
        return value
    }

    package func integers(_ sql: String, _ arguments: any Bindable...) throws -> [Int] {
        try all(sql, arguments: arguments) { $0.integer(0) }.compactMap(\.self)
    }

    package func integer(_ sql: String, _ arguments: any Bindable...) throws -> Int? {
        try all(sql, arguments: arguments) { $0.integer(0) }.first ?? nil
    }

    /// Runs `body` on one snapshot, or as one atomic write.
    package func transaction<Result>(writing: Bool, _ body: () throws -> Result) throws -> Result {
        do {
            // A BEGIN that is interrupted may have begun all the same.
            try run(writing ? "BEGIN IMMEDIATE" : "BEGIN")
            let result = try body()
            try run("COMMIT")
            return result
        } catch {
            // After a full disk or an interruption, SQLite has rolled back by itself.
            if isInTransaction { try uninterrupted { try execute("ROLLBACK") } }
            throw error
        }
    }

    /// Moves the whole WAL into the main file and empties it; false while a reader still needs it.
    package func truncateWAL() throws -> Bool {
        let code = sqlite3_wal_checkpoint_v2(handle, "main", SQLITE_CHECKPOINT_TRUNCATE, nil, nil)
        if code != SQLITE_BUSY { try check(code) }
        return code == SQLITE_OK
    }

    /// Copies this connection's snapshot to another database, page by page.
    package func copy(to destination: Connection) throws {
        guard let backup = sqlite3_backup_init(destination.handle, "main", handle, "main") else {
            throw Self.error(of: destination.handle)
        }
        while !Task.isCancelled, sqlite3_backup_step(backup, 2000) == SQLITE_OK {}
        try destination.check(sqlite3_backup_finish(backup))
        try Task.checkCancellation()
    }

    private func check(_ code: Int32) throws {
        guard code == SQLITE_OK else { throw Self.error(of: handle) }
    }

    /// For rows that contradict each other.
    package static func corruption(_ detail: String) -> any Error { Failure.corruptStore(detail) }

    /// The error of the last call on a connection.
    package static func error(of handle: OpaquePointer?) -> any Error {
        let systemError = errno
        // A message can quote a value of any length.
        let text = sqlite3_errmsg(handle)
        let message = Bytes(text, count: text.map { strnlen($0, 500) } ?? 0).string
        switch sqlite3_errcode(handle) {
        case SQLITE_INTERRUPT:
            return CancellationError()
        case SQLITE_FULL:
            return Failure.diskFull("the store cannot grow")
        case SQLITE_IOERR
        where [systemError, sqlite3_system_errno(handle)].contains(where: [ENOSPC, EDQUOT, EFBIG].contains):
            return Failure.diskFull("the store cannot grow")
        case SQLITE_CORRUPT, SQLITE_NOTADB:
            return Failure.corruptStore(message)
        case SQLITE_BUSY:
            return Failure(.store, "the store is locked", hint: "Other programs must open movies.db read-only.")
        case SQLITE_NOMEM, SQLITE_TOOBIG:
            return Failure(.sqlLimit, "the query needs too much memory: \(message)", hint: "Ask for less at a time.")
        case SQLITE_ERROR, SQLITE_AUTH, SQLITE_RANGE, SQLITE_MISMATCH:
            return Failure(.sql, message)
        default:
            return Failure(
                .store, "the store failed: \(message)", hint: "Check the state folder's disk and permissions.")
        }
    }
}

extension Failure {
    package static func corruptStore(_ detail: String) -> Failure {
        Failure(
            .storeRefused, "the store is corrupt: \(detail)",
            hint:
                "Restore a backup, or move only movies.db aside: the feeds fill a new one, and what was logged returns from written.jsonl."
        )
    }
}
