import Encodings
import MovieModel
import SQLite

/// Holds the writer's transaction. Each change of a movie carries the search indexes and the history with it.
///
/// Writes wait until `flush()`, and what is read before that does not show them.
package final class CatalogueEditor {
    static var usualCheckpointPages: Int32 { 16_000 }

    let connection: Connection
    let logs: WriteLogs
    let tables: MovieTables
    let packer: Packer
    let listingTables: ListingTables
    package let history: History
    let soughtTitles: SoughtTitles
    let titleSearch: TitleIndex
    /// Holds the text of rows loaded for one edit.
    package let arena: Arena = Arena()
    private(set) var feeds: FeedRules = FeedRules()
    /// False if no listing is asleep, which spares every look for one.
    private(set) var hasSleepers: Bool = false

    let entries: EntryTable
    private let personSearch: SearchIndex
    private let nameSearch: SearchIndex
    private let knownTitles: KnownTitles
    private let document: SearchDocument = SearchDocument()
    /// Holds the terms that wait for the end of the transaction.
    private let termArena: Arena = Arena(blockSize: 64 << 10)
    private let putLingering: WriteLog.Write
    /// How many movies this transaction has merged into others.
    private var merges: Int = 0

    init(_ connection: Connection, age: StoreAge) throws {
        self.connection = connection
        logs = WriteLogs(connection)
        packer = Packer(connection)
        tables = try MovieTables(connection, logs: logs, packer: packer)
        listingTables = try ListingTables(connection, logs: logs)
        entries = try EntryTable(logs: logs)
        putLingering = try logs.newLog().prepare("INSERT OR FAIL INTO lingering VALUES (?, ?, ?)")
        history = try History(connection, age: age)
        soughtTitles = SoughtTitles(connection)
        knownTitles = try KnownTitles(logs: logs)
        titleSearch = try TitleIndex(connection)
        personSearch = try SearchIndex(table: "person_search", connection: connection)
        nameSearch = try SearchIndex(table: "name_search", connection: connection)
    }

    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        defer {
            termArena.reset()
            arena.reset()
        }
        do {
            let result = try connection.transaction(writing: true) {
                feeds = try FeedRules(in: connection)
                hasSleepers = try sleepers.isAny()
                merges = 0
                try history.begin()
                try titleSearch.begin()
                try soughtTitles.begin(feeds: feeds)
                let result = try body()
                try flush()
                try packer.flush()
                try soughtTitles.flush()
                try history.finish()
                // These come last, since FTS5 writes a segment before any statement that might have to be undone.
                try titleSearch.flush()
                try personSearch.flush()
                try nameSearch.flush()
                // The next batch of merges will write many of the same pages, which one checkpoint then copies once.
                connection.setCheckpointThreshold(pages: Self.usualCheckpointPages * (merges >= 10_000 ? 3 : 1))
                return result
            }
            titleSearch.didCommit()
            return result
        } catch {
            tables.discard()
            packer.discard()
            listingTables.inserter.discard()
            logs.discard()
            soughtTitles.discard()
            titleSearch.discard()
            personSearch.discard()
            nameSearch.discard()
            throw error
        }
    }

    /// Makes the movies of `add` visible.
    func flushAdditions() throws {
        try tables.flush()
        try listingTables.inserter.flush()
    }

    func flush() throws {
        try flushAdditions()
        try logs.flush()
        try history.flush()
    }

    package func load(_ movie: Int) throws -> MovieRow { try MovieRow.require(movie, from: connection, into: arena) }

    func loadIfAny(_ movie: Int) throws -> MovieRow? { try MovieRow.load(movie, from: connection, into: arena) }

    var sleepers: SleepingListings { SleepingListings(connection: connection, arena: arena) }

    /// The row's text must last until `flushAdditions()`, and `terms` until the transaction ends.
    func add(_ row: MovieRow, entries lists: [ListingEntries], terms: SearchDocument.Terms? = nil) throws -> Int {
        let movie = history.noteAddition()
        try tables.append(row, as: movie)
        if !lists.isEmpty { entries.add(lists, to: movie, feeds: feeds) }
        index(row, as: movie, terms: terms)
        return movie
    }

    /// Writes nothing if the rows are equal. They cannot show a change of feeds, or of entries, which are nil if there is none.
    func replace(
        _ movie: Int, _ old: MovieRow, with new: MovieRow, feedsChanged: Bool, entries lists: [ListingEntries]?
    ) throws {
        if let lists {
            if old.hasEntries { entries.removeAll(of: movie) }
            entries.add(lists, to: movie, feeds: feeds)
        }
        let isSameContent = old.facts.differences(from: new.facts).isEmpty && !feedsChanged && lists == nil
        try tables.replace(movie, old, with: new)
        reindex(movie, old, as: new)
        if !isSameContent || old.facts.scores != new.facts.scores {
            history.noteChange(to: movie, scoresOnly: isSameContent)
        }
    }

    func remove(_ movie: Int, _ row: MovieRow, mergedInto heir: Int?) throws {
        try tables.replace(movie, row, with: nil)
        if row.hasEntries { entries.removeAll(of: movie) }
        unindex(row, as: movie)
        if heir != nil { merges += 1 }
        try history.noteRemoval(of: movie, mergedInto: heir)
    }

    func putToSleep(_ listing: Listing, at place: TitleAndYear?) {
        hasSleepers = true
        listingTables.put(listing, in: Listing.noMovie)
        listingTables.putSleeper(listing, at: place)
    }

    /// In place of `remove`, for a `BulkMerge` to do that later.
    func letLinger(_ movie: Int, _ row: MovieRow, heir: Int, for owner: BulkOwner) {
        // The heir has them now, and they must not count twice.
        if row.hasEntries { entries.removeAll(of: movie) }
        merges += 1
        putLingering(row: movie, .integer(heir), .integer(owner.number))
    }

    /// Brings the search indexes from one row to the other.
    func reindex(_ movie: Int, _ old: MovieRow, as new: MovieRow) {
        guard !SearchDocument.isSame(old, new) else { return }
        unindex(old, as: movie)
        index(new, as: movie)
    }

    /// One step of bringing a title index that lags up to date.
    func catchUpOnTitles() throws {
        try transaction {
            try titleSearch.catchUp { movie in
                defer { arena.reset() }
                let row = try load(movie)
                return (
                    SearchDocument.rowID(of: movie, facts: row.facts), document.terms(of: row, in: termArena).titles
                )
            }
        }
    }

    /// Brings the index of names from one to the other, either of which is nil for a person who comes or goes.
    func reindex(person: Int, of feed: Int, named old: Bytes?, as new: Bytes?) {
        let row = SearchDocument.rowID(ofPerson: person, feed: feed)
        if let old { nameSearch.remove(document.terms(ofName: old, in: termArena), at: row) }
        if let new { nameSearch.add(document.terms(ofName: new, in: termArena), at: row) }
    }

    private func index(_ row: MovieRow, as movie: Int, terms: SearchDocument.Terms? = nil) {
        let terms = terms ?? document.terms(of: row, in: termArena)
        titleSearch.add(terms.titles, at: SearchDocument.rowID(of: movie, facts: row.facts))
        knownTitles.add(row.facts, as: movie)
        personSearch.add(terms.people, at: movie)
        nameSearch.add(terms.names, at: movie)
    }

    private func unindex(_ row: MovieRow, as movie: Int) {
        let terms = document.terms(of: row, in: termArena)
        titleSearch.remove(terms.titles, at: SearchDocument.rowID(of: movie, facts: row.facts))
        knownTitles.remove(row.facts, as: movie)
        personSearch.remove(terms.people, at: movie)
        nameSearch.remove(terms.names, at: movie)
    }
}
