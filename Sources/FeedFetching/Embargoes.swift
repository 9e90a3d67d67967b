import Configuration
import FoundationEssentials
import Synchronization

/// The hosts that have asked, with `Retry-After`, to be left alone. All feeds share one.
package final class Embargoes: Sendable {
    /// A run waits out an embargo up to this long; a longer one ends the run.
    static let longestWait: Double = 20

    private let ends: Mutex<[String: Date]> = Mutex([:])
    /// The host that last turned a feed away, which after a redirect is not the one in its url.
    private let hostsByFeed: Mutex<[String: String]> = Mutex([:])

    package init() {}

    /// When a feed's host takes requests again.
    package func end(for settings: FeedSettings) -> Date? {
        let hosts = [Address(settings.url)?.host, hostsByFeed.withLock { $0[settings.name] }]
        return hosts.compactMap { $0.flatMap(end(for:)) }.max()
    }

    func end(for host: String) -> Date? { ends.withLock { $0[host] } }

    func impose(on host: String, until end: Date, feed: String, now: Date) {
        ends.withLock { ends in
            ends = ends.filter { $0.value > now }
            ends[host] = end
        }
        hostsByFeed.withLock { $0[feed] = host }
    }

    func lift(from host: String) { ends.withLock { $0[host] = nil } }
}
