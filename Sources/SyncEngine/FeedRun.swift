import Configuration
import Encodings
import FeedFetching
import FeedRecords
import FeedSources
import LinuxSystem
import MovieModel
import Synchronization

/// Keeps a feed's state for its run. Each call has stored it by the time that it returns.
protocol RunRecorder: Sendable {
    func recordStart(of run: Run, monitor: WorkMonitor) async throws
    /// Marks the feed as part-way, and forgets the digests, which would hide that.
    func recordFirstWrite(of feed: String, monitor: WorkMonitor) async throws
    func recordEnd(_ report: FeedRun.Report, monitor: WorkMonitor) async throws
}

/// One run, from the record of its start to the clean-up after its end.
actor FeedRun {
    struct Order: Sendable {
        let run: Run
        let settings: FeedSettings
        let options: SyncOptions
        /// Whether an earlier run was cut off, so that its download may still serve.
        let isResuming: Bool
        /// Whether a person gave the approval in `options` to that earlier run, and not to this one.
        let inheritsApproval: Bool
        let previous: FeedState.Imported
        /// The films of a feed of details; nil for a feed of snapshots.
        let detailQuery: MovieQuery?
    }

    struct Report: Sendable {
        var run: Run
        let settings: FeedSettings
        /// What the store now holds; nil if the run did not get through its import.
        var imported: FeedState.Imported?
        /// Nil if the run read nothing.
        var problems: [Problem]?
    }

    private let order: Order
    private let services: Services
    private let recorder: any RunRecorder
    private let monitor: WorkMonitor
    private let pipeline: any Pipeline
    private var report: Report

    private var settings: FeedSettings { order.settings }
    private var aftercare: Aftercare { Aftercare(importer: services.importer, monitor: monitor) }

    init(_ order: Order, services: Services, recorder: any RunRecorder, monitor: WorkMonitor) {
        self.order = order
        self.services = services
        self.recorder = recorder
        self.monitor = monitor
        report = Report(run: order.run, settings: order.settings)
        if let source = order.settings.source {
            pipeline = SnapshotPipeline(order, source: source, services: services, recorder: recorder, monitor: monitor)
        } else {
            pipeline = DetailPipeline(order: order, services: services, recorder: recorder, monitor: monitor)
        }
    }

    func perform() async -> Run {
        let log = monitor.log
        let start = ContinuousClock.now
        log.info("run \(order.run.id) started\(order.isResuming ? ", going on from an interrupted one" : "")")
        await log.attempt("record the start of the run") {
            try await recorder.recordStart(of: order.run, monitor: monitor)
        }
        // The wait throws only if the daemon is stopping, and then the sync says so itself.
        try? await race {
            await self.syncAndCount()
        } against: { [monitor] in
            try await monitor.waitUntilStopped()
        }
        await settle()
        report.run.seconds = (.now - start).seconds

        // On a full disk, it is the spool that has to go before anything can be recorded.
        if report.run.error?.code == .diskFull {
            await log.attempt("empty the spool") { try FileSystem.remove(services.spool(of: settings.name).folder) }
        }
        await log.attempt("record the run") { try await recorder.recordEnd(report, monitor: monitor) }
        await log.attempt("tidy the spool") { try await pipeline.tidy(after: report.run.outcome) }
        if !Task.isCancelled { await log.attempt("tidy the store") { try await aftercare.tidy() } }
        logOutcome()
        return report.run
    }

    private func syncAndCount() async {
        do {
            let secrets = try Secrets(for: settings)
            report = await pipeline.run(report, secrets: secrets)
            report.run.error = report.run.error.map(secrets.redact)
            report.problems = report.problems?.map { problem in
                var redacted = problem
                redacted.message = secrets.redact(problem.message)
                return redacted
            }
        } catch {
            report.fail(with: error)
        }
    }

    /// A run has succeeded only once search and every sort are ready, and even one that failed leaves them so.
    private func settle() async {
        do {
            let hasLeftWork = try await services.importer.take(.metadata, for: monitor) { [feed = settings.name] in
                try $0.endImport(of: feed)
            }
            if report.run.outcome == .interrupted { monitor.setPaused(false) }
            // A small run does not wait for the long settling of another.
            let isOfDetails = settings.source == nil
            let isAnotherAtIt = services.importer.settlers.withLock { $0.contains { !$0.isPaused } }
            guard hasLeftWork || isOfDetails || !isAnotherAtIt else { return }
            try await aftercare.settle(batchSize: settings.batchSize)
        } catch {
            if report.run.outcome != .failed || error is CancellationError { report.fail(with: error) }
        }
    }

    private func logOutcome() {
        let line = "run \(report.run.id) \(report.run.summary)"
        if report.run.outcome == .failed {
            monitor.log.error(line)
        } else if report.run.outcome == .held || report.run.gap != nil {
            monitor.log.warning(line)
        } else {
            monitor.log.info(line)
        }
    }
}
