import Encodings
import MovieModel
import SQLite

/// The entries of one listing, as `Facts.entries` has them.
struct ListingEntries: Equatable {
    let listing: Listing.Reference
    let encoded: Bytes

    static func == (left: ListingEntries, right: ListingEntries) -> Bool {
        left.listing == right.listing && left.encoded.equals(right.encoded)
    }
}

/// The one place for the entries of the listings that are in a movie: a row each, which queries filter and sort by.
struct EntryTable {
    private let put: WriteLog.Write
    private let delete: WriteLog.Write

    init(logs: WriteLogs) throws {
        let log = logs.newLog()
        put = try log.prepare("INSERT OR FAIL INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        delete = try log.prepare("DELETE FROM entry WHERE movie = ?")
    }

    /// `lists` come in order of precedence.
    func add(_ lists: [ListingEntries], to movie: Int, feeds: FeedRules) {
        let rows = lists.flatMap { list in Entry.list(list.encoded).map { (listing: list.listing, entry: $0) } }
        let byProfile = Dictionary(grouping: rows.indices) { feeds.ownership(of: rows[$0].listing.feed).profile }
        let latestRatings = byProfile.values.compactMap { own in
            own.map { rows[$0].entry }.placeOfLatestRating.map { own[$0] }
        }
        for (number, (listing, entry)) in rows.enumerated() {
            put(row: movie) { add in
                add(.integer(number))
                add(.integer(listing.feed))
                add(.text(listing.key))
                add(Value(entry.position))
                add(Value(entry.rating))
                for text in [entry.watched, entry.ratedOn, entry.row] { text.withValue(add) }
                add(Value(entry.isSeen))
                add(Value(latestRatings.contains(number)))
                add(Value(entry.mark?.rawValue))
                add(Value(entry.note))
            }
        }
    }

    func removeAll(of movie: Int) { delete(row: movie) }
}

extension Connection {
    /// In the order of their listings' precedence. A key lasts until `body` returns.
    package func forEachEntry(of movie: Int, _ body: (Listing.Reference, Entry) -> Void) throws {
        let query = """
            SELECT feed, key, position, rating, watched, rated_on, row_id, is_seen, mark, note
            FROM entry WHERE movie = ? ORDER BY number
            """
        try statement(query).forEachRow([movie]) { row in
            var entry = Entry()
            entry.position = row.integer(2)
            entry.rating = row.real(3)
            entry.watched = row.string(4)
            entry.ratedOn = row.string(5)
            entry.row = row.string(6)
            entry.isSeen = row[7] == 1
            entry.mark = row.integer(8).flatMap(Entry.Mark.init)
            entry.note = row.integer(9)
            body(Listing.Reference(feed: row[0], key: row.bytes(1) ?? .empty), entry)
        }
    }

    func entries(of movie: Int, into arena: Arena) throws -> [ListingEntries] {
        var lists: [(listing: Listing.Reference, entries: [Entry])] = []
        try forEachEntry(of: movie) { listing, entry in
            if lists.last?.listing != listing {
                lists.append((Listing.Reference(feed: listing.feed, key: arena.copy(listing.key)), []))
            }
            lists[lists.count - 1].entries.append(entry)
        }
        return lists.map { ListingEntries(listing: $0.listing, encoded: $0.entries.encoded(in: arena) ?? .empty) }
    }
}
