import Encodings
import LinuxSystem
import SyncAPI
import Synchronization

/// Where one run stands, for `status` to read while its threads are busy, and the switches that pause or stop it.
final class RunMonitor: Sendable {
    private struct State {
        var phase: FeedStatus.State = .fetching
        var reason: String?
        var progress: Progress = Progress()
        /// Where the rate is measured from.
        var origin: (time: ContinuousClock.Instant, fraction: Double, records: Int) = (.now, 0, 0)
        var lastLogged: ContinuousClock.Instant = .now
        var isPaused: Bool = false
        var isStopped: Bool = false
    }

    private static let logInterval: Duration = .seconds(30)

    let log: Log
    private let state: Mutex<State> = Mutex(State())
    private let switches: Broadcast = Broadcast()
    private let activity: Broadcast

    init(log: Log, activity: Broadcast) {
        self.log = log
        self.activity = activity
    }

    func describe(in status: inout FeedStatus) {
        (status.state, status.reason, status.progress) = state.withLock { state in
            (state.isPaused ? .paused : state.reason == nil ? state.phase : .waiting, state.reason, state.progress)
        }
    }

    func enter(_ phase: FeedStatus.State) {
        state.withLock { ($0.phase, $0.progress, $0.origin) = (phase, Progress(), (.now, 0, 0)) }
        activity.post()
    }

    func report(fraction: Double?, records: Int = 0, bytes: Int = 0) {
        let line = state.withLock { state -> String? in
            let (now, origin) = (ContinuousClock.now, state.origin)
            let (seconds, share) = ((now - origin.time).seconds, fraction.map { min(1, max(0, $0)) })
            (state.progress.fraction, state.progress.records, state.progress.bytes) = (share, records, bytes)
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
        state.withLock { ($0.isStopped, $0.isPaused) = (true, false) }
        switches.post()
    }

    func waitWhilePaused() async throws { try await switches.wait { !isPaused } }

    func waitUntilStopped() async throws { try await switches.wait { state.withLock { $0.isStopped } } }
}
