import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import MovieStore

/// What all work on feeds shares.
struct Services: Sendable {
    let importer: BackgroundImporter
    let clock: any DaemonClock
    let spoolFolder: String
    let embargoes: Embargoes = Embargoes()

    func spool(of feed: String) -> Spool { Spool(folder: "\(spoolFolder)/\(feed)") }
}

/// Keeps a feed's state for its run. Each call has stored it by the time that it returns.
protocol RunRecorder: Sendable {
    func recordStart(of run: Run, monitor: WorkMonitor) async throws
    /// Forgets the digests, which would hide a half-done import.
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
    private var saved: SavedCounts = SavedCounts()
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
            try await sync(with: worker, secrets: found)
        } catch {
            fail(with: error)
        }
        if let (summary, problems) = await worker.close() {
            count(summary)
            report.problems = [report.run.gap].compactMap(\.self).map { Problem(message: $0) } + problems
        }
        guard let secrets else { return }
        report.run.error = report.run.error.map(secrets.redact)
        report.problems = report.problems?.map {
            Problem(file: $0.file, line: $0.line, field: $0.field, message: secrets.redact($0.message))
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
        let summary = try await worker.open(snapshot, last: last)
        try await guardAndImport(
            snapshot, summary: summary, from: worker, approval: approval(isSameAnswer: resumed != nil))
    }

    private func approval(isSameAnswer: Bool) -> Approval {
        guard order.options.acceptRemovals else { return .none }
        guard order.previous.held.isEmpty else { return .of(order.previous.held) }
        return order.inheritsApproval && !isSameAnswer ? .none : .ofAnything
    }

    private func guardAndImport(_ snapshot: Snapshot, summary: FeedSummary, from worker: FeedWorker, approval: Approval)
        async throws
    {
        let feed = settings.name
        let isWindow = settings.isWindow(format: summary.format)
        let gap = isWindow ? nil : snapshot.gap(given: summary)
        if let gap, summary.counts.read == 0, summary.records == 0 {
            throw Failure(.paging, "no page has a record, and \(gap.cause)", hint: Failure.triedAgainLater)
        }
        let importGuard = ImportGuard(maxRemoval: settings.maxRemoval)
        var blanking: [String: ImportGuard.Blanking]?
        func decide(removal: ImportGuard.Removal? = nil, approval: Approval) -> ImportGuard.Decision {
            importGuard.decide(
                on: summary.shape, blanking: blanking, removal: removal, after: order.previous.baseline,
                approval: approval)
        }
        // The shape of a feed with several files counts rows that belong to no listing, so listings cannot refute it.
        if decide(approval: .none) != .proceed, summary.shape.goodRows.isEmpty {
            blanking = try await measureBlanking(from: worker)
            _ = try await worker.open(snapshot, last: last)
        }
        if case .holdEverything(let hold) = decide(approval: approval) { return end(with: hold) }

        try await recorder.recordFirstWrite(of: feed, monitor: monitor)
        monitor.enter(.importing)
        let stored = try await change { try $0.beginImport(of: feed, expecting: summary.records) }
        try await saveBatches(from: worker, expectingNew: stored == 0)

        if !isWindow {
            report.run.gap = gap?.message
            let completeness: Completeness =
                gap.map { .partial($0, answer: Digest.of(snapshot.digests.json.text)) } ?? .whole
            let absent = try await change { try $0.countAbsentListings(of: feed, from: completeness) }
            let listed = saved.listings.added + saved.listings.updated + saved.listings.unchanged
            let removal = ImportGuard.Removal(absent: absent, stored: stored, isEmpty: listed == 0)
            if case .holdRemovals(let hold) = decide(removal: removal, approval: approval) { return end(with: hold) }
            var counts = saved
            defer { saved = counts }
            try await aftercare.removeAbsent(absent, of: feed, batchSize: settings.batchSize, saved: &counts)
        }
        accept(
            snapshot, shape: summary.shape, listings: stored + saved.listings.added - saved.listings.removed,
            wasApproved: decide(approval: .none) != .proceed)
    }

    /// It uses up the worker's batches.
    private func measureBlanking(from worker: FeedWorker) async throws -> [String: ImportGuard.Blanking] {
        var tally: [String: ImportGuard.Blanking] = [:]
        while let batch = try await worker.nextBatch(limit: 5000, expectingNew: false) {
            try Task.checkCancellation()
            guard case .listings(let listings) = batch.content else { continue }
            tally = try await services.importer.take(.metadata, for: monitor) { [tally, feed = settings.name] in
                try $0.blanking(by: listings, feed: feed, addedTo: tally)
            }
        }
        return tally
    }

    /// Reads the next batch while the last one is saved.
    private func saveBatches(from worker: FeedWorker, expectingNew: Bool) async throws {
        let feed = settings.name
        let clock = services.clock
        var throttle = Throttle(rate: settings.maxRate, now: clock.uptime)
        let limit = throttle.batchLimit(settings.batchSize)
        var next = try await worker.nextBatch(limit: limit, expectingNew: expectingNew)
        while let batch = next {
            async let following = worker.nextBatch(limit: limit, expectingNew: expectingNew)
            if let due = throttle.admit(batch.count, now: clock.uptime) { try await clock.sleep(untilUptime: due) }
            switch batch.content {
            case .people(let people): saved.people += try await change { try $0.save(people, feed: feed) }
            case .listings(let listings): saved.listings += try await change { try $0.save(listings, feed: feed) }
            }
            next = try await following
            // Under max-rate nothing is put off, since that would let it come in a burst.
            try await saveScores(unlessFew: next != nil && settings.maxRate == nil, progress: batch.progress)
        }
    }

    private func saveScores(unlessFew: Bool, progress: (done: Int, total: Int)) async throws {
        let feed = settings.name
        let limit = settings.batchSize
        while true {
            let waiting = try await services.importer.take(.metadata, for: monitor) { try $0.waitingScores(of: feed) }
            // Reading a score counts as half of its work, so that progress shows in both steps.
            monitor.report(done: progress.done - waiting.count / 2, of: progress.total)
            if waiting.count == 0 || (unlessFew && !waiting.isFull) { return }
            saved.listings += try await change { try $0.saveScores(of: feed, limit: limit) }
        }
    }

    private func change<Result: Sendable>(_ body: @Sendable (StoreWriter) throws -> Result) async throws -> Result {
        try await services.importer.take(.catalogue, for: monitor, body)
    }

    private func accept(_ snapshot: Snapshot, shape: ImportShape, listings: Int, wasApproved: Bool) {
        var imported = order.previous
        imported.reading = settings.readingSignature
        imported.digests = snapshot.digests
        imported.memo = snapshot.memo
        imported.held = []
        imported.gap = report.run.gap
        imported.baseline =
            imported.baseline?.succeeded(by: shape, listings: listings, wasApproved: wasApproved)
            ?? ImportGuard.Baseline(shape: shape, listings: listings)
        report.imported = imported
        report.run.outcome = .imported
    }

    /// The baseline stays, so that a held answer is never what the next one is measured against.
    private func end(with hold: Hold) {
        var imported = order.previous
        imported.digests = [:]
        imported.held = hold.losses
        report.imported = imported
        report.run.outcome = .held
        report.run.error = hold.failure(of: settings.name)
        held = hold.count
    }

    private func fail(with error: any Error) {
        let failure = Failure(error)
        report.imported = nil
        report.run.outcome = failure.code == .interrupted ? .interrupted : .failed
        report.run.error = failure.code == .interrupted ? nil : failure
    }

    private func count(_ summary: FeedSummary) {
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
