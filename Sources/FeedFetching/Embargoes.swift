import Configuration
import Synchronization

/// The hosts that have asked, with `Retry-After`, to be left alone. All feeds share one.
///
/// Its times are monotonic, so that setting the clock neither ends nor stretches an embargo.
package final class Embargoes: Sendable {
    /// A run waits out an embargo up to this long; a longer one ends the run.
    static let longestWait: Duration = .seconds(20)

    private let ends: Mutex<[String: ContinuousClock.Instant]> = Mutex([:])
    /// The host that last turned a feed away, which after a redirect is not the one in its url.
    private let hostsByFeed: Mutex<[String: String]> = Mutex([:])

    package init() {}

    /// How long until a feed's host takes requests again; nil if it does now.
    package func wait(for settings: FeedSettings) -> Duration? {
        let hosts = [Address(settings.url)?.host, hostsByFeed.withLock { $0[settings.name] }]
        return hosts.compactMap { $0.flatMap(wait(for:)) }.max()
    }

    func wait(for host: String) -> Duration? {
        guard let end = ends.withLock({ $0[host] }), end > .now else { return nil }
        return end - .now
    }

    func impose(on host: String, for wait: Duration, feed: String) {
        ends.withLock { ends in
            ends = ends.filter { $0.value > .now }
            ends[host] = .now + wait
        }
        hostsByFeed.withLock { $0[feed] = host }
    }

    func lift(from host: String) { ends.withLock { $0[host] = nil } }
}
