import FoundationEssentials
import MovieModel

/// What the daemon remembers of a feed between runs and across restarts.
package struct FeedState: Sendable, Equatable {
    package enum Stage: Sendable {
        case new
        /// Its first import has begun to write, and has not got to its end.
        case partlyImported
        case imported
        case beingRemoved
    }

    /// When the feed runs next, and what that was worked out from.
    package struct Plan: Sendable, Equatable {
        /// Nil for a feed that runs only on request.
        package let nextRun: Date?
        package let madeAt: Date
        /// The signatures of how the feed was read, and of its schedule.
        package let reading: String
        package let schedule: String

        package init(nextRun: Date?, madeAt: Date, reading: String, schedule: String) {
            self.nextRun = nextRun
            self.madeAt = madeAt
            self.reading = reading
            self.schedule = schedule
        }
    }

    /// What the store holds of the feed.
    package struct Imported: Sendable, Equatable {
        /// The signature of the settings and the reader that `digests` and `memo` are about.
        package var reading: String?
        /// By file. Emptied before an import's first write and set after its last, so they never hide half of one.
        package var digests: [String: String] = [:]
        package var memo: [String: String] = [:]
        /// What the last import said of a gap in its pages.
        package var gap: String?
        package var baseline: ImportGuard.Baseline?
        /// What waits for approval.
        package var held: [Loss] = []
        /// Whether the catalogue has only a part of an import. It outlasts a run that fails or is cut off.
        package var isPartWay: Bool = false
    }

    package var stage: Stage = .new
    package var isPaused: Bool = false
    package var plan: Plan?
    /// Runs that have failed in a row.
    package var failures: Int = 0
    /// Runs in a row that began and never recorded an end. The one under way counts until it does.
    package var deaths: Int = 0
    package var lastSuccess: Date?
    /// Set while a run is under way, so that after a crash it goes on.
    package var unfinished: SyncOptions?
    package var imported: Imported = Imported()

    package init() {}
}
