import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import MovieStore

/// One run's thread for fetching and parsing, which makes the next batch while the importer saves the last.
actor FeedReader {
    enum Batch {
        case people(PeopleBatch)
        case listings(PreparedBatch)

        var count: Int {
            switch self {
            case .people(let batch): batch.entries.count
            case .listings(let batch): batch.listings.entries.count + batch.listings.unchangedCount
            }
        }
    }

    private let executor: ThreadExecutor = ThreadExecutor(name: "feed reader", priority: .background)
    private let settings: FeedSettings
    private let spool: Spool
    private let monitor: RunMonitor
    private var contents: FeedContents?
    private var expectsNewListings: Bool = false

    init(settings: FeedSettings, spool: Spool, monitor: RunMonitor) {
        self.settings = settings
        self.spool = spool
        self.monitor = monitor
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    var summary: FeedSummary? { contents?.summary }
    var problems: [Problem]? { contents?.problems }

    func fetch(secrets: Secrets, last: LastImport, embargoes: Embargoes, clock: any WallClock) throws
        -> Snapshot
    {
        let fetcher = Fetcher(
            settings: settings, secrets: secrets, spool: spool, embargoes: embargoes, now: { clock.now },
            onProgress: { [monitor] in monitor.report(fraction: $0, bytes: $1) })
        try spool.forgetSnapshot()
        let snapshot = try settings.source.fetch(with: fetcher, last: last)
        try spool.keep(snapshot, fingerprint: settings.fingerprint)
        return snapshot
    }

    func open(_ snapshot: Snapshot, last: LastImport) throws -> FeedSummary {
        let context = ReadContext(settings: settings, scratchFolder: spool.folder) { [monitor] in
            monitor.report(fraction: $0)
        }
        let contents = try settings.source.open(snapshot, in: spool, last: last, context: context)
        self.contents = contents
        return contents.summary
    }

    func expectNewListings(_ isExpected: Bool) { expectsNewListings = isExpected }

    /// The next batch, and how far the feed will be once it is saved.
    func next(limit: Int) throws -> (batch: Batch, progress: (done: Int, total: Int))? {
        guard let contents else { return nil }
        let batch =
            try contents.nextPeople(limit: limit).map(Batch.people)
            ?? contents.nextListings(limit: limit).map {
                .listings(PreparedBatch($0, expectingNew: expectsNewListings))
            }
        return batch.map { ($0, contents.progress) }
    }

    func close() { contents = nil }
}
