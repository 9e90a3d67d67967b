import Encodings
import LinuxSystem
import SyncAPI
import SyncEngine

/// What the daemon tells systemd while it runs. Both loops end only when cancelled.
struct Supervision {
    let engine: Engine

    /// The line that `systemctl status` shows.
    func reportStatus() async {
        var reported: String?
        while !Task.isCancelled {
            let seen = engine.scheduler.activity.generation
            let line = (try? await engine.status()).map(Self.line) ?? "the store does not answer"
            if exchange(&reported, with: line) != line { await Systemd.notify(status: line) }
            try? await engine.scheduler.activity.wait(after: seen)
            try? await Task.sleep(for: .milliseconds(250))
        }
    }

    func feedWatchdog() async {
        while !Task.isCancelled {
            guard let timeout = Systemd.watchdogTimeout else {
                try? await Task.sleep(for: .seconds(86400))
                continue
            }
            // One sync of a large checkpoint can keep a healthy writer silent for a while.
            if await engine.isAlive(within: max(timeout, .seconds(120))) { await Systemd.feedWatchdog() }
            try? await Task.sleep(for: timeout / 4)
        }
    }

    private static func line(for status: Status) -> String {
        let notes = status.feeds.compactMap { feed -> String? in
            if feed.state != .idle {
                return "\(feed.name) \(feed.state.rawValue)"
                    + (feed.progress?.fraction.map { " \(Int($0 * 100))%" } ?? "")
            }
            return feed.trouble.map { "\(feed.name) \($0)" }
        }
        let refusal = status.configurationError == nil ? [] : ["the last reload failed"]
        let damage = [status.databaseError, status.port?.error].compactMap { $0?.message }
        let receivers = status.receivers.filter { $0.error != nil }.map { "notify \($0.name) failing" }
        return
            (["\(status.movies.counting("movie")) from \(status.feeds.count.counting("feed"))"] + damage + refusal
            + notes + receivers)
            .joined(separator: "; ")
    }
}
