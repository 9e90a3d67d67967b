import Encodings
import LinuxSystem
import MovieModel
import SQLite

/// The one connection that writes and checkpoints. Every method is a transaction of its own.
///
/// SQLite before 3.51.3 can corrupt a WAL that one connection checkpoints while another writes, hence only one.
package final class StoreWriter {
    /// A first import of at least so many records builds some indexes afterwards.
    private static var largeImport: Int { 100_000 }

    private static var usualCache: String { "PRAGMA cache_size = -8000" }

    package let path: String
    package let connection: Connection
    package let editor: CatalogueEditor
    let settlement: Settlement
    package let eventCounter: EventCounter
    /// SQLite holds no lock on this file, so closing a second descriptor cannot drop one.
    private let wal: File
    private var imports: [String: (listings: ListingImport, people: PeopleImport)] = [:]
    /// The feeds whose large first import is under way.
    private var deferringFeeds: Set<String> = []
    /// Those whose import has left titles to be matched.
    private var feedsOwingMatches: Set<String> = []

    /// `uptime` reads a monotonic clock, and `heartbeat` is called now and then during long statements.
    package init(path: String, scratchFolder: String, uptime: @escaping () -> Duration, heartbeat: @escaping () -> Void)
        throws
    {
        self.path = path
        let opened = try StoreFile(path: path).open()
        connection = opened.connection
        eventCounter = EventCounter(
            besideStore: path,
            lastID: try connection.integer("SELECT seq FROM sqlite_sequence WHERE name = 'event'") ?? 0,
            isKnown: !opened.wasMigrated)
        try connection.execute(
            """
            PRAGMA temp_store_directory = '\(scratchFolder.replacing("'", with: "''"))';
            \(Self.usualCache);
            PRAGMA temp.journal_mode = MEMORY;
            CREATE TEMP TABLE absent (feed INTEGER, key TEXT, PRIMARY KEY (feed, key)) WITHOUT ROWID;
            """)
        connection.setCheckpointThreshold(pages: CatalogueEditor.usualCheckpointPages)
        connection.onProgress {
            heartbeat()
            return Task.isCancelled
        }
        wal = try File(reading: "\(path)-wal")
        editor = try CatalogueEditor(connection, age: StoreAge(connection, uptime: uptime))
        settlement = Settlement(editor: editor)
        try editor.packIfOwed()
    }

    /// Starts a pass over a feed, and returns the number of listings that it has.
    package func beginImport(
        of feed: String, expecting records: Int, batchSize: Int = .max, keepsEntries: Bool = false,
        isThrottled: Bool = false, arrivalTime: Int? = nil
    )
        throws -> Int
    {
        let id = try self.id(ofFeed: feed)
        while try mergesLeft(by: feed) > 0 { try mergeMore(of: feed, limit: 25_000) }
        settlement.importing.insert(BulkOwner(number: id))
        imports[feed] = (
            try ListingImport(
                feed: id, keepsEntries: keepsEntries, isBulk: records > batchSize, now: arrivalTime, editor: editor),
            try PeopleImport(feed: id, editor: editor)
        )
        let listings = try connection.integer("SELECT listings FROM feed WHERE id = ?", id) ?? 0
        guard records >= Self.largeImport else { return listings }
        let movies = try connection.integer("SELECT movies FROM totals") ?? 0
        if listings == 0, movies < records / 20 {
            for index in Schema.deferrableIndexes { try connection.execute("DROP INDEX IF EXISTS \(index.name)") }
            // Under max-rate the writer has time to spare, and search would lag for long.
            if !isThrottled { try editor.titleSearch.startLagging() }
        }
        if try missingIndex != nil { deferringFeeds.insert(feed) }
        return listings
    }

    package func save(_ batch: PreparedBatch, feed: String) throws -> Counts {
        try writing(for: feed) { try pass(feed).listings.save(batch) }
    }

    package func save(_ batch: PeopleBatch, feed: String) throws -> Counts {
        try writing(for: feed) { try pass(feed).people.save(batch) }
    }

    /// The listings whose scores have yet to be compared, and whether that should be done now.
    package func waitingScores(of feed: String) throws -> (count: Int, isDue: Bool) {
        let scores = try pass(feed).listings.scores
        return (scores.waiting, scores.isDue)
    }

    /// Saves up to `limit` of them. Once begun, it must be called until none waits.
    package func saveScores(of feed: String, limit: Int) throws -> Counts {
        try writing(for: feed) { try pass(feed).listings.scores.saveMore(limit: limit) }
    }

    func writing<Result>(for feed: String, _ body: () throws -> Result) rethrows -> Result {
        let marks = editor.soughtTitles.marks
        defer {
            wal.startWritingBack()
            if editor.soughtTitles.marks != marks { feedsOwingMatches.insert(feed) }
        }
        return try body()
    }

    /// After a window's last batch, so that no viewing is there under both an old key and a new one.
    package func dropRepeatedEntries(of feed: String) throws -> Counts {
        try writing(for: feed) { try pass(feed).listings.dropRepeatedEntries() }
    }

    /// After the last batch: how many of the feed's stored listings count as gone.
    package func countAbsentListings(of feed: String, from snapshot: Completeness) throws -> Int {
        try pass(feed).listings.countAbsent(from: snapshot)
    }

    /// Removes up to `limit` of them and returns how many; nil when none is left.
    package func removeAbsentListings(of feed: String, limit: Int) throws -> Int? {
        let removed = try writing(for: feed) { try pass(feed).listings.removeAbsent(limit: min(limit, 50_000)) }
        return removed > 0 ? removed : nil
    }

    /// Removes some of the people that no batch had and returns how many; nil when all have been looked at.
    package func removeAbsentPeople(of feed: String) throws -> Int? { try pass(feed).people.removeAbsent() }

    /// Returns whether some of the `owedWork` is this feed's own.
    @discardableResult
    package func endImport(of feed: String) throws -> Bool {
        let wasDeferring = deferringFeeds.remove(feed) != nil
        let owesMatches = feedsOwingMatches.remove(feed) != nil
        if wasDeferring, deferringFeeds.isEmpty { editor.titleSearch.beginMerging() }
        settlement.importing.remove(BulkOwner(number: try id(ofFeed: feed)))
        try imports.removeValue(forKey: feed)?.listings.forgetAbsent()
        return try wasDeferring || owesMatches || settlement.owesReview || mergesLeft(by: feed) > 0
    }

    package var owedWork: OwedWork? {
        get throws {
            if try owedIndex != nil { return .indexing }
            guard try connection.isTitleSearchLagging else { return try settlement.owedWork }
            // Matching needs the index of titles, so all that is left waits for the import that lets it lag.
            return deferringFeeds.isEmpty ? .indexing : nil
        }
    }

    /// Goes up with each round of `match`, of which another feed's import can ask for any number.
    package var settlingRounds: Int { get throws { try settlement.rounds } }

    /// Does one step of what an import or a change of settings has left to do.
    package func settle(limit: Int = .max) throws {
        guard let index = try owedIndex else {
            if try connection.isTitleSearchLagging {
                if deferringFeeds.isEmpty { try editor.catchUpOnTitles() }
                return
            }
            // Matching reads all over the catalogue, and the run's own buffers are free by now.
            return try withCache(kibibytes: 20_000) { try settlement.step(limit: limit) }
        }
        // SQLite sorts in runs of the cache's size, and short ones stay in the processor's cache.
        try withCache(kibibytes: 1000) { try connection.execute("CREATE INDEX \(index.name) ON \(index.definition)") }
    }

    func withCache(kibibytes: Int, _ body: () throws -> Void) throws {
        try connection.execute("PRAGMA cache_size = -\(kibibytes)")
        let result = Result(catching: body)
        try uninterrupted { try connection.execute(Self.usualCache) }
        try result.get()
    }

    /// While a feed is still in its large first import, the indexes are that feed's to build.
    private var owedIndex: (name: String, definition: String)? {
        get throws { deferringFeeds.isEmpty ? try missingIndex : nil }
    }

    private var missingIndex: (name: String, definition: String)? {
        get throws {
            try Schema.deferrableIndexes.first { try !connection.hasAny("sqlite_schema WHERE name = \($0.name)") }
        }
    }

    /// Forgets the removals that are older than `time`, after which tokens from before them are refused.
    package func pruneHistory(olderThan time: Duration) throws {
        let age = editor.history.age.seconds
        let cutoff = age - Int(time.seconds)
        try connection.transaction(writing: true) {
            try connection.run("UPDATE totals SET age = ?", age)
            try connection.run("DELETE FROM epoch WHERE number <= (SELECT max(number) FROM epoch) - 10000")
            // The unary plus keeps SQLite from walking the index of numbers, which has every change.
            guard let last = try connection.integer("SELECT max(+number) FROM change WHERE removed_at < ?", cutoff)
            else { return }
            try connection.run("DELETE FROM change WHERE removed_at < ?", cutoff)
            try connection.run("UPDATE totals SET pruned_change = max(pruned_change, ?)", last)
        }
    }

    package var walSize: Int { FileSystem.size("\(path)-wal") }

    /// Empties the WAL; false if a reader holds on to it for longer than a moment.
    package func truncateWAL() throws -> Bool {
        connection.setBusyTimeout(.milliseconds(200))
        defer { connection.setBusyTimeout(.seconds(5)) }
        return try connection.truncateWAL()
    }

    /// Runs `body` to its end even in a task that has been cancelled.
    package func uninterrupted<Result>(_ body: () throws -> Result) rethrows -> Result {
        try connection.uninterrupted(body)
    }

    package func releaseMemory() throws { try connection.execute("PRAGMA shrink_memory") }

    package func id(ofFeed name: String) throws -> Int {
        try FeedDirectory(in: connection).id(of: name)
    }

    private func pass(_ feed: String) throws -> (listings: ListingImport, people: PeopleImport) {
        guard let pass = imports[feed] else { throw Failure(.store, "no import of \(feed) is under way") }
        return pass
    }
}
