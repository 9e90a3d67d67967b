import MovieModel
import Synchronization

/// Bounds each key's writes, so that a program in a loop cannot fill the disk.
final class WriteQuota: Sendable {
    static let burst: Int = 300
    /// Once the burst is spent.
    private static let spacing: Duration = .milliseconds(200)

    /// By profile: when its whole burst will be free again.
    private let restored: Mutex<[String: ContinuousClock.Instant]> = Mutex([:])

    func spend(for profile: String, at now: ContinuousClock.Instant) throws {
        try restored.withLock { restored in
            let next = max(restored[profile] ?? now, now) + Self.spacing
            guard next - now <= Self.spacing * Self.burst else {
                throw Failure(
                    .tooManyWrites, "the key has written more than \(Self.burst) times in a minute",
                    hint: "Wait a little. A whole history is better added as a feed.")
            }
            restored[profile] = next
        }
    }
}
