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
    /// The numbers leave room, so that a listing's entries can come between others that stay as they are.
    private static var spacing: Int { 1 << 12 }

    private let put: WriteLog.Write
    private let dethrone: WriteLog.Write
    private let delete: WriteLog.Write

    init(logs: WriteLogs) throws {
        let log = logs.newLog()
        put = try log.prepare("INSERT OR FAIL INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        dethrone = try log.prepare("UPDATE OR FAIL entry SET is_latest_rating = 0 WHERE movie = ? AND number = ?")
        delete = try log.prepare("DELETE FROM entry WHERE movie = ?")
    }

    /// `lists` come in order of precedence.
    func add(_ lists: [ListingEntries], to movie: Int, feeds: FeedRules) {
        let rows = lists.flatMap { list in Entry.list(list.encoded).map { (listing: list.listing, entry: $0) } }
        let byProfile = Dictionary(grouping: rows.indices) { feeds.ownership(of: rows[$0].listing.feed).profile }
        let latestRatings = byProfile.values.compactMap { own in
            own.map { rows[$0].entry }.placeOfLatestRating.map { own[$0] }
        }
        for (place, (listing, entry)) in rows.enumerated() {
            write(entry, of: listing, in: movie, number: place * Self.spacing, isLatest: latestRatings.contains(place))
        }
    }

    /// Puts a new listing's entries among the others. Returns false, having done nothing, if those have to be rewritten.
    func insert(_ list: ListingEntries, into movie: Int, connection: Connection, feeds: FeedRules) throws -> Bool {
        let entries = Entry.list(list.encoded)
        let profile = feeds.ownership(of: list.listing.feed).profile
        let rated = entries.placeOfLatestRating
        var before: Int?
        var after: Int?
        var rival: (number: Int, time: (day: String, turn: Int))?
        var hasNotes = false
        let query = """
            SELECT number, feed, key\(rated == nil ? "" : ", is_latest_rating OR note IS NOT NULL, watched, rated_on, note")
            FROM entry WHERE movie = ? ORDER BY number
            """
        let row = try connection.statement(query)
        defer { row.reset() }
        row.bind(.integer(movie), at: 1)
        while after == nil || rated != nil, try row.step() {
            if after == nil {
                let other = Listing.Reference(feed: row[1], key: row.bytes(2) ?? .empty)
                if feeds.precedes(other, list.listing) { before = row[0] } else { after = row[0] }
            }
            guard rated != nil, row[3] == 1, feeds.ownership(of: row[1]).profile == profile else { continue }
            var entry = Entry()
            entry.watched = row.string(4)
            entry.ratedOn = row.string(5)
            rival = (row[0], entry.timeOfRating)
            hasNotes = hasNotes || row.integer(6) != nil
        }
        let start = before ?? (after ?? 0) - Self.spacing * (entries.count + 1)
        // Feeds tend to come in the order of their names, so most of a gap is left for later ones.
        let step = before == nil || after == nil ? Self.spacing : min(64, ((after ?? 0) - start) / (entries.count + 1))
        guard step > 0, !hasNotes else { return false }
        var latest = rated
        if let rated, let rival {
            let time = entries[rated].timeOfRating
            let wins = time > rival.time || (time == rival.time && rival.number > start)
            if wins { dethrone(row: movie, .integer(rival.number)) } else { latest = nil }
        }
        for (place, entry) in entries.enumerated() {
            write(entry, of: list.listing, in: movie, number: start + step * (place + 1), isLatest: place == latest)
        }
        return true
    }

    private func write(_ entry: Entry, of listing: Listing.Reference, in movie: Int, number: Int, isLatest: Bool) {
        put(row: movie) { add in
            add(.integer(number))
            add(.integer(listing.feed))
            add(.text(listing.key))
            add(Value(entry.position))
            add(Value(entry.rating))
            for text in [entry.watched, entry.ratedOn, entry.row] { text.withValue(add) }
            add(Value(entry.isSeen))
            add(Value(isLatest))
            add(Value(entry.mark?.rawValue))
            add(Value(entry.note))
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
