import Encodings
import MovieModel
import SQLite

/// Keeps a row in `entry` for each of a movie's entries, which is what queries filter and sort by.
struct EntryTable {
    private let put: WriteLog.Write
    private let delete: WriteLog.Write

    init(logs: WriteLogs) throws {
        let log = logs.newLog()
        put = try log.prepare("INSERT OR FAIL INTO entry VALUES (?, ?, ?, ?, ?, ?, ?)")
        delete = try log.prepare("DELETE FROM entry WHERE movie = ?")
    }

    func add(_ row: MovieRow, as movie: Int) {
        guard row.facts.entries != nil else { return }
        var entries = Entry.list(row.facts.entries)
        if let latest = entries.placeOfLatestRating { entries.swapAt(0, latest) }
        for (number, entry) in entries.enumerated() {
            entry.watched.withValue { day in
                put(
                    row: movie, .integer(number), Value(entry.feed ?? row.owner?.feed), Value(entry.position),
                    Value(entry.rating), day, .integer(entry.isSeen ? 1 : 0))
            }
        }
    }

    func replace(_ movie: Int, _ old: MovieRow, with new: MovieRow) {
        let isSame = old.facts.entries.equals(new.facts.entries) && old.owner?.feed == new.owner?.feed
        guard !isSame else { return }
        if old.facts.entries != nil { delete(row: movie) }
        add(new, as: movie)
    }
}
