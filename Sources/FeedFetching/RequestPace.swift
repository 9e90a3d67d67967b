import LinuxSystem
import Synchronization

/// Spaces the requests of several connections to one server.
package final class RequestPace: Sendable {
    private let gap: Duration
    private let next: Mutex<ContinuousClock.Instant> = Mutex(.now)

    /// It stays a little under the rate, since the network can bring requests closer together.
    package init(requestsPerSecond: Int) { gap = .seconds(1.05) / requestsPerSecond }

    /// Blocks until a request may be sent.
    func waitForTurn() throws {
        while true {
            let wait = next.withLock { next in
                let now = ContinuousClock.now
                guard next <= now else { return next - now }
                next = now + gap
                return .zero
            }
            guard wait > .zero else { return }
            try blockingSleep(for: wait)
        }
    }

    func holdBack(for wait: Duration) { next.withLock { $0 = max($0, .now + wait) } }
}
