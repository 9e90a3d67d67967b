import Configuration
import Encodings
import FeedFetching
import FeedRecords
import FoundationEssentials
import LinuxSystem
import MovieModel
import SyncAPI

/// Starts each feed's work when it is due or asked for: one piece at a time for a feed, side by side among feeds.
///
/// It holds the feeds' state in memory, so `status` needs no writer and stays true even when the disk is full.
package actor Scheduler {
    /// The wait before failed upkeep is tried again. No sleep is longer, so a clock that is set is soon noticed.
    static let retryInterval: Duration = .seconds(60)

    /// Posted whenever a feed's status may have changed.
    package nonisolated let activity: Broadcast

    let services: Services
    private let judge: QueryJudge
    var feeds: [String: ScheduledFeed] = [:]
    /// Why the store does not yet follow the configuration, and the uptime at which that is tried again.
    var upkeepSetback: (failure: Failure, retryAt: Duration)?
    var receiverNames: [String] = []
    /// False while the store may lack a configured feed's row or rules, or a receiver's place.
    var areFeedsRegistered: Bool = false
    var savedQueries: [SavedQuery] = []
    var newcomerLooks: [String: NewcomerLook] = [:]
    /// Posted when a feed may have become due, or its work has ended.
    private let wake: Broadcast = Broadcast()
    private var lastRunID: Int
    /// The feeds whose run or removal the judge has yet to see the end of, and those of them for which it has come.
    private var unjudged: Set<String> = []
    private var ended: Set<String> = []

    var importer: BackgroundImporter { services.importer }
    var clock: any DaemonClock { services.clock }

    init(services: Services, judge: QueryJudge, activity: Broadcast) async throws {
        self.judge = judge
        self.services = services
        self.activity = activity
        lastRunID = try await services.importer.take(.metadata) { try $0.lastRunID() }
        for feed in try await services.importer.take(.metadata, { try $0.feeds() }) {
            feeds[feed.name] = ScheduledFeed(state: feed.state, lastRun: feed.lastRun)
        }
    }

    /// Runs until it is cancelled, and returns once all its work has stopped.
    func run() async {
        await withDiscardingTaskGroup { group in
            // Work that goes on after a crash settles the store itself. Settling may also be what caused the crashes.
            let isSettledLater = feeds.values.contains {
                ($0.keepsDying && $0.settings != nil) || ($0.state.unfinished != nil && due($0) != nil)
            }
            if !isSettledLater { group.addTask { await self.catchUp() } }
            group.addTask { await self.doHourlyWork() }
            var day = clock.now.localDay
            while !Task.isCancelled {
                let seen = wake.generation
                let uptime = clock.uptime
                if exchange(&day, with: clock.now.localDay) != day { group.addTask { await self.beginDay() } }
                for job in beginDueWork() { group.addTask(operation: job) }
                let nextRun = feeds.values.compactMap(due).min() ?? .distantFuture
                let nap = min(nextRun.timeIntervalSince(clock.now), Self.retryInterval.seconds)
                // Both throw only when cancelled, which the loop sees.
                try? await race { [wake] in
                    try await wake.wait(after: seen)
                } against: { [clock] in
                    try await clock.sleep(untilUptime: uptime + .seconds(max(0, nap)))
                }
            }
        }
        let stopping = Failure(.interrupted, "the daemon is stopping")
        for name in feeds.keys {
            feeds[name]?.refuseRequest(stopping)
            feeds[name]?.removal.promise.take()?.fulfil(.failure(stopping))
        }
    }

    /// The feeds that are configured or being removed, by name.
    package var statuses: [FeedStatus] {
        correctForClock()
        return feeds.sorted { $0.key < $1.key }.compactMap { name, feed in
            feed.status(name: name, now: clock.now, embargoEnd: embargoEnd(for: feed))
        }
    }

    var configuredFeeds: [FeedSettings] { feeds.values.compactMap(\.settings) }

    func isAboutToWork(onAnyOf names: [String]) -> Bool {
        names.contains { name in
            guard let feed = feeds[name] else { return unjudged.contains(name) }
            guard !feed.state.isPaused else { return false }
            if unjudged.contains(name) { return true }
            if feed.state.stage == .beingRemoved { return feed.removal.setback == nil && !feed.keepsDying }
            // Whoever has added a manual feed is about to sync it.
            let isUntried = feed.settings != nil && feed.lastRun == nil
            let isAtWork = feed.merging != nil || feed.state.unfinished != nil || feed.request != nil
            return isUntried || isAtWork || due(feed).map { $0 <= clock.now } == true
        }
    }

    func judgeSavedQueries(afterWorkOn name: String? = nil) async {
        if let name { ended.insert(name) }
        await judge.judgeQueries(of: self)
    }

    /// Work that ends after this still counts as under way, since the judge may have seen the store in the middle of it.
    func beginJudging() -> [SavedQuery] {
        unjudged.subtract(exchange(&ended, with: []))
        return savedQueries
    }

    func changed() {
        wake.post()
        activity.post()
    }

    func store(_ name: String, run: Run? = nil, problems: [Problem]? = nil, monitor: WorkMonitor? = nil) async throws {
        guard let state = feeds[name]?.state else { return }
        try await importer.take(.metadata, for: monitor) {
            try $0.save(state, feed: name, run: run, problems: problems)
        }
        if run != nil { services.didAddEvents.post() }
    }

    func due(_ feed: ScheduledFeed) -> Date? { feed.due(embargoEnd: embargoEnd(for: feed)) }

    private func embargoEnd(for feed: ScheduledFeed) -> Date? {
        feed.settings.flatMap(services.embargoes.wait).map { clock.now + $0.seconds }
    }

    /// Without this, each restart would put the next run off again.
    func storeClockCorrections() async {
        correctForClock()
        for (name, feed) in feeds where feed.hasUnsavedCorrection {
            feeds[name]?.hasUnsavedCorrection = false
            await Log(feed: name).attempt("record the new plan") { try await store(name) }
        }
    }

    private func correctForClock() {
        for name in feeds.keys { feeds[name]?.correctForClock(now: clock.now) }
    }

    /// A list that rests on the day changes without a save.
    private func beginDay() async {
        importer.didSave.post()
        await judgeSavedQueries()
        await lookForNewcomers()
    }

    private func doHourlyWork() async {
        while !Task.isCancelled {
            let next = clock.uptime + .seconds(3600)
            await expireDetails()
            await judgeSavedQueries()
            // It throws only when cancelled, which the loop sees.
            try? await clock.sleep(untilUptime: next)
        }
    }

    private typealias Job = @Sendable () async -> Void

    /// Marks what is due as begun, and returns it.
    private func beginDueWork() -> [Job] {
        correctForClock()
        var jobs: [Job] = []
        if feeds.values.contains(where: \.hasUnsavedCorrection) { jobs.append { await self.storeClockCorrections() } }
        for (name, feed) in feeds.sorted(by: { $0.key < $1.key }) {
            if feed.isRemovalDue(at: clock.uptime) {
                let monitor = WorkMonitor(phase: .removing, log: Log(feed: name), activity: activity)
                feeds[name]?.removal.monitor = monitor
                unjudged.insert(name)
                jobs.append { await self.performRemoval(of: name, monitor: monitor) }
            } else if let due = due(feed), due <= clock.now, let job = beginRun(of: name) {
                jobs.append(job)
            }
        }
        if let setback = upkeepSetback, setback.retryAt <= clock.uptime {
            upkeepSetback = (setback.failure, clock.uptime + Self.retryInterval)
            jobs.append { await self.catchUp() }
        }
        return jobs
    }

    private func beginRun(of name: String) -> Job? {
        lastRunID += 1
        let monitor = WorkMonitor(phase: .fetching, log: Log(feed: name, run: lastRunID), activity: activity)
        let run = Run(id: lastRunID, feed: name, started: clock.now)
        let query = feeds[name]?.settings?.detailQuery(among: savedQueries, today: clock.now.localDay)
        guard let (order, promise) = feeds[name]?.begin(run: run, monitor: monitor, detailQuery: query) else {
            return nil
        }
        let unreported = feeds[name]?.unreported.take().flatMap { clock.uptime <= $0.until ? $0.run : nil }
        unjudged.insert(name)
        activity.post()
        return { [services] in
            let ended = await FeedRun(order, services: services, recorder: self, monitor: monitor).perform()
            await self.judgeSavedQueries(afterWorkOn: name)
            await self.finish(ended, wasAskedFor: promise != nil)
            await self.lookForNewcomers()
            // Whoever asks wants to know what the feed has brought, and not that it was brought a moment ago.
            promise?.fulfil(.success(ended.outcome == .notModified ? unreported ?? ended : ended))
        }
    }

    private func finish(_ run: Run, wasAskedFor: Bool) {
        guard var feed = feeds[run.feed] else { return }
        let isAwaited = feed.isJustAdded || feed.request != nil
        if run.outcome == .imported, isAwaited, !wasAskedFor { feed.unreported = (run, clock.uptime + .seconds(60)) }
        feed.isJustAdded = false
        feed.current = nil
        if feed.state.isPaused { feed.refuseRequest(Self.paused(run.feed)) }
        feeds[run.feed] = feed
        changed()
    }
}

