import Encodings
import LinuxSystem
import MovieModel
import SQLite

/// A second index of the titles, in a temporary file, which another thread fills while the writer saves the rows.
final class SideIndex {
    /// Sendable because only one thread has it at a time: the builder's, until that has said that it is done.
    private final class Builder: @unchecked Sendable {
        let connection: Connection
        let index: SearchIndex
        var failure: (any Error)?

        init(copying store: Connection) throws {
            // SQLite deletes the file of an unnamed database as it opens it, so a crash leaves nothing behind.
            connection = try Connection(path: "", readOnly: false)
            try connection.execute("PRAGMA cache_size = -2000; \(Schema.titleSearch)")
            // Its segments are merged once, at the end.
            try connection.execute(
                "INSERT INTO title_search (title_search, rank) VALUES ('automerge', 0), ('crisismerge', 128)")
            index = try SearchIndex(table: "title_search", connection: connection)
            try connection.transaction(writing: true) { try copyIndex(from: store, to: connection) }
            // The copy rolls a savepoint back, which needs the journal. After it, a failure discards the whole file.
            try connection.execute("PRAGMA journal_mode = OFF")
        }

        func attempt(_ work: () throws -> Void) {
            guard failure == nil else { return }
            do { try connection.transaction(writing: true, work) } catch { failure = error }
        }
    }

    /// The writer waits for the builder once changes of so many bytes are queued.
    private static var mostQueuedBytes: Int { 8 << 20 }

    private let builder: Builder
    private let jobs: BlockingQueue<@Sendable (Builder) -> Void> = BlockingQueue()
    private let receipts: BlockingQueue<Void> = BlockingQueue()
    /// The size of each job that has no receipt yet, oldest first.
    private var unfinishedJobs: [Int] = []

    /// It starts as a copy of the store's own index.
    init(copying store: Connection) throws {
        builder = try Builder(copying: store)
        Thread.start(name: "indexer") { [builder, jobs, receipts] in
            // The reader and the writer wait for each other, so on two cores this should only fill their gaps.
            Thread.giveWay(by: 5)
            while let job = jobs.take() {
                job(builder)
                receipts.add(())
            }
        }
    }

    deinit { jobs.finish() }

    /// Takes the changes of a transaction that has been committed.
    func apply(_ changes: [UInt8]) {
        add(size: changes.count) { builder in builder.attempt { try builder.index.apply(packed: changes) } }
        while unfinishedJobs.reduce(0, +) > Self.mostQueuedBytes { waitForOldestJob() }
    }

    /// Merges it into one segment, which searches read fastest. The writer builds its other indexes meanwhile.
    func beginMerging() {
        add(size: 0) { builder in
            builder.attempt {
                try builder.connection.execute("INSERT INTO title_search (title_search) VALUES ('optimize')")
            }
        }
    }

    /// Puts it in the place of the store's index, within a transaction there. Returns false if it could not be built.
    func move(into store: Connection) throws -> Bool {
        while !unfinishedJobs.isEmpty { waitForOldestJob() }
        if let failure = builder.failure {
            Log().warning(
                "cannot build the search index beside the import, so it is built afterwards: \(Failure(failure))")
            return false
        }
        try store.execute("DROP TABLE title_search; \(Schema.titleSearch)")
        try Self.copyIndex(from: builder.connection, to: store)
        return true
    }

    /// FTS5 keeps the list of segments in memory, and would save that old list with the next title. A rollback makes it read the list again.
    private static func forgetSegments(in connection: Connection) throws {
        try connection.execute(
            "SAVEPOINT forget; INSERT INTO title_search (rowid) VALUES (0); ROLLBACK TO forget; RELEASE forget")
    }

    private func add(size: Int, _ job: @escaping @Sendable (Builder) -> Void) {
        unfinishedJobs.append(size)
        jobs.add(job)
    }

    private func waitForOldestJob() {
        _ = receipts.take()
        unfinishedJobs.removeFirst()
    }

    /// An index without content is wholly in these two tables.
    private static func copyIndex(from source: Connection, to target: Connection) throws {
        try target.execute("DELETE FROM title_search_data; DELETE FROM title_search_idx")
        try source.statement("SELECT id, block FROM title_search_data").forEachRow([]) { row in
            try target.run("INSERT INTO title_search_data VALUES (?, ?)", row[0], Value.blob(row.bytes(1) ?? .empty))
        }
        try source.statement("SELECT segid, term, pgno FROM title_search_idx").forEachRow([]) { row in
            try target.run(
                "INSERT INTO title_search_idx VALUES (?, ?, ?)", row[0], Value.blob(row.bytes(1) ?? .empty), row[2])
        }
        try forgetSegments(in: target)
    }
}
