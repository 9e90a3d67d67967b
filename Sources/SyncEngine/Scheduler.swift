import Configuration
import Encodings
import FeedFetching
import FoundationEssentials
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// Starts each feed's runs when they are due or asked for, one at a time for a feed and side by side among feeds.
///
/// It holds the feeds' state in memory, so `status` needs no writer and stays true even when the disk is full.
package actor Scheduler {
    /// Posted whenever a feed's status may have changed.
    package nonisolated let activity: Broadcast = Broadcast()

    let importer: BackgroundImporter
    var feeds: [String: ScheduledFeed] = [:]
    private let spoolFolder: String
    private let clock: any WallClock
    private let embargoes: Embargoes = Embargoes()
    /// Posted when a feed may have become due, or a run has ended.
    let wake: Broadcast = Broadcast()
    private var lastRunID: Int

    init(importer: BackgroundImporter, spoolFolder: String, clock: any WallClock) async throws {
        self.importer = importer
        self.spoolFolder = spoolFolder
        self.clock = clock
        lastRunID = try await importer.keepBooks { try $0.lastRunID() }
        for feed in try await importer.keepBooks({ try $0.feeds() }) {
            feeds[feed.name] = ScheduledFeed(state: feed.state, lastRun: feed.lastRun)
        }
    }

    /// Runs until it is cancelled, and returns once every run has stopped.
    func run() async {
        await withDiscardingTaskGroup { group in
            // A run that goes on after a crash will settle the store itself, once it has all its rows.
            if !feeds.values.contains(where: { $0.state.unfinished != nil && due($0) != nil }) {
                group.addTask { await self.attempt("settle the store") { try await self.importer.settle() } }
            }
            while !Task.isCancelled {
                let seen = wake.generation
                for (name, feed) in feeds.sorted(by: { $0.key < $1.key }) where due(feed) ?? .distantFuture <= clock.now
                {
                    if let job = begin(name) { group.addTask { await self.perform(job) } }
                }
                let next = feeds.values.compactMap(due).min() ?? .distantFuture
                // Both throw only when cancelled, which the loop sees.
                try? await race { [wake] in
                    try await wake.wait(after: seen)
                } against: { [clock] in
                    try await clock.sleep(until: next)
                }
            }
        }
        for name in feeds.keys { feeds[name]?.refuseRequest(Failure(.interrupted, "the daemon is stopping")) }
    }

    /// The configured feeds, by name.
    package var statuses: [FeedStatus] {
        feeds.sorted { $0.key < $1.key }.compactMap { $1.status(now: clock.now, embargoEnd: embargoEnd(for: $1)) }
    }

    func adopt(_ settings: [FeedSettings]) async {
        // Before the feeds are made known, so that none runs without its row.
        for feed in settings { await attempt("register the feed \(feed.name)") { try await register(feed) } }
        for name in Set(feeds.keys).union(settings.map(\.name)) {
            feeds[name, default: ScheduledFeed()].adopt(settings.first { $0.name == name }, now: clock.now)
        }
        changed()
    }

    func changed() {
        wake.post()
        activity.post()
    }

    func spool(of feed: String) -> Spool { Spool(folder: "\(spoolFolder)/\(feed)") }

    func store(_ name: String, run: Run? = nil, problems: [Problem]? = nil) async throws {
        guard let state = feeds[name]?.state else { return }
        try await importer.keepBooks { try $0.save(state, feed: name, run: run, problems: problems) }
    }

    private func register(_ feed: FeedSettings) async throws {
        try await importer.keepBooks {
            try $0.register(feed: feed.name, priority: feed.priority, matches: feed.matchesTitleAndYear)
        }
    }

    private func embargoEnd(for feed: ScheduledFeed) -> Date? {
        feed.settings.flatMap(embargoes.wait).map { clock.now + $0.seconds }
    }

    private func due(_ feed: ScheduledFeed) -> Date? { feed.due(embargoEnd: embargoEnd(for: feed)) }

    private struct Job {
        let work: FeedRun
        let run: Run
        let promise: RunPromise?
    }

    private func begin(_ name: String) -> Job? {
        guard var feed = feeds[name], let settings = feed.settings else { return nil }
        lastRunID += 1
        let (request, unfinished) = (feed.request.take(), feed.state.unfinished)
        let options = (request?.options ?? SyncOptions()).union(unfinished)
        let monitor = RunMonitor(log: Log(feed: name, run: lastRunID), activity: activity)
        (feed.current, feed.state.unfinished) = ((lastRunID, monitor, settings.fingerprint), options)
        feeds[name] = feed
        // After a long stop, asking the server again is better than importing an old download.
        let isRecent = feed.lastRun.map { clock.now.timeIntervalSince($0.started) < 86400 } ?? false
        let work = FeedRun(
            settings: settings, options: options, isResuming: unfinished != nil && request == nil && isRecent,
            previous: feed.state.imported, spool: spool(of: name), monitor: monitor, importer: importer,
            embargoes: embargoes, clock: clock, willImport: { try await self.forgetDigests(of: name) })
        return Job(work: work, run: Run(id: lastRunID, feed: name, started: clock.now), promise: request?.promise)
    }

    private func forgetDigests(of name: String) async throws {
        feeds[name]?.state.imported.digests = [:]
        if let settings = feeds[name]?.settings { try await register(settings) }
        try await store(name)
    }

    private func perform(_ job: Job) async {
        let (work, name, log, start) = (job.work, job.run.feed, job.work.monitor.log, ContinuousClock.now)
        log.info("run \(job.run.id) started\(work.isResuming ? ", going on from an interrupted one" : "")")
        activity.post()
        await attempt("record the start of the run", log: log) { try await store(name, run: job.run) }

        var report = await withTaskGroup(of: FeedRun.Report?.self) { group in
            group.addTask { await work.perform(job.run) }
            group.addTask { (try? await work.monitor.waitUntilStopped()).flatMap { nil } }
            var report = FeedRun.Report(run: job.run)
            for await result in group {
                group.cancelAll()
                report = result ?? report
            }
            return report
        }
        await settle(after: &report, monitor: work.monitor)
        report.run.seconds = (.now - start).seconds

        let (finished, embargoEnd) = (report, embargoes.wait(for: work.settings).map { clock.now + $0.seconds })
        feeds[name]?.record(finished, ranWith: work.settings, now: clock.now, embargoEnd: embargoEnd)
        // On a full disk, it is the spool that has to go before anything can be recorded.
        let isDiskFull = finished.run.error?.code == .diskFull
        if isDiskFull { await attempt("empty the spool", log: log) { try FileSystem.remove(work.spool.folder) } }
        await attempt("record the run", log: log) {
            try await store(name, run: finished.run, problems: finished.problems)
        }
        await attempt("tidy the spool", log: log) { try work.tidySpool(after: finished) }
        if !Task.isCancelled { await attempt("tidy the store", log: log) { try await importer.tidy() } }

        switch finished.run.outcome {
        case .failed: log.error("run \(job.run.id) \(finished.run.summary)")
        case .held: log.warning("run \(job.run.id) \(finished.run.summary)")
        default: log.info("run \(job.run.id) \(finished.run.summary)")
        }
        feeds[name]?.current = nil
        if feeds[name]?.state.isPaused == true { feeds[name]?.refuseRequest(Self.paused(name)) }
        job.promise?.fulfil(.success(finished.run))
        changed()
    }

    /// A run has succeeded only once search and every sort are ready, and even one that failed leaves them so.
    private func settle(after report: inout FeedRun.Report, monitor: RunMonitor) async {
        do {
            try await importer.keepBooks { [name = report.run.feed] in try $0.endImport(of: name) }
            if report.run.outcome == .interrupted { monitor.setPaused(false) }
            try await importer.settle(monitor: monitor)
        } catch is CancellationError {
            (report.run.outcome, report.run.error, report.imported) = (.interrupted, nil, nil)
        } catch {
            if report.run.outcome != .failed {
                (report.run.outcome, report.run.error, report.imported) = (.failed, Failure(error), nil)
            }
        }
    }

    /// For work whose failure is worth a line in the log and is no reason to stop.
    private func attempt(_ purpose: String, log: Log = Log(), _ work: () async throws -> Void) async {
        do {
            try await work()
        } catch {
            if !(error is CancellationError) { log.warning("cannot \(purpose): \(Failure(error))") }
        }
    }
}
