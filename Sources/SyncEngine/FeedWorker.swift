import Catalogue
import Configuration
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel

/// One run's thread for fetching and parsing, which makes the next batch while the importer saves the last.
actor FeedWorker {
    struct Batch {
        enum Content {
            case people(PeopleBatch)
            case listings(PreparedBatch)
        }

        let content: Content
        /// How far the feed will be once this is saved.
        let progress: (done: Int, total: Int)

        var count: Int {
            switch content {
            case .people(let batch): batch.entries.count
            case .listings(let batch): batch.listings.entries.count + batch.listings.unchangedCount
            }
        }
    }

    private let executor: ThreadExecutor = ThreadExecutor(name: "feed", priority: .background)
    private let settings: FeedSettings
    private let source: any FeedSource
    private let spool: Spool
    private let monitor: WorkMonitor
    private var contents: FeedContents?

    init(settings: FeedSettings, source: any FeedSource, spool: Spool, monitor: WorkMonitor) {
        self.settings = settings
        self.source = source
        self.spool = spool
        self.monitor = monitor
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    func interruptedSnapshot() throws -> Snapshot? { try spool.interruptedSnapshot(fingerprint: settings.fingerprint) }

    func fetch(secrets: Secrets, last: LastImport, embargoes: Embargoes, clock: any DaemonClock) throws -> Snapshot {
        let fetcher = Fetcher(
            settings: settings, secrets: secrets, spool: spool, embargoes: embargoes, now: { clock.now },
            onProgress: { [monitor] in monitor.report(fraction: $0, bytes: $1) })
        try spool.forgetSnapshot()
        let snapshot = try source.fetch(with: fetcher, last: last)
        try spool.keep(snapshot, fingerprint: settings.fingerprint)
        return snapshot
    }

    func open(_ snapshot: Snapshot, last: LastImport) throws -> FeedSummary {
        let context = ReadContext(settings: settings, scratchFolder: spool.folder, precedent: last.precedent) {
            [monitor] in
            monitor.report(fraction: $0)
        }
        let contents = try source.open(snapshot, in: spool, last: last, context: context)
        self.contents = contents
        return contents.summary
    }

    func nextBatch(limit: Int, expectingNew: Bool) throws -> Batch? {
        guard let contents else { return nil }
        if let people = try contents.nextPeople(limit: limit) {
            return Batch(content: .people(people), progress: contents.progress)
        }
        guard let listings = try contents.nextListings(limit: limit) else { return nil }
        return Batch(
            content: .listings(PreparedBatch(listings, expectingNew: expectingNew)), progress: contents.progress)
    }

    /// Lets go of the files, and returns what was found in them; nil if they were never opened.
    func close() -> (summary: FeedSummary, problems: [Problem])? {
        contents.take().map { ($0.summary, $0.problems) }
    }
}
