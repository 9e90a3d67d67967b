import Encodings
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// The reading side: it hears of every save, owns the live queries, and never waits for the writer.
///
/// It caches no movies. Reads go to read-only connections, each on a thread of its own.
package actor MainContext {
    private actor Reader {
        private let executor: ThreadExecutor = ThreadExecutor(name: "reader")
        private let store: StoreReader

        init(path: String) throws { store = try StoreReader(path: path) }

        nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

        func read<Result: Sendable>(_ body: @Sendable (StoreReader) throws -> Result) rethrows -> Result {
            try body(store)
        }
    }

    /// Posted after each of the importer's transactions.
    package nonisolated let didSave: Broadcast

    private let path: String
    private let scratchFolder: String
    private let readers: Pool<Reader>
    // Each of these is apart from the pool, so that slow work of one sort cannot starve another.
    private let statusReader: Reader
    private let liveReaders: Pool<Reader>
    private let sqlThreads: Pool<BlockingThread> = Pool([BlockingThread(name: "sql"), BlockingThread(name: "sql")])
    private let backupThread: BlockingThread = BlockingThread(name: "backup", priority: .background)
    private var liveQueries: [MovieQuery: (query: LiveQuery, watchers: Int)] = [:]

    init(path: String, scratchFolder: String, didSave: Broadcast) throws {
        self.path = path
        self.scratchFolder = scratchFolder
        self.didSave = didSave
        readers = Pool(try (0..<4).map { _ in try Reader(path: path) })
        statusReader = try Reader(path: path)
        liveReaders = Pool(try (0..<2).map { _ in try Reader(path: path) })
    }

    package nonisolated func read<Result: Sendable>(_ body: @Sendable (StoreReader) throws -> Result) async throws
        -> Result
    {
        try await readers.borrow { try await $0.read(body) }
    }

    func overview() async throws -> (movies: Int, token: Token, listings: [String: Int]) {
        try await statusReader.read { try $0.overview() }
    }

    /// Runs `body` with the live query for `query`, which all who watch the same thing share.
    package func watch<Result: Sendable>(_ query: MovieQuery, _ body: @Sendable (LiveQuery) async throws -> Result)
        async throws -> Result
    {
        let live =
            liveQueries[query]?.query
            ?? LiveQuery(didSave: didSave) { [liveReaders] in
                try await liveReaders.borrow { try await $0.read { try LiveQuery.fetch(query, from: $0) } }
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
        return try await sqlThreads.borrow { [path] in try await $0.run { try query.run(onStoreAt: path) } }
    }

    /// A consistent copy of the store in a file with no name, so that a slow client holds no read open.
    package nonisolated func backup() async throws -> File {
        try await backupThread.run { [path, scratchFolder] in
            let copy = Self.backupCopy(in: scratchFolder)
            let file = Result {
                try StoreReader(path: path).backUp(to: copy)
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
