import Encodings
import LinuxSystem
import SyncAPI
import Synchronization

/// Where a run or other long work stands, for `status` to read while its threads are busy, and the switches that pause or stop it.
final class WorkMonitor: Sendable {
    private struct State {
        var phase: FeedStatus.State
        var reason: String?
        /// Since when it has waited for its turn at the writer.
        var queuedSince: ContinuousClock.Instant?
        var progress: Progress = Progress()
        /// Where the rate is measured from.
        var origin: (time: ContinuousClock.Instant, fraction: Double, records: Int) = (.now, 0, 0)
        var lastLogged: ContinuousClock.Instant = .now
        var isPaused: Bool = false
        var isStopped: Bool = false
    }

    private static let logInterval: Duration = .seconds(30)
    /// Feeds take turns between batches all the time, and only a longer wait is worth showing.
    private static let noticeableWait: Duration = .milliseconds(250)

    let log: Log
    private let state: Mutex<State>
    private let switches: Broadcast = Broadcast()
    private let activity: Broadcast

    init(phase: FeedStatus.State, log: Log, activity: Broadcast) {
        state = Mutex(State(phase: phase))
        self.log = log
        self.activity = activity
    }

    func describe(in status: inout FeedStatus) {
        let state = state.withLock { $0 }
        let isQueued = state.queuedSince.map { .now - $0 >= Self.noticeableWait } ?? false
        status.reason = state.reason ?? (isQueued ? "the store's writer is busy with other work" : nil)
        status.progress = state.phase == .idle ? nil : state.progress
        if state.isPaused {
            status.state = .paused
        } else {
            status.state = status.reason == nil ? state.phase : .waiting
        }
    }

    func enter(_ phase: FeedStatus.State) {
        state.withLock { state in
            guard state.phase != phase else { return }
            state.phase = phase
            state.progress = Progress()
            state.origin = (.now, 0, 0)
        }
        activity.post()
    }

    func setQueued(_ isQueued: Bool) { state.withLock { $0.queuedSince = isQueued ? .now : nil } }

    func report(done: Int, of total: Int) { report(fraction: Double(done) / Double(max(1, total)), records: done) }

    func report(fraction: Double?, records: Int = 0, bytes: Int = 0) {
        let line = state.withLock { state -> String? in
            let now = ContinuousClock.now
            let origin = state.origin
            let seconds = (now - origin.time).seconds
            let share = fraction.map { min(1, max(0, $0)) }
            state.progress.fraction = share
            state.progress.records = records
            state.progress.bytes = bytes
            if seconds > 0.001, let share, share - origin.fraction > 1e-9 {
                state.progress.recordsPerSecond = Int(Double(records - origin.records) / seconds)
                state.progress.secondsLeft = Int((seconds * (1 - share) / (share - origin.fraction)).rounded(.up))
            }
            guard now - state.lastLogged >= Self.logInterval else { return nil }
            state.lastLogged = now
            return "\(state.phase.rawValue): \(state.progress.summary)"
        }
        if let line { log.info(line) }
        activity.post()
    }

    /// Says why the run is waiting, or with nil that it no longer is.
    func wait(because reason: String?) {
        guard state.withLock({ exchange(&$0.reason, with: reason) }) != reason else { return }
        if let reason { log.warning("waiting: \(reason)") }
        activity.post()
    }

    var isPaused: Bool { state.withLock { $0.isPaused } }

    func setPaused(_ isPaused: Bool) {
        state.withLock { state in
            state.isPaused = isPaused
            state.origin = (.now, state.progress.fraction ?? 0, state.progress.records)
        }
        switches.post()
    }

    func stop() {
        state.withLock { state in
            state.isStopped = true
            state.isPaused = false
        }
        switches.post()
    }

    func waitWhilePaused() async throws { try await switches.wait { !isPaused } }

    func waitUntilStopped() async throws { try await switches.wait { state.withLock { $0.isStopped } } }
}
