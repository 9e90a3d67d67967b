import Encodings
import FoundationEssentials
import SQLite

extension Format2 {
    /// How many of a feed's listings have each field. Without it, the first answer after the upgrade could blank any.
    private struct Census {
        var records: Int = 0
        var filled: [String: Int] = [:]

        mutating func add(_ facts: Format1Facts) {
            records += 1
            for name in facts.fieldNames { filled[name, default: 0] += 1 }
        }
    }

    private static func censuses(in connection: Connection, advance: (Double) -> Void) throws -> [Int: Census] {
        let lastMovie = try connection.integer("SELECT last_movie FROM totals") ?? 0
        var censuses: [Int: Census] = [:]
        let onlyListings = "SELECT m.id, m.feed, \(Format1Facts.ofMovies) WHERE m.feed IS NOT NULL"
        try connection.statement(onlyListings).forEachRow([]) { row in
            censuses[row[1], default: Census()].add(Format1Facts(row, from: 2))
            if row[0].isMultiple(of: 4096) { advance(Double(row[0]) / Double(lastMovie) / 2) }
        }
        try connection.statement("SELECT feed, facts FROM shared_listing").forEachRow([]) { row in
            censuses[row[0], default: Census()].add(Format1Facts(encoded: row.bytes(1) ?? .empty))
        }
        return censuses
    }

    static func convertFeedStates(in connection: Connection, advance: (Double) -> Void) throws {
        let censuses = try censuses(in: connection, advance: advance)
        let query = """
            SELECT id, state, listings, (
                SELECT report ->> '$.error.message' FROM run
                WHERE feed = f.id AND report ->> 'outcome' = 'held' ORDER BY id DESC LIMIT 1)
            FROM feed f
            """
        let states = try connection.all(query) { row in
            let old = row.bytes(1).flatMap { JSON(parsing: $0) } ?? .null
            let new = state(from: old, listings: row[2], heldBecause: row.string(3) ?? "", census: censuses[row[0]])
            return (feed: row[0], text: new.text)
        }
        for (feed, text) in states { try connection.run("UPDATE feed SET state = ? WHERE id = ?", text, feed) }
    }

    /// The digests are dropped, so that every feed is read again and gets a baseline of its own files.
    private static func state(from old: JSON, listings: Int, heldBecause message: String, census: Census?) -> JSON {
        let hasImported = old["last_success"] != .null || old["listings"] != .null
        var state: JSON = [
            "stage": hasImported ? "imported" : listings > 0 ? "partly-imported" : "new", "paused": old["paused"],
            "failures": old["failures"], "last_success": old["last_success"].date?.timeIntervalSince1970,
            "unfinished": old["unfinished"],
        ]
        if hasImported, let census {
            state["baseline"] = [
                "listings": old["listings"].integer ?? listings, "records": census.records,
                "mapped": census.filled.keys.sorted(), "filled": census.filled, "good_rows": old["rows"],
            ]
        }
        if let held = old["held"].integer, held > 0 {
            // Only the message tells a shrunken file, which it starts with, from removals.
            let part = message.hasSuffix("nothing is imported") ? String(message.prefix { $0 != " " }) : nil
            let loss: JSON = ["of": part == nil ? "listings" : "part", "name": part, "count": held, "total": listings]
            state["held"] = [loss].json
        }
        return state
    }
}
