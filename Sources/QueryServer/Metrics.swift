import Encodings
import MovieModel
import SyncAPI

/// The status in Prometheus's text format.
struct Metrics {
    private(set) var text: String = ""
    private let feeds: [FeedStatus]

    init(_ status: Status) {
        feeds = status.feeds
        gauge("build_info", "The daemon's version.", [("{version=\"\(status.version)\"}", 1)])
        gauge(
            "healthy",
            "Whether the store is sound, the configuration is valid, and no feed, query or receiver is in trouble.",
            [("", status.isHealthy ? 1 : 0)])
        gauge("uptime_seconds", "How long the daemon has run.", [("", Double(status.uptimeSeconds))])
        gauge("movies", "The movies in the catalogue.", [("", Double(status.movies))])
        gauge("store_size_bytes", "The size of the store with its WAL.", [("", Double(status.databaseBytes))])
        perFeed("healthy", "Whether the feed is neither failing, held nor overdue.") { $0.isHealthy ? 1 : 0 }
        perFeed("paused", "Whether the feed is paused.") { $0.state == .paused ? 1 : 0 }
        perFeed("listings", "The feed's listings.") { Double($0.listings) }
        perFeed("last_success_timestamp_seconds", "When a run last succeeded; 0 if none has.") {
            $0.lastSuccess?.timeIntervalSince1970.rounded() ?? 0
        }
        perFeed("next_run_timestamp_seconds", "When the next run is due.") {
            $0.nextRun?.timeIntervalSince1970.rounded()
        }
        perFeed("last_run_duration_seconds", "How long the last run took.") { $0.lastRun?.seconds.rounded(places: 3) }
        perRun("outcome", "1 for the outcome of the last run.", label: "outcome") { run in
            Run.Outcome.allCases.map { ($0.rawValue, run.outcome == $0 ? 1 : 0) }
        }
        perRun("records", "What became of the last run's records.", label: "result") { run in
            run.counts.json.members.map { ($0.key, $0.value.number ?? 0) }
        }
        gauge(
            "unconfigured_feed_listings", "The listings of a feed that has left the configuration.",
            status.unconfiguredFeeds.map { ("{feed=\"\($0.name)\"}", Double($0.listings)) })
        gauge(
            "query_healthy", "Whether the saved query can answer, or only waits for work that is under way.",
            status.queries.map { ("{query=\"\($0.name)\"}", $0.error == nil ? 1 : 0) })
        func perReceiver(_ value: (ReceiverStatus) -> Int) -> [(String, Double)] {
            status.receivers.map { ("{receiver=\"\($0.name)\"}", Double(value($0))) }
        }
        gauge(
            "notify_healthy", "Whether the last try to reach the receiver succeeded.",
            perReceiver { $0.error == nil ? 1 : 0 })
        gauge("notify_waiting", "The notifications that it has yet to get.", perReceiver(\.waiting))
    }

    // Feed names have no character that a label would have to escape.
    private mutating func perFeed(_ name: String, _ help: String, value: (FeedStatus) -> Double?) {
        gauge("feed_\(name)", help, feeds.compactMap { feed in value(feed).map { ("{feed=\"\(feed.name)\"}", $0) } })
    }

    private mutating func perRun(_ name: String, _ help: String, label: String, values: (Run) -> [(String, Double)]) {
        let samples = feeds.compactMap(\.lastRun).flatMap { run in
            values(run).map { ("{feed=\"\(run.feed)\",\(label)=\"\($0)\"}", $1) }
        }
        gauge("feed_last_run_\(name)", help, samples)
    }

    private mutating func gauge(_ name: String, _ help: String, _ samples: [(labels: String, value: Double)]) {
        text += "# HELP moviesync_\(name) \(help)\n# TYPE moviesync_\(name) gauge\n"
        for (labels, value) in samples {
            text += "moviesync_\(name)\(labels) \(Int(exactly: value).map(String.init) ?? String(value))\n"
        }
    }
}
