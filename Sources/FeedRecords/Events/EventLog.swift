import Catalogue
import Encodings
import FoundationEssentials
import MovieModel
import Queries
import SQLite

/// The stored events. The oldest go when there are too many, or they take too much room, unless a receiver has yet to get them.
struct EventLog {
    private static var mostEvents: Int { 10_000 }
    private static var mostBytes: Int { 32 << 20 }

    let connection: Connection

    var lastID: Int {
        get throws { try connection.integer("SELECT max(id) FROM event") ?? 0 }
    }

    func append(_ kind: Event.Kind, subject: String, at time: Date, data: JSON, numberedBy counter: EventCounter) throws
    {
        let text = data.text
        try connection.run(
            "INSERT INTO event (id, type, subject, time, bytes, data) VALUES (?, ?, ?, ?, ?, ?)",
            counter.next(after: lastID), kind.rawValue, subject,
            time.timeIntervalSince1970, text.utf8.count, text)
        try connection.run(
            """
            DELETE FROM event WHERE id <= (
                SELECT max(id) FROM (SELECT id, sum(bytes) OVER newer AS bytes, count(*) OVER newer AS events
                    FROM event WINDOW newer AS (ORDER BY id DESC))
                WHERE bytes > ? OR events > ?)
            AND NOT EXISTS (SELECT 1 FROM receiver WHERE last_event < event.id)
            """, Self.mostBytes, Self.mostEvents)
    }

    /// Tells of each trouble once, however long it lasts, and then of its end.
    func noteOutcome(of run: Run, feed: Int, numberedBy counter: EventCounter) throws {
        guard run.outcome != .interrupted else { return }
        let told = try connection.integer("SELECT troubles_told FROM feed WHERE id = ?", feed) ?? 0
        let (kind, troubles): (Event.Kind, Int) =
            switch run.outcome {
            case .failed: (.failed, told | 1)
            case .held: (.held, told | 2)
            default: (.recovered, 0)
            }
        guard troubles != told else { return }
        try connection.run("UPDATE feed SET troubles_told = ? WHERE id = ?", troubles, feed)
        try append(
            kind, subject: run.feed, at: run.started + run.seconds,
            data: ["feed": run.feed, "run": run.id, "error": run.error], numberedBy: counter)
    }

    /// A kind that this release does not know is passed over.
    func events(where condition: String, _ arguments: any Bindable...) throws -> [Event] {
        try connection.all("SELECT id, type, time, data FROM event WHERE \(condition)", arguments: arguments) { row in
            row.string(1).flatMap(Event.Kind.init).map { kind in
                Event(
                    id: row[0], kind: kind, time: Date(timeIntervalSince1970: row.real(2) ?? 0),
                    data: row.bytes(3).flatMap { JSON(parsing: $0) } ?? [:])
            }
        }.compactMap(\.self)
    }
}

extension StoreReader {
    package var lastEventID: Int { get throws { try EventLog(connection: connection).lastID } }

    /// The next few. With zero they start at the oldest that is kept.
    package func events(after id: Int) throws -> [Event] {
        try snapshot {
            let log = EventLog(connection: connection)
            let events = try log.events(where: "id > ? ORDER BY id LIMIT 10", id)
            let isKnown = try connection.hasAny("event WHERE id IN (\(id), \(id) + 1)")
            guard id == 0 || isKnown else {
                throw Failure(
                    .tokenInvalid,
                    "the events after \(id) are no longer all kept, or that id is of another store or from after a backup",
                    hint: "Read the saved queries afresh, and go on from --since now.")
            }
            return events
        }
    }
}
