import Catalogue
import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import FoundationEssentials
import LinuxSystem
import MovieModel

/// The middle of a run: it reads a snapshot, asks the guard, saves the batches and removes what is gone.
actor FeedImport {
    enum Outcome {
        case accepted(ImportGuard.Baseline, gap: Gap?, precedent: Precedent?)
        case held(Hold)
    }

    /// It holds after a failure too, since saved batches stay.
    private(set) var saved: SavedCounts = SavedCounts()

    private let settings: FeedSettings
    private let baseline: ImportGuard.Baseline?
    private let approval: Approval
    private let worker: FeedWorker
    private let services: Services
    private let recorder: any RunRecorder
    private let monitor: WorkMonitor
    private var shape: ImportShape = ImportShape()
    private var blanking: [String: Blanking]?

    init(
        settings: FeedSettings, baseline: ImportGuard.Baseline?, approval: Approval, worker: FeedWorker,
        services: Services, recorder: any RunRecorder, monitor: WorkMonitor
    ) {
        self.settings = settings
        self.baseline = baseline
        self.approval = approval
        self.worker = worker
        self.services = services
        self.recorder = recorder
        self.monitor = monitor
    }

    func perform(_ snapshot: Snapshot, last: LastImport) async throws -> Outcome {
        let feed = settings.name
        let summary = try await worker.open(snapshot, last: last)
        let isWindow = settings.isWindow(format: summary.format)
        let gap = isWindow ? nil : snapshot.gap(given: summary)
        if let gap, summary.counts.read == 0, summary.records == 0 {
            throw Failure(.paging, "no page has a record, and \(gap.cause)", hint: Failure.triedAgainLater)
        }
        let keepsEntries = isWindow || gap != nil
        shape = summary.shape
        // The shape of a feed with several files counts rows that belong to no listing, so listings cannot refute it.
        if losesValues || (hasStoredEntries && !keepsEntries), shape.goodRows.isEmpty {
            blanking = try await measure(from: [:]) { try $0.blanking(by: $1, feed: feed, addedTo: $2) }
            _ = try await worker.open(snapshot, last: last)
        }
        if case .holdEverything(let hold) = decide(approval: approval) { return .held(hold) }

        if let hold = try await holdOfAnotherPersons(snapshot, last: last) { return .held(hold) }

        try await recorder.recordFirstWrite(of: feed, monitor: monitor)
        try await saveMerges()
        monitor.enter(.importing)
        let arrivalTime = baseline == nil ? nil : Int(services.clock.now.timeIntervalSince1970)
        let stored = try await change { [isThrottled = settings.maxRate != nil, batchSize] in
            try $0.beginImport(
                of: feed, expecting: summary.records, batchSize: batchSize, keepsEntries: keepsEntries,
                isThrottled: isThrottled, arrivalTime: arrivalTime)
        }
        try await saveBatches(expectingNew: stored == 0)
        try await saveMerges()
        if isWindow { saved.listings += try await change { try $0.dropRepeatedEntries(of: feed) } }
        let completeness: Completeness =
            gap.map { .partial($0, answer: Digest.of(snapshot.digests.json.text)) } ?? .whole
        if !isWindow, let hold = try await removeAbsent(of: stored, completeness: completeness) { return .held(hold) }

        let listings = stored + saved.listings.added - saved.listings.removed
        let next = baseline?.succeeded(by: shape, listings: listings, wasApproved: losesValues)
        return .accepted(
            next ?? ImportGuard.Baseline(shape: shape, listings: listings), gap: gap, precedent: summary.precedent)
    }

    private var hasStoredEntries: Bool {
        [Field.watched, .myRating, .seen].contains { (baseline?.shape.filled[$0.name] ?? 0) > 0 }
    }

    /// No batch is more than a second's worth.
    private var batchSize: Int { min(settings.batchSize, settings.maxRate ?? .max) }

    private var losesValues: Bool { decide(approval: .none) != .proceed }

    private func decide(removal: ImportGuard.Removal? = nil, approval: Approval) -> ImportGuard.Decision {
        ImportGuard(maxRemoval: settings.maxRemoval).decide(
            on: shape, blanking: blanking, removal: removal, after: baseline, approval: approval)
    }

    /// It uses up the worker's batches, or as many as it takes until the tally is enough.
    private func measure<Tally: Sendable>(
        from empty: Tally, until isEnough: (Tally) -> Bool = { _ in false },
        _ add: @Sendable (StoreWriter, PreparedBatch, Tally) throws -> Tally
    ) async throws -> Tally {
        var tally = empty
        while !isEnough(tally), let batch = try await worker.nextBatch(limit: 5000, expectingNew: false) {
            try Task.checkCancellation()
            guard case .listings(let listings) = batch.content else { continue }
            tally = try await services.importer.take(.metadata, for: monitor) { [tally] in try add($0, listings, tally)
            }
        }
        return tally
    }

    /// Only a first import is asked whose it is.
    private func holdOfAnotherPersons(_ snapshot: Snapshot, last: LastImport) async throws -> Hold? {
        let feed = settings.name
        guard baseline == nil, shape.filled[Field.myRating.name, default: 0] > 0,
            try await services.importer.take(.metadata, for: monitor, { try $0.hasRatings(beside: feed) })
        else { return nil }
        let isEnough: @Sendable (Dissent) -> Bool = { $0.shared >= 500 }
        let dissent = try await measure(from: Dissent(), until: isEnough) {
            try $0.dissent(in: $1, feed: feed, addedTo: $2)
        }
        _ = try await worker.open(snapshot, last: last)
        return dissent.hold(against: settings.ownership.profile, approval: approval)
    }

    /// Reads the next batch while the last one is saved.
    private func saveBatches(expectingNew: Bool) async throws {
        let feed = settings.name
        let clock = services.clock
        var throttle = Throttle(rate: settings.maxRate, now: clock.uptime)
        let limit = batchSize
        var next = try await worker.nextBatch(limit: limit, expectingNew: expectingNew)
        var progress = (done: 0, total: 0)
        while let batch = next {
            async let following = worker.nextBatch(limit: limit, expectingNew: expectingNew)
            if let due = throttle.admit(batch.count, now: clock.uptime) { try await clock.sleep(untilUptime: due) }
            switch batch.content {
            case .people(let people): saved.people += try await change { try $0.save(people, feed: feed) }
            case .listings(let listings): saved.listings += try await change { try $0.save(listings, feed: feed) }
            }
            progress = batch.progress
            // Under max-rate nothing is put off, since that would let it come in a burst.
            try await saveScores(onlyIfDue: settings.maxRate == nil, progress: progress)
            next = try await following
        }
        try await saveScores(onlyIfDue: false, progress: progress)
    }

    /// Makes the merges that batches have postponed, be those of this run or of one that was cut off.
    private func saveMerges() async throws {
        let feed = settings.name
        let clock = services.clock
        var throttle = Throttle(rate: settings.maxRate, now: clock.uptime)
        var total = 0
        while case let left = try await services.importer.take(.metadata, for: monitor, { try $0.mergesLeft(by: feed) }),
            left > 0
        {
            // What the reading has freed makes room for a larger cache.
            ThisProcess.releaseFreedMemory()
            total = max(total, left)
            monitor.enter(.merging)
            monitor.report(done: total - left, of: total)
            if let due = throttle.admit(min(left, batchSize), now: clock.uptime) {
                try await clock.sleep(untilUptime: due)
            }
            try await change { [batchSize] in try $0.mergeMore(of: feed, limit: batchSize) }
        }
    }

    private func saveScores(onlyIfDue: Bool, progress: (done: Int, total: Int)) async throws {
        let feed = settings.name
        let limit = settings.batchSize
        while true {
            let waiting = try await services.importer.take(.metadata, for: monitor) { try $0.waitingScores(of: feed) }
            // Reading a score counts as half of its work, so that progress shows in both steps.
            monitor.report(done: progress.done - waiting.count / 2, of: progress.total)
            if waiting.count == 0 || (onlyIfDue && !waiting.isDue) { return }
            saved.listings += try await change { try $0.saveScores(of: feed, limit: limit) }
        }
    }

    /// `stored` is the number of listings before this run. Returns the hold, if the guard does not let them go.
    private func removeAbsent(of stored: Int, completeness: Completeness) async throws -> Hold? {
        let feed = settings.name
        let absent = try await change { try $0.countAbsentListings(of: feed, from: completeness) }
        let listed = saved.listings.added + saved.listings.updated + saved.listings.unchanged
        let examples = try await services.importer.take(.metadata, for: monitor) {
            try $0.examplesOfAbsentListings(of: feed)
        }
        let removal = ImportGuard.Removal(absent: absent, stored: stored, listed: listed, examples: examples)
        if case .holdRemovals(let hold) = decide(removal: removal, approval: approval) { return hold }
        // An actor's property cannot be lent across a suspension.
        var counts = saved
        defer { saved = counts }
        try await Aftercare(importer: services.importer, monitor: monitor).removeAbsent(
            absent, of: feed, batchSize: settings.batchSize, saved: &counts)
        return nil
    }

    private func change<Result: Sendable>(_ body: @Sendable (StoreWriter) throws -> Result) async throws -> Result {
        try await services.importer.take(.catalogue, for: monitor, body)
    }
}
