import Encodings
import FoundationEssentials

/// One attempt to sync one feed.
package struct Run: Sendable {
    package enum Outcome: String, Sendable, CaseIterable, WireValue {
        case imported, held, failed, interrupted
        case notModified = "not-modified"

        package var isSuccess: Bool { self == .imported || self == .notModified }
    }

    /// One file of a feed that has several.
    package struct Part: Sendable {
        package var name: String
        package var isModified: Bool
        package var counts: Counts

        package init(name: String, isModified: Bool, counts: Counts) {
            self.name = name
            self.isModified = isModified
            self.counts = counts
        }
    }

    package var id: Int
    package var feed: String
    package var started: Date
    /// A run is stored as interrupted when it starts, which stays true if the process dies.
    package var outcome: Outcome = .interrupted
    package var seconds: Double = 0
    package var counts: Counts = Counts()
    /// The listings added, updated or removed, whichever file was the cause.
    package var changed: Int = 0
    package var parts: [Part] = []
    package var error: Failure?
    /// Why listings that the feed no longer had were kept.
    package var gap: String?

    package init(id: Int, feed: String, started: Date) {
        self.id = id
        self.feed = feed
        self.started = started
    }

    /// What the run did to the catalogue, in a few words.
    package var effect: String {
        if outcome == .notModified || (counts == Counts() && changed == 0 && outcome != .imported) {
            return "no change"
        }
        return counts.read == 0 && !parts.isEmpty ? "\(changed.grouped) changed" : counts.summary
    }

    /// One line for the journal or a terminal.
    package var summary: String {
        let time = seconds.asTimeSpan
        return switch outcome {
        case .imported: "imported in \(time): \(effect)\(gap.map { "; \($0)" } ?? "")"
        case .notModified: "not modified (\(time))"
        case .held: "held after \(time) (\(effect)): \(error?.description ?? "")"
        case .failed: "failed after \(time): \(error?.description ?? "")"
        case .interrupted: "interrupted after \(time)"
        }
    }
}

/// What a caller asks of a run.
package struct SyncOptions: Sendable, Equatable {
    /// Ignores validators and digests.
    package var force: Bool
    package var acceptRemovals: Bool

    package init(force: Bool = false, acceptRemovals: Bool = false) {
        self.force = force
        self.acceptRemovals = acceptRemovals
    }

    package func union(_ other: SyncOptions?) -> SyncOptions {
        SyncOptions(
            force: force || other?.force == true, acceptRemovals: acceptRemovals || other?.acceptRemovals == true)
    }
}
