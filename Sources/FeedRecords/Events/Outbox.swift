import Catalogue
import Encodings
import MovieModel
import Queries
import SQLite

// The events are the queue. A receiver has only its place in them, which moves on once an event has been delivered.

extension StoreWriter {
    /// A receiver that is new starts after the last event, and those that are not named are forgotten.
    func register(receivers names: [String]) throws {
        let known = try connection.all("SELECT name FROM receiver") { $0.string(0) ?? "" }
        guard Set(known) != Set(names) else { return }
        try connection.run("DELETE FROM receiver WHERE name NOT IN (SELECT value FROM json_each(?))", names.json)
        let last = try EventLog(connection: connection).lastID
        for name in names { try connection.run("INSERT OR IGNORE INTO receiver VALUES (?, ?)", name, last) }
    }

    package func noteDelivery(to receiver: String, through event: Int) throws {
        try connection.run("UPDATE receiver SET last_event = ?2 WHERE name = ?1 AND last_event < ?2", receiver, event)
    }
}

/// What waits for one receiver.
package struct Outbox: Sendable {
    package let next: Event?
    package let count: Int
    /// The last of all events, if it is beyond the receiver's place.
    package let end: Int?
}

extension StoreReader {
    /// The events of these kinds. Of movies that enter or leave, it has only the ones of these queries.
    package func outbox(of receiver: String, kinds: [Event.Kind], queries: [String], after delivered: Int) throws
        -> Outbox
    {
        try snapshot {
            let log = EventLog(connection: connection)
            let last = try log.lastID
            let place = max(
                delivered, try connection.integer("SELECT last_event FROM receiver WHERE name = ?", receiver) ?? last)
            let waiting = try connection.integers(
                """
                SELECT id FROM event WHERE id > ? AND type IN (SELECT value FROM json_each(?))
                AND (type NOT IN ('query.entered', 'query.left') OR subject IN (SELECT value FROM json_each(?))) ORDER BY id
                """, place, kinds.map(\.rawValue).json, queries.json)
            return Outbox(
                next: try waiting.first.flatMap { try log.events(where: "id = ?", $0).first }, count: waiting.count,
                end: last > place ? last : nil)
        }
    }
}
