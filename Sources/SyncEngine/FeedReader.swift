import Configuration
import Encodings
import FeedFetching
import FeedReading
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

    func fetch(secrets: Secrets, imported: [String: String]?, embargoes: Embargoes, clock: any WallClock) throws
        -> Snapshot
    {
        let fetcher = Fetcher(
            settings: settings, secrets: secrets, spool: spool, embargoes: embargoes, now: { clock.now },
            onProgress: { [monitor] in monitor.report(fraction: $0, bytes: $1) })
        try spool.forgetSnapshot()
        let snapshot = try fetcher.fetch(imported: imported)
        try spool.keep(snapshot, fingerprint: settings.fingerprint)
        return snapshot
    }

    /// Reads every file to its end, and throws if one is not whole. `stored` has the digests of what the store holds.
    func open(_ snapshot: Snapshot, stored: [String: String]?) throws -> FeedSummary {
        func name(_ digests: [String: String]) -> String { "\(settings.fingerprint) \(digests.json.text)" }
        let ledger = LedgerPlan(path: spool.ledger, stored: stored.map(name), incoming: name(snapshot.digests))
        let contents = try FeedContents(
            files: snapshot.files, settings: settings, scratchFolder: spool.folder, ledger: ledger
        ) {
            [monitor] in monitor.report(fraction: $0)
        }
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
