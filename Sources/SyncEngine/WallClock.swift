import FoundationEssentials

/// The time of day, which tests set by hand.
package protocol WallClock: Sendable {
    var now: Date { get }
    func sleep(until date: Date) async throws
}

package struct SystemClock: WallClock {
    package init() {}

    package var now: Date { .now }

    /// In stretches of a minute, so that a clock that is set or a machine that slept is soon noticed, and because
    /// a cancelled `Task.sleep` keeps its memory until its time is up.
    package func sleep(until date: Date) async throws {
        while case let rest = date.timeIntervalSince(now), rest > 0 {
            try await Task.sleep(for: .seconds(min(rest, 60)))
        }
    }
}
