import Encodings
import MovieModel
import SQLite

/// Compares one run's batches with a feed's stored listings.
///
/// Batches arrive in order of key, so one forward scan finds what is new, what has changed and what is absent.
/// The absent keys go into `temp.absent`.
final class ListingScan {
    enum Finding {
        case added
        case changed(movie: Int)
        /// Only the values of its scores can differ, which the hash leaves out.
        case scored(movie: Int)
    }

    private let connection: Connection
    private let feed: Int
    private let listings: Statement
    private var lastKey: String = ""

    init(feed: Int, connection: Connection) throws {
        self.feed = feed
        self.connection = connection
        listings = try Statement(
            "SELECT key, hash, movie FROM listing WHERE feed = ? AND key > ? ORDER BY key",
            connection: connection.handle)
    }

    func findings(in batch: ListingBatch) throws -> [(index: Int, finding: Finding)] {
        defer { listings.reset() }
        var storedKey = try firstKey(after: lastKey)
        var stretches = batch.stretches[...]
        var findings: [(index: Int, finding: Finding)] = []
        if storedKey == nil { findings.reserveCapacity(batch.entries.count) }
        for (index, entry) in batch.entries.enumerated() {
            if stretches.first?.place == index { storedKey = try firstKey(after: stretches.removeFirst().lastKey) }
            var order = storedKey?.compare(entry.key) ?? 1
            while order < 0 {
                try connection.run("INSERT OR IGNORE INTO temp.absent VALUES (?, ?)", feed, storedKey)
                storedKey = try nextKey()
                order = storedKey?.compare(entry.key) ?? 1
            }
            if entry.encoded != nil, let finding = order == 0 ? finding(for: entry) : .added {
                findings.append((index, finding))
            }
            if order == 0 { storedKey = try nextKey() }
        }
        lastKey = stretches.last?.lastKey ?? batch.entries.last?.key.string ?? lastKey
        return findings
    }

    /// After the last batch: the listings beyond it are absent too.
    func finish() throws {
        try connection.run(
            "INSERT OR IGNORE INTO temp.absent SELECT feed, key FROM listing WHERE feed = ? AND key > ?", feed, lastKey)
    }

    private func firstKey(after key: String) throws -> Bytes? {
        listings.reset()
        feed.bind(to: listings, at: 1)
        key.bind(to: listings, at: 2)
        return try nextKey()
    }

    private func nextKey() throws -> Bytes? { try listings.step() ? listings.bytes(0) : nil }

    /// Against the row on which `listings` stands.
    private func finding(for entry: ListingBatch.Entry) -> Finding? {
        guard listings[1] == entry.hash else { return .changed(movie: listings[2]) }
        return entry.hasScores ? .scored(movie: listings[2]) : nil
    }
}