extension Scheduler: RunRecorder {
    func recordStart(of run: Run, monitor: WorkMonitor) async throws {
        try await registerFeedsIfOwed()
        try await store(run.feed, run: run, monitor: monitor)
    }

    func recordFirstWrite(of name: String, monitor: WorkMonitor) async throws {
        try await registerFeedsIfOwed()
        let wasPartWay = feeds[name]?.state.imported.isPartWay ?? false
        feeds[name]?.state.imported.digests = [:]
        feeds[name]?.state.imported.isPartWay = true
        if feeds[name]?.state.stage == .new { feeds[name]?.state.stage = .partlyImported }
        do {
            try await store(name, monitor: monitor)
        } catch {
            // Nothing has been written, so the lists that rest on it are still right.
            feeds[name]?.state.imported.isPartWay = wasPartWay
            throw error
        }
    }

    func recordEnd(_ report: FeedRun.Report, monitor: WorkMonitor) async throws {
        let name = report.run.feed
        let embargoEnd = feeds[name].flatMap(embargoEnd)
        let wasPartWay = feeds[name]?.state.imported.isPartWay == true
        feeds[name]?.record(report, now: clock.now, embargoEnd: embargoEnd)
        try await store(name, run: report.run, problems: report.problems, monitor: monitor)
        // The watchers of a list that waited for this run can have it now.
        if wasPartWay { importer.didSave.post() }
    }
}
