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

    /// The longest that a small run spends between two turns.
    private static var pauseBetweenTurns: Duration { .milliseconds(40) }

    nonisolated let watch: StoreWatch
    /// Posted after each change to the catalogue.
    nonisolated let didSave: Broadcast = Broadcast()
    nonisolated let backlog: Backlog = Backlog()
    /// How many tasks are at the work that imports leave.
    nonisolated let settlers: Atomic<Int> = Atomic(0)

    private let executor: ThreadExecutor = ThreadExecutor(name: "importer", priority: .background)
    private let pulse: Pulse = Pulse()
    private let turns: Mutex<(waiting: Int, ended: Int)> = Mutex((0, 0))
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
        turns.withLock { $0.waiting += 1 }
        let result = try await perform(turn, for: monitor, body)
        await giveWay(after: result.duration)
        return result.value
    }

    /// A small run takes a dozen short turns. After a long turn they go first, for as long as that took at most.
    private nonisolated func giveWay(after duration: Duration) async {
        guard duration > Self.pauseBetweenTurns * 4, turns.withLock({ $0.waiting > 0 }) else { return }
        let end = ContinuousClock.now + duration
        var seen = -1
        while case let ended = turns.withLock({ $0.ended }), ended != seen, .now < end {
            seen = ended
            // The turn is done, so a cancellation is for the next one to throw.
            try? await Task.sleep(for: Self.pauseBetweenTurns)
        }
    }

    private func perform<Result: Sendable>(
        _ turn: Turn, for monitor: WorkMonitor?, _ body: @Sendable (StoreWriter) throws -> Result
    ) async throws -> (value: Result, duration: Duration) {
        monitor?.setQueued(false)
        turns.withLock { $0.waiting -= 1 }
        defer { turns.withLock { $0.ended += 1 } }
        guard turn == .catalogue else { return (try work { try writer.uninterrupted { try body(writer) } }, .zero) }
        try await waitUntilCatalogueMayChange(for: monitor)
        defer { didSave.post() }
        let start = ContinuousClock.now
        return (try work { try body(writer) }, .now - start)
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
