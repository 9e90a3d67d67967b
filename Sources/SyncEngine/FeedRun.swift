import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import MovieStore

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
    private let source: any FeedSource
    private let services: Services
    private let recorder: any RunRecorder
    private let monitor: WorkMonitor
    private let spool: Spool
    private let last: LastImport
    private var report: Report
    private var snapshot: Snapshot?
    private var feedImport: FeedImport?
    private var held: Int = 0

    private var settings: FeedSettings { order.settings }
    private var aftercare: Aftercare { Aftercare(importer: services.importer, monitor: monitor) }

    init(_ order: Order, services: Services, recorder: any RunRecorder, monitor: WorkMonitor) {
        self.order = order
        self.services = services
        self.recorder = recorder
        self.monitor = monitor
        source = order.settings.source
        spool = services.spool(of: order.settings.name)
        report = Report(run: order.run, settings: order.settings)
        last = LastImport(order)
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
            await log.attempt("empty the spool") { try FileSystem.remove(spool.folder) }
        }
        await log.attempt("record the run") { try await recorder.recordEnd(report, monitor: monitor) }
        await log.attempt("tidy the spool") { try tidySpool() }
        if !Task.isCancelled { await log.attempt("tidy the store") { try await aftercare.tidy() } }
        logOutcome()
        return report.run
    }

    private func syncAndCount() async {
        let worker = FeedWorker(settings: settings, source: source, spool: spool, monitor: monitor)
        var secrets: Secrets?
        do {
            let found = try Secrets(for: settings)
            secrets = found
            if let query = order.detailQuery {
                try await syncDetails(of: query, secrets: found)
            } else {
                try await sync(with: worker, secrets: found)
            }
        } catch {
            fail(with: error)
        }
        if let (summary, problems) = await worker.close() {
            count(summary, saved: await feedImport?.saved ?? SavedCounts())
            report.problems = problems
            if let gap = report.run.gap { report.problems?.insert(Problem(message: gap), at: 0) }
        }
        guard let secrets else { return }
        report.run.error = report.run.error.map(secrets.redact)
        report.problems = report.problems?.map { problem in
            var redacted = problem
            redacted.message = secrets.redact(problem.message)
            return redacted
        }
    }

    private func sync(with worker: FeedWorker, secrets: Secrets) async throws {
        let resumed = order.isResuming ? try await worker.interruptedSnapshot() : nil
        let snapshot =
            if let resumed { resumed } else {
                try await worker.fetch(
                    secrets: secrets, last: last, embargoes: services.embargoes, clock: services.clock)
            }
        self.snapshot = snapshot
        guard snapshot.digests != last.digests else {
            report.run.outcome = .notModified
            report.run.gap = order.previous.gap
            return
        }
        monitor.enter(.reading)
        let feedImport = FeedImport(
            settings: settings, baseline: order.previous.baseline, approval: approval(isSameAnswer: resumed != nil),
            worker: worker, services: services, recorder: recorder, monitor: monitor)
        self.feedImport = feedImport
        record(try await feedImport.perform(snapshot, last: last), of: snapshot)
    }

    private func syncDetails(of query: MovieQuery, secrets: Secrets) async throws {
        let details = DetailImport(
            settings: settings, query: query, secrets: secrets, services: services, recorder: recorder, monitor: monitor
        )
        let memo: Result<[String: String], any Error>
        do {
            memo = .success(try await details.perform(memo: last.memo, approval: approval(isSameAnswer: false)))
        } catch {
            memo = .failure(error)
        }
        let counts = await details.counts
        let isIdle = counts == Counts()
        report.run.counts = counts
        report.run.changed = counts.added + counts.updated + counts.removed
        if !isIdle { report.problems = await details.problems }

        var imported = order.previous
        imported.reading = settings.readingSignature
        imported.memo = try memo.get()
        imported.isPartWay = false
        let hold = await details.hold
        imported.held = hold?.losses ?? []
        report.imported = imported
        report.run.outcome = hold != nil ? .held : isIdle ? .notModified : .imported
        report.run.error = hold?.failure(of: settings.name, hasColumns: false)
        report.run.counts.held = hold?.count ?? 0
    }

    private func approval(isSameAnswer: Bool) -> Approval {
        guard order.options.acceptRemovals else { return .none }
        guard order.previous.held.isEmpty else { return .of(order.previous.held) }
        return order.inheritsApproval && !isSameAnswer ? .none : .ofAnything
    }

    private func record(_ outcome: FeedImport.Outcome, of snapshot: Snapshot) {
        var imported = order.previous
        switch outcome {
        case .accepted(let baseline, let gap, let precedent):
            imported.reading = settings.readingSignature
            imported.digests = snapshot.digests
            imported.memo = snapshot.memo
            imported.memo[LastImport.precedentKey] = precedent?.stored
            imported.gap = gap?.message
            imported.baseline = baseline
            imported.held = []
            imported.isPartWay = false
            report.run.outcome = .imported
            report.run.gap = gap?.message
        case .held(let hold):
            // The baseline stays, so that a held answer is never what the next one is measured against.
            imported.digests = [:]
            imported.held = hold.losses
            if hold.isOnlyOfRemovals { imported.isPartWay = false }
            report.run.outcome = .held
            report.run.error = hold.failure(of: settings.name)
            held = hold.count
        }
        report.imported = imported
    }

    private func fail(with error: any Error) {
        let failure = Failure(error)
        report.imported = nil
        report.run.outcome = failure.code == .interrupted ? .interrupted : .failed
        report.run.error = failure.code == .interrupted ? nil : failure
    }

    private func count(_ summary: FeedSummary, saved: SavedCounts) {
        let modified = snapshot?.files.filter { $0.digest != last.digests[$0.name] } ?? []
        source.count(summary, saved: saved, modifiedFiles: Set(modified.map(\.name)), into: &report.run)
        report.run.counts.held = held
        report.run.changed = saved.listings.added + saved.listings.updated + saved.listings.removed
    }

    /// A run has succeeded only once search and every sort are ready, and even one that failed leaves them so.
    private func settle() async {
        do {
            try await services.importer.take(.metadata, for: monitor) { [feed = settings.name] in
                try $0.endImport(of: feed)
            }
            if report.run.outcome == .interrupted { monitor.setPaused(false) }
            try await aftercare.settle()
        } catch {
            if report.run.outcome != .failed || error is CancellationError { fail(with: error) }
        }
    }

    /// Keeps only what a later run can use.
    private func tidySpool() throws {
        guard report.run.outcome != .interrupted, let snapshot else { return }
        try spool.forgetSnapshot()
        let awaitsApproval = report.run.outcome == .held && settings.isRemote
        if report.run.outcome == .failed {
            try spool.discard(snapshot.files.filter { $0.digest != order.previous.digests[$0.name] })
        } else if !awaitsApproval, !source.keepsFiles {
            try spool.release(snapshot.files)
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

extension LastImport {
    fileprivate init(_ order: FeedRun.Order) {
        self.init()
        trustsSpool = !order.options.force
        guard order.previous.reading == order.settings.readingSignature else { return }
        memo = order.previous.memo
        if !order.options.force { digests = order.previous.digests }
    }
}
