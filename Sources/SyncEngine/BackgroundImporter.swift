import Catalogue
import Configuration
import LinuxSystem
import MovieModel
import Synchronization

/// The store's only writer, on a thread of its own that gives way to queries.
///
/// A turn is synchronous, so no transaction ever waits. Imports of different feeds take their turns in between.
actor BackgroundImporter {
    enum Turn {
        /// A change to the catalogue. It waits out a pause and a full WAL, can be cancelled, and posts did-save.
        case catalogue
        /// A small read or write about feeds and runs, or a clean-up, which nothing holds up.
        case metadata
    }

    /// When the writer last showed a sign of life; nil while it has nothing to do.
    private final class Pulse: Sendable {
        let last: Mutex<ContinuousClock.Instant?> = Mutex(nil)
        let lastRest: Mutex<ContinuousClock.Instant> = Mutex(.now)

        func beat() { last.withLock { $0 = .now } }

        func rest() {
            lastRest.withLock { $0 = .now }
            last.withLock { $0 = nil }
        }
    }

    nonisolated let watch: StoreWatch
    /// Posted after each change to the catalogue.
    nonisolated let didSave: Broadcast = Broadcast()
    nonisolated let backlog: Backlog = Backlog()

    private let executor: ThreadExecutor = ThreadExecutor(name: "importer", priority: .background)
    private let pulse: Pulse = Pulse()
    private let writer: StoreWriter
    private let currentSettings: Mutex<DaemonSettings> = Mutex(DaemonSettings())

    init(path: String, scratchFolder: String, clock: any DaemonClock, activity: Broadcast) throws {
        writer = try StoreWriter(
            path: path, scratchFolder: scratchFolder, uptime: { clock.uptime }, heartbeat: pulse.beat)
        watch = StoreWatch(path: path, activity: activity)
        pulse.rest()
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    nonisolated var settings: DaemonSettings {
        get { currentSettings.withLock { $0 } }
        set { currentSettings.withLock { $0 = newValue } }
    }

    /// Answers even while the writer is deep in building an index.
    nonisolated func isAlive(within limit: Duration) -> Bool {
        pulse.last.withLock { $0.map { .now - $0 < limit } ?? true }
    }

    /// Whether it is at work, or between two turns of the same work.
    nonisolated var isBusy: Bool {
        pulse.last.withLock { $0 != nil } || pulse.lastRest.withLock { .now - $0 < .milliseconds(250) }
    }

    /// The one way to the writer. `monitor` is told of every wait.
    nonisolated func take<Result: Sendable>(
        _ turn: Turn, for monitor: WorkMonitor? = nil, _ body: @Sendable (StoreWriter) throws -> Result
    ) async throws -> Result {
        monitor?.setQueued(true)
        return try await perform(turn, for: monitor, body)
    }

    private func perform<Result: Sendable>(
        _ turn: Turn, for monitor: WorkMonitor?, _ body: @Sendable (StoreWriter) throws -> Result
    ) async throws -> Result {
        monitor?.setQueued(false)
        guard turn == .catalogue else { return try work { try writer.uninterrupted { try body(writer) } } }
        try await waitUntilCatalogueMayChange(for: monitor)
        defer { didSave.post() }
        return try work { try body(writer) }
    }

    private func waitUntilCatalogueMayChange(for monitor: WorkMonitor?) async throws {
        defer { monitor?.wait(because: nil) }
        while true {
            try Task.checkCancellation()
            if let monitor, monitor.isPaused {
                try await monitor.waitWhilePaused()
            } else if let holder = try holderOfFullWAL() {
                monitor?.wait(
                    because: "\(holder) holds a read transaction open on movies.db, and the WAL has reached max-wal")
                try await Task.sleep(for: .milliseconds(500))
            } else {
                return
            }
        }
    }

    /// Empties a WAL that has reached its limit, or says who prevents that.
    private func holderOfFullWAL() throws -> String? {
        guard writer.walSize > settings.maxWAL else { return nil }
        let before = watch.reads.slowest
        if try work({ try writer.truncateWAL() }) { return nil }
        return (before ?? watch.reads.slowest)?.rawValue ?? "another program"
    }

    private func work<Result>(_ body: () throws -> Result) throws -> Result {
        pulse.beat()
        defer { pulse.rest() }
        return try watch.writing(body)
    }
}
