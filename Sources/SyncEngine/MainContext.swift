import Encodings
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// The reading side: it hears of every save, owns the live queries, and never waits for the writer.
///
/// It caches no movies. Reads go to read-only connections, each on a thread of its own.
package actor MainContext {
    /// A read-only connection, and the thread that blocks on it.
    private actor ReadingThread {
        private let executor: ThreadExecutor
        private let store: StoreReader
        private let watch: StoreWatch

        init(name: String, priority: ThreadExecutor.Priority = .normal, path: String, watch: StoreWatch) throws {
            executor = ThreadExecutor(name: name, priority: priority)
            store = try StoreReader(path: path)
            self.watch = watch
        }

        nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

        func read<Result: Sendable>(
            for purpose: OpenReads.Purpose = .query, _ body: @Sendable (StoreReader) throws -> Result
        ) throws -> Result {
            try watch.reading(for: purpose) { try body(store) }
        }
    }

    /// Posted after each of the importer's transactions.
    package nonisolated let didSave: Broadcast

    private let path: String
    private let scratchFolder: String
    private let storeWatch: StoreWatch
    private let queryThreads: Pool<ReadingThread>
    // Each of these is apart from the pool, so that slow work of one sort cannot starve another.
    private let statusThread: ReadingThread
    private let liveThreads: Pool<ReadingThread>
    private let sqlThreads: Pool<BlockingThread> = Pool([BlockingThread(name: "sql"), BlockingThread(name: "sql")])
    /// Its connection is open from the start, so a store that has been deleted since can still be saved.
    private let backupThread: ReadingThread
    private var liveQueries: [MovieQuery: (query: LiveQuery, watchers: Int)] = [:]

    init(path: String, scratchFolder: String, didSave: Broadcast, watch: StoreWatch) throws {
        self.path = path
        self.scratchFolder = scratchFolder
        self.didSave = didSave
        storeWatch = watch
        queryThreads = Pool(try (0..<4).map { _ in try ReadingThread(name: "query", path: path, watch: watch) })
        statusThread = try ReadingThread(name: "status", path: path, watch: watch)
        liveThreads = Pool(try (0..<2).map { _ in try ReadingThread(name: "live query", path: path, watch: watch) })
        backupThread = try ReadingThread(name: "backup", priority: .background, path: path, watch: watch)
    }

    package nonisolated func read<Result: Sendable>(_ body: @Sendable (StoreReader) throws -> Result) async throws
        -> Result
    {
        try await queryThreads.borrow { try await $0.read(body) }
    }

    func overview() async throws -> (movies: Int, token: Token, listings: [String: Int]) {
        try await statusThread.read { try $0.overview() }
    }

    /// Runs `body` with the live query for `query`, which all who watch the same thing share.
    package func watch<Result: Sendable>(_ query: MovieQuery, _ body: @Sendable (LiveQuery) async throws -> Result)
        async throws -> Result
    {
        let live =
            liveQueries[query]?.query
            ?? LiveQuery(didSave: didSave) { [liveThreads] in
                try await liveThreads.borrow { try await $0.read { try LiveQuery.fetch(query, from: $0) } }
            }
        liveQueries[query, default: (live, 0)].watchers += 1
        defer {
            liveQueries[query]?.watchers -= 1
            if liveQueries[query]?.watchers == 0 { liveQueries[query] = nil }
        }
        return try await body(live)
    }

    package nonisolated func run(_ query: GuardedQuery) async throws -> [UInt8] {
        defer { ThisProcess.releaseFreedMemory() }
        return try await sqlThreads.borrow { [path, storeWatch] thread in
            try await thread.run { try storeWatch.reading(for: .sql) { try query.run(onStoreAt: path) } }
        }
    }

    /// A checked copy of the store in a file with no name, so that a slow client holds no read open.
    package nonisolated func backup() async throws -> File {
        defer { ThisProcess.releaseFreedMemory() }
        return try await backupThread.read(for: .backup) { [scratchFolder] store in
            // It may have been deleted along with the store.
            try FileSystem.makeFolder(scratchFolder, mode: 0o700)
            let copy = Self.backupCopy(in: scratchFolder)
            let file = Result {
                try store.backUp(to: copy)
                return try File(reading: copy)
            }
            try Self.removeBackupCopy(in: scratchFolder)
            return try file.get()
        }
    }

    /// Also for the start, since a crash during a backup leaves its copy behind.
    static func removeBackupCopy(in folder: String) throws {
        for suffix in ["", "-wal", "-shm"] { try FileSystem.remove(backupCopy(in: folder) + suffix) }
    }

    private static func backupCopy(in folder: String) -> String { "\(folder)/backup.db" }
}
