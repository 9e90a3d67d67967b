import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedRecords
import FeedSources
import MovieModel

/// Fetches all that a feed lists, and imports it unless it is what the store has already.
actor SnapshotPipeline: Pipeline {
    private let order: FeedRun.Order
    private let source: any FeedSource
    private let services: Services
    private let recorder: any RunRecorder
    private let monitor: WorkMonitor
    private let spool: Spool
    private let last: LastImport
    private var snapshot: Snapshot?
    private var feedImport: FeedImport?
    private var ratingsImport: RatingsImport?

    init(
        _ order: FeedRun.Order, source: any FeedSource, services: Services, recorder: any RunRecorder,
        monitor: WorkMonitor
    ) {
        self.order = order
        self.source = source
        self.services = services
        self.recorder = recorder
        self.monitor = monitor
        spool = services.spool(of: order.settings.name)
        last = order.lastImport
    }

    func run(_ blank: FeedRun.Report, secrets: Secrets) async -> FeedRun.Report {
        let worker = FeedWorker(settings: order.settings, source: source, spool: spool, monitor: monitor)
        var report = blank
        do {
            try await sync(with: worker, secrets: secrets, into: &report)
        } catch {
            report.fail(with: error)
        }
        if let ratingsImport {
            report.run.counts += await ratingsImport.counts
            report.problems = await ratingsImport.problems
        }
        guard let (summary, problems) = await worker.close() else { return report }
        count(summary, saved: await feedImport?.saved ?? SavedCounts(), into: &report.run)
        report.problems = (report.run.gap.map { [Problem(message: $0)] } ?? []) + problems
        return report
    }

    func tidy(after outcome: Run.Outcome) throws {
        guard outcome != .interrupted, let snapshot else { return }
        try spool.forgetSnapshot()
        let awaitsApproval = outcome == .held && order.settings.isRemote
        if outcome == .failed {
            try spool.discard(snapshot.files.filter { $0.digest != order.previous.digests[$0.name] })
        } else if !awaitsApproval, !source.keepsFiles {
            try spool.release(snapshot.files)
        }
    }

    private func sync(with worker: FeedWorker, secrets: Secrets, into report: inout FeedRun.Report) async throws {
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
        let given = order.approval(isSameAnswer: resumed != nil)
        let approval = given == .none ? order.allowance(for: snapshot.digests) : given
        guard order.settings.reader != .movielensRatings else {
            let learning = RatingsImport(settings: order.settings, services: services, monitor: monitor)
            ratingsImport = learning
            return try record(
                await learning.perform(snapshot, baseline: order.previous.baseline, approval: approval), of: snapshot,
                into: &report)
        }
        let feedImport = FeedImport(
            settings: order.settings, baseline: order.previous.baseline, approval: approval,
            worker: worker, services: services, recorder: recorder, monitor: monitor)
        self.feedImport = feedImport
        try record(await feedImport.perform(snapshot, last: last), of: snapshot, into: &report)
    }

    private func record(_ outcome: FeedImport.Outcome, of snapshot: Snapshot, into report: inout FeedRun.Report) throws
    {
        var imported = order.previous
        switch outcome {
        case .accepted(let baseline, let gap, let precedent):
            imported.reading = order.settings.readingSignature
            imported.digests = snapshot.digests
            imported.memo = snapshot.memo
            imported.memo[LastImport.precedentKey] = try precedent?.storedText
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
            report.run.error = hold.failure(of: order.settings.name)
            report.run.counts.held = hold.count
        }
        report.imported = imported
    }

    private func count(_ summary: FeedSummary, saved: SavedCounts, into run: inout Run) {
        let held = run.counts.held
        let modified = snapshot?.files.filter { $0.digest != last.digests[$0.name] } ?? []
        source.count(summary, saved: saved, modifiedFiles: Set(modified.map(\.name)), into: &run)
        run.counts.held = held
        run.changed = saved.listings.added + saved.listings.updated + saved.listings.removed
    }
}
