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
    private static var pauseBetweenTurns: Duration { .milliseconds(100) }

    nonisolated let watch: StoreWatch
    /// Posted after each change to the catalogue.
    nonisolated let didSave: Broadcast = Broadcast()
    nonisolated let backlog: Backlog = Backlog()
    /// Those who are at the work that imports leave.
    nonisolated let settlers: Mutex<[WorkMonitor]> = Mutex([])

    private let executor: ThreadExecutor = ThreadExecutor(name: "importer", priority: .background)
    private let pulse: Pulse = Pulse()
    private let waitingTurns: Atomic<Int> = Atomic(0)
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
    nonisolated var isBusy: Bool { isBusy(orWasWithin: .milliseconds(250)) }

    private nonisolated func isBusy(orWasWithin time: Duration) -> Bool {
        pulse.last.withLock { $0 != nil } || pulse.lastRest.withLock { .now - $0 < time }
    }

    /// The one way to the writer. `monitor` is told of every wait.
    nonisolated func take<Result: Sendable>(
        _ turn: Turn, for monitor: WorkMonitor? = nil, _ body: @Sendable (StoreWriter) throws -> Result
    ) async throws -> Result {
        monitor?.setQueued(true)
        waitingTurns.add(1, ordering: .relaxed)
        let result = try await perform(turn, for: monitor, body)
        await giveWay(after: result.timeOwed)
        return result.value
    }

    /// A small run takes a dozen short turns. After a long turn they go first, for as long as that took at most.
    private nonisolated func giveWay(after duration: Duration) async {
        guard duration > Self.pauseBetweenTurns * 2 else { return }
        let end = ContinuousClock.now + duration
        while isBusy(orWasWithin: Self.pauseBetweenTurns), .now < end, !Task.isCancelled {
            // The turn is done, so a cancellation is for the next one to throw.
            try? await Task.sleep(for: Self.pauseBetweenTurns / 4)
        }
    }

    /// `timeOwed` is the length of a turn for which others have had to wait.
    private func perform<Result: Sendable>(
        _ turn: Turn, for monitor: WorkMonitor?, _ body: @Sendable (StoreWriter) throws -> Result
    ) async throws -> (value: Result, timeOwed: Duration) {
        monitor?.setQueued(false)
        waitingTurns.subtract(1, ordering: .relaxed)
        guard turn == .catalogue else { return (try work { try writer.uninterrupted { try body(writer) } }, .zero) }
        try await waitUntilCatalogueMayChange(for: monitor)
        defer { didSave.post() }
        let start = ContinuousClock.now
        let value = try work { try body(writer) }
        return (value, waitingTurns.load(ordering: .relaxed) > 0 ? .now - start : .zero)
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
