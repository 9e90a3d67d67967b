import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel
import MovieStore
import Synchronization

/// The store's only writer, on a thread of its own that gives way to queries.
///
/// A batch is one synchronous transaction. Every wait comes between batches, which is also where imports of
/// different feeds take turns.
actor BackgroundImporter {
    /// When the writer last showed a sign of life; nil while it has nothing to do.
    private final class Pulse: Sendable {
        let last: Mutex<ContinuousClock.Instant?> = Mutex(nil)

        func beat() { last.withLock { $0 = .now } }
        func rest() { last.withLock { $0 = nil } }
    }

    private let executor: ThreadExecutor = ThreadExecutor(name: "importer", priority: .background)
    private let pulse: Pulse = Pulse()
    private let writer: StoreWriter
    private let clock: any WallClock
    private let didSave: Broadcast
    private var settings: DaemonSettings = DaemonSettings()

    init(path: String, scratchFolder: String, clock: any WallClock, didSave: Broadcast) throws {
        self.clock = clock
        self.didSave = didSave
        writer = try StoreWriter(path: path, scratchFolder: scratchFolder, now: { clock.now }, heartbeat: pulse.beat)
        pulse.rest()
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// Answers even while the writer is deep in building an index.
    nonisolated func isAlive(within limit: Duration) -> Bool {
        pulse.last.withLock { $0.map { .now - $0 < limit } ?? true }
    }

    func adopt(_ settings: DaemonSettings) { self.settings = settings }

    /// For the small writes about feeds and runs, which neither a pause nor a cancellation holds up.
    func keepBooks<Result: Sendable>(_ body: @Sendable (StoreWriter) throws -> Result) throws -> Result {
        pulse.beat()
        defer { pulse.rest() }
        return try writer.uninterrupted { try body(writer) }
    }

    /// Saves every batch, reading the next one meanwhile, and notes what became of its records.
    func save(from reader: FeedReader, settings: FeedSettings, monitor: RunMonitor, tally: Tally) async throws {
        var throttle = Throttle(rate: settings.maxRate, now: clock.now)
        let limit = throttle.batchLimit(settings.batchSize)
        var current = try await reader.next(limit: limit)
        while let (batch, progress) = current {
            async let following = reader.next(limit: limit)
            if let due = throttle.admit(batch.count, now: clock.now) { try await clock.sleep(until: due) }
            switch batch {
            case .people(let people):
                tally.add(people: try await write(monitor) { try $0.save(people, feed: settings.name) })
            case .listings(let listings):
                tally.add(listings: try await write(monitor) { try $0.save(listings, feed: settings.name) })
            }
            monitor.report(fraction: Double(progress.done) / Double(max(1, progress.total)), records: progress.done)
            current = try await following
        }
    }

    /// Removes the listings and people that the feed's pass did not bring.
    func removeAbsent(of feed: String, limit: Int, monitor: RunMonitor?, tally: Tally) async throws {
        var counts = Counts()
        while let removed = try await write(monitor, { try $0.removeAbsentListings(of: feed, limit: limit) }) {
            counts.removed = removed
            tally.add(listings: counts)
        }
        while let removed = try await write(monitor, { try $0.removeAbsentPeople(of: feed) }) {
            counts.removed = removed
            tally.add(people: counts)
        }
    }

    /// Builds what indexes are missing, and merges and matches where that is owed.
    func settle(monitor: RunMonitor? = nil) async throws {
        guard try keepBooks({ try $0.isUnsettled }) else { return }
        monitor?.enter(.indexing)
        // Another feed's import asks for a new round with every batch; that feed will see to those.
        let lastRound = writer.settlingRounds + 4
        while try keepBooks({ try $0.isUnsettled }), writer.settlingRounds < lastRound {
            try await write(monitor) { try $0.settle() }
        }
    }

    /// Gives back the disk and memory that a run took.
    func tidy() throws {
        defer { ThisProcess.releaseFreedMemory() }
        let cutoff = clock.now - settings.keepRemovals.seconds
        try keepBooks { writer in
            try writer.pruneHistory(before: cutoff)
            _ = try writer.truncateWAL()
            try writer.releaseMemory()
        }
    }

    /// One transaction on the catalogue, once nothing stands in its way; then the did-save notification.
    func write<Result: Sendable>(_ monitor: RunMonitor?, _ body: @Sendable (StoreWriter) throws -> Result) async throws
        -> Result
    {
        await Task.yield()
        while true {
            try Task.checkCancellation()
            if monitor?.isPaused == true {
                try await monitor?.waitWhilePaused()
            } else if try writer.walSize > settings.maxWAL && !keepBooks({ try $0.truncateWAL() }) {
                monitor?.wait(
                    because:
                        "another program holds a read transaction open on movies.db, and the WAL has reached max-wal")
                try await Task.sleep(for: .milliseconds(500))
            } else {
                break
            }
        }
        monitor?.wait(because: nil)
        pulse.beat()
        defer {
            pulse.rest()
            didSave.post()
        }
        return try body(writer)
    }
}

/// What the store has made of a run's records so far. It outlives a failure, since saved batches do.
final class Tally: Sendable {
    private let counts: Mutex<(listings: Counts, people: Counts)> = Mutex((Counts(), Counts()))

    var listings: Counts { counts.withLock { $0.listings } }
    var people: Counts { counts.withLock { $0.people } }

    func add(listings more: Counts) { counts.withLock { $0.listings += more } }
    func add(people more: Counts) { counts.withLock { $0.people += more } }
}
