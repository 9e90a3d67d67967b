import FoundationEssentials

/// The two kinds of time, which tests set by hand.
package protocol DaemonClock: Sendable {
    /// The time of day. It can be wrong and can jump, so it is only for schedules and for what people read.
    var now: Date { get }
    /// Monotonic, from any start.
    var uptime: Duration { get }
    func sleep(untilUptime end: Duration) async throws
}

package struct SystemClock: DaemonClock {
    private let start: ContinuousClock.Instant = .now

    package init() {}

    package var now: Date { .now }
    package var uptime: Duration { .now - start }

    package func sleep(untilUptime end: Duration) async throws { try await Task.sleep(until: start + end) }
}
