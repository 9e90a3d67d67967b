import Configuration
import FoundationEssentials
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI
import Synchronization

/// What the scheduler knows of one feed.
struct ScheduledFeed {
    /// Nil for a feed that has left the configuration.
    private(set) var settings: FeedSettings?
    var state: FeedState = FeedState()
    var lastRun: Run?
    /// The run that is under way, with the settings that it started with.
    var current: (id: Int, monitor: RunMonitor, fingerprint: String)?
    /// Requests that wait for their run, all of which the next one answers.
    var request: (options: SyncOptions, promise: RunPromise)?
    var isBeingRemoved: Bool = false
    private var configuredAt: Date = .distantPast

    init(state: FeedState = FeedState(), lastRun: Run? = nil) {
        self.state = state
        self.lastRun = lastRun
    }

    /// When it should start, or nil if it waits for something other than time.
    func due(embargoEnd: Date?) -> Date? {
        guard settings != nil, current == nil, !state.isPaused, !isBeingRemoved else { return nil }
        if request != nil || state.unfinished != nil { return .distantPast }
        return state.nextRun.map { max($0, embargoEnd ?? $0) }
    }

    mutating func adopt(_ new: FeedSettings?, now: Date) {
        let old = exchange(&settings, with: new)
        if current?.fingerprint != new?.fingerprint { current?.monitor.stop() }
        guard let new else { return refuseRequest(Failure(.notFound, "the feed has left the configuration")) }
        if old == nil { configuredAt = now }
        let (schedule, before) = (Schedule(new), state.scheduledFor?.split(separator: " ").map(String.init) ?? [])
        // Whoever edits a failing feed hopes to have mended it.
        let isMended = state.failures > 0 && old != nil && old != new
        if schedule.isManual {
            state.nextRun = nil
        } else if before.first != new.fingerprint || isMended || lastRun == nil {
            state.nextRun = now
        } else if before.last != schedule.signature
            || state.nextRun ?? .distantFuture > schedule.latestSensibleRun(from: now) ?? now
        {
            state.nextRun = schedule.next(
                after: min(now, lastRun.map { $0.started + $0.seconds } ?? now), failures: state.failures)
        }
    }

    mutating func record(_ report: FeedRun.Report, ranWith used: FeedSettings, now: Date, embargoEnd: Date?) {
        lastRun = report.run
        if let imported = report.imported { state.imported = imported }
        guard report.run.outcome != .interrupted else { return }
        state.unfinished = nil
        state.failures = report.run.outcome == .failed ? state.failures + 1 : 0
        if report.run.outcome.isSuccess { state.lastSuccess = now }
        let schedule = Schedule(settings ?? used)
        state.nextRun = schedule.next(after: now, failures: state.failures)
        if let embargoEnd, embargoEnd > now, state.failures > 0 {
            state.nextRun = state.nextRun.map { max($0, embargoEnd) }
        }
        if settings?.fingerprint != used.fingerprint, !schedule.isManual { state.nextRun = now }
        state.scheduledFor = "\(used.fingerprint) \(schedule.signature)"
    }

    mutating func refuseRequest(_ failure: Failure) { request.take()?.promise.fulfil(.failure(failure)) }

    func status(now: Date, embargoEnd: Date?) -> FeedStatus? {
        guard let settings else { return nil }
        var status = FeedStatus(name: settings.name)
        // A run that is asked for counts as begun, so that nobody sees the feed idle in between.
        status.state =
            state.isPaused ? .paused : due(embargoEnd: embargoEnd) ?? .distantFuture <= now ? .fetching : .idle
        current?.monitor.describe(in: &status)
        (status.definedIn, status.lastSuccess, status.lastRun) = (settings.definedIn, state.lastSuccess, lastRun)
        status.nextRun = due(embargoEnd: embargoEnd).map { max($0, now) }
        status.isOverdue =
            !state.isPaused && Schedule(settings).isOverdue(lastSuccess: state.lastSuccess ?? configuredAt, now: now)
        return status
    }
}

/// The outcome of a run that has been asked for.
package final class RunPromise: Sendable {
    private let result: Mutex<Result<Run, Failure>?> = Mutex(nil)
    private let fulfilled: Broadcast = Broadcast()

    package var run: Run {
        get async throws {
            while true {
                let seen = fulfilled.generation
                if let result = result.withLock({ $0 }) { return try result.get() }
                try await fulfilled.wait(after: seen)
            }
        }
    }

    func fulfil(_ outcome: Result<Run, Failure>) {
        result.withLock { $0 = outcome }
        fulfilled.post()
    }
}
