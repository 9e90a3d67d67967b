import Configuration
import Encodings
import LinuxSystem
import MovieModel
import Queries
import SyncAPI

/// The reading side: it hears of every save, owns the live queries, and never waits for the writer.
///
/// It caches no movies. Reads go to read-only connections, each on a thread of its own.
package actor MainContext {
    /// Each lane has connections of its own, so that slow work of one sort cannot starve another.
    package enum Lane: Sendable {
        /// One movie by its id.
        case lookup
        /// Titles by relevance.
        case search
        /// Whatever may have to walk the catalogue.
        case list
    }

    /// Posted after each of the importer's transactions.
    package nonisolated let didSave: Broadcast

    /// A live query that takes no longer than this need not queue behind the slow ones.
    private static let quickFetch: Duration = .milliseconds(20)

    private let path: String
    private let scratchFolder: String
    private let importer: BackgroundImporter
    private let lookupThreads: Pool<ReadingThread>
    private let searchThreads: Pool<ReadingThread>
    private let listThreads: Pool<ReadingThread>
    nonisolated let statusThread: ReadingThread
    private let quickLane: RefetchLane
    private let slowLane: RefetchLane
    private let sqlThreads: Pool<BlockingThread> = Pool([BlockingThread(name: "sql"), BlockingThread(name: "sql")])
    /// Its connection is open from the start, so a store that has been deleted since can still be saved.
    private let backupThread: ReadingThread
    private var liveQueries: [WatchedQuery: (query: LiveQuery, watchers: Int)] = [:]

    init(path: String, scratchFolder: String, importer: BackgroundImporter, priority: ThreadExecutor.Priority = .normal)
        throws
    {
        func thread(_ name: String, isBackground: Bool = false) throws -> ReadingThread {
            try ReadingThread(
                name: name, priority: isBackground ? .background : priority, path: path, watch: importer.watch)
        }
        self.path = path
        self.scratchFolder = scratchFolder
        self.importer = importer
        didSave = importer.didSave
        lookupThreads = Pool([try thread("lookup")])
        searchThreads = Pool(try (0..<2).map { _ in try thread("search") })
        listThreads = Pool(try (0..<3).map { _ in try thread("list") })
        statusThread = try thread("status")
        quickLane = RefetchLane(try thread("live query")) { importer.isBusy }
        slowLane = RefetchLane(try thread("live query")) { importer.isBusy }
        backupThread = try thread("backup", isBackground: true)
    }

    /// Whoever has just written something is shown it, unless the writer is in a long step.
    package nonisolated func read<Result: Sendable>(
        in lane: Lane = .list, _ body: @Sendable (StoreReader) throws -> Result
    ) async throws -> Result {
        try await importer.backlog.waitBriefly()
        return try await readAtOnce(in: lane, body)
    }

    nonisolated func readAtOnce<Result: Sendable>(in lane: Lane, _ body: @Sendable (StoreReader) throws -> Result)
        async throws -> Result
    {
        let deadline = Deadline(after: importer.settings.queryTimeout)
        let threads =
            switch lane {
            case .lookup: lookupThreads
            case .search: searchThreads
            case .list: listThreads
            }
        return try await threads.borrow { try await $0.read(by: deadline, body) }
    }

    nonisolated var isWriterBusy: Bool { importer.isBusy }

    /// A file with no name, for an answer that is too large for memory.
    package nonisolated func makeScratchFile() throws -> File { try File.temporary(in: scratchFolder) }

    func overview() async throws -> Overview {
        try await statusThread.read { try $0.overview() }
    }

    /// Runs `body` with the live query for `query`, which all who watch the same thing share.
    ///
    /// The watchers are not shown a snapshot in which the engine finds the list not ready.
    package func watch<Result: Sendable>(
        _ query: WatchedQuery, of engine: Engine,
        _ body: @Sendable (LiveQuery) async throws -> Result
    ) async throws -> Result {
        let read = { @Sendable (store: StoreReader) in
            let current = try query.asOf(engine.today)
            return try store.snapshot {
                try engine.requireReady(ListRequest(current), in: store)
                return try LiveQuery.fetch(current, from: store)
            }
        }
        let live =
            liveQueries[query]?.query ?? LiveQuery(didSave: didSave) { try await self.fetch(lastTime: $0, read) }
        liveQueries[query, default: (live, 0)].watchers += 1
        defer {
            liveQueries[query]?.watchers -= 1
            if liveQueries[query]?.watchers == 0 { liveQueries[query] = nil }
        }
        return try await body(live)
    }

    /// A first result is a list like any other. Later ones are fetched in the lane that suits the last one's time.
    private nonisolated func fetch(lastTime: Duration?, _ body: @Sendable (StoreReader) throws -> LiveQuery.Result)
        async throws -> (
            result: LiveQuery.Result, time: Duration
        )
    {
        guard let lastTime else { return (try await read(body), .zero) }
        if lastTime <= Self.quickFetch {
            do {
                return try await quickLane.read(within: Self.quickFetch, body)
            } catch let failure as Failure where failure.code == .timeout {
                // It has become slow, as a query does when the catalogue grows or an index is dropped.
            }
        }
        return try await slowLane.read(within: importer.settings.queryTimeout, body)
    }

    package nonisolated func run(_ query: GuardedQuery) async throws -> [UInt8] {
        defer { ThisProcess.releaseFreedMemory() }
        try await importer.backlog.waitBriefly()
        return try await sqlThreads.borrow { [path, storeWatch = importer.watch] thread in
            try await thread.run { try storeWatch.reading(for: .sql) { try query.run(onStoreAt: path) } }
        }
    }

    /// A checked copy of the store in a file with no name, so that a slow client holds no read open.
    package nonisolated func backup() async throws -> File {
        defer { ThisProcess.releaseFreedMemory() }
        try await importer.backlog.waitBriefly(for: importer.settings.queryTimeout)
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
