import Encodings
import FoundationEssentials
import MovieModel

/// What the daemon remembers of a feed between runs and across restarts.
package struct FeedState: Sendable, JSONRepresentable {
    package var isPaused: Bool = false
    package var nextRun: Date?
    /// The settings under which `nextRun` was worked out.
    package var scheduledFor: String?
    /// Runs that have failed in a row.
    package var failures: Int = 0
    package var lastSuccess: Date?
    /// Set while a run is under way, so that after a crash it goes on.
    package var unfinished: SyncOptions?
    package var imported: Imported = Imported()

    /// What the store holds of the feed.
    package struct Imported: Sendable {
        package var fingerprint: String?
        /// By file. Emptied before an import's first write and set after its last, so they never hide half of one.
        package var digests: [String: String] = [:]
        /// The rows of each file of a feed that has several.
        package var rows: [String: Int] = [:]
        /// The listings after the last import that was not held, against which removals are measured.
        package var listings: Int?
        /// The removals that wait for approval.
        package var held: Int = 0
    }

    package init() {}

    init(json: JSON) {
        func dictionary<Value>(_ json: JSON, _ value: (JSON) -> Value?) -> [String: Value] {
            json.members.reduce(into: [:]) { $0[$1.key] = value($1.value) }
        }
        isPaused = json["paused"].boolean ?? false
        nextRun = json["next_run"].number.map(Date.init(timeIntervalSince1970:))
        scheduledFor = json["scheduled_for"].string
        failures = json["failures"].integer ?? 0
        lastSuccess = json["last_success"].date
        unfinished = json["unfinished"].nonNull.map {
            SyncOptions(force: $0["force"].boolean ?? false, acceptRemovals: $0["accept_removals"].boolean ?? false)
        }
        imported = Imported(
            fingerprint: json["fingerprint"].string, digests: dictionary(json["digests"], \.string),
            rows: dictionary(json["rows"], \.integer), listings: json["listings"].integer,
            held: json["held"].integer ?? 0)
    }

    package var json: JSON {
        [
            "paused": isPaused, "next_run": nextRun?.timeIntervalSince1970, "scheduled_for": scheduledFor,
            "failures": failures, "last_success": lastSuccess,
            "unfinished": unfinished.map { ["force": $0.force, "accept_removals": $0.acceptRemovals] as JSON },
            "fingerprint": imported.fingerprint, "digests": imported.digests, "rows": imported.rows,
            "listings": imported.listings, "held": imported.held,
        ]
    }
}
