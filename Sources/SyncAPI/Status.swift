import Encodings
import FoundationEssentials
import MovieModel

package struct Status: Sendable, JSONRepresentable {
    package var version: String = Product.version
    package var uptimeSeconds: Int = 0
    /// The daemon's user id.
    package var user: Int = 0
    package var movies: Int = 0
    package var token: String = ""
    package var databasePath: String = ""
    package var databaseBytes: Int = 0
    /// What is wrong with the store itself.
    package var databaseError: Failure?
    /// Whether its pages are being checked, so that damage may be yet to show.
    package var isCheckingDatabase: Bool = false
    package var configurationPath: String = ""
    /// Why the last reload was refused.
    package var configurationError: Failure?
    /// Nil without `listen`.
    package var port: PortStatus?
    package var feeds: [FeedStatus] = []
    package var queries: [QueryStatus] = []
    package var receivers: [ReceiverStatus] = []
    /// Feeds that have left the configuration and still have data, which nothing keeps fresh.
    package var unconfiguredFeeds: [(name: String, listings: Int)] = []

    package var isHealthy: Bool {
        let errors = [databaseError, configurationError, port?.error] + queries.map(\.error) + receivers.map(\.error)
        return errors.allSatisfy { $0 == nil } && feeds.allSatisfy(\.isHealthy) && unconfiguredFeeds.isEmpty
    }

    package init() {}

    package init(json: JSON) {
        version = json["version"].string ?? ""
        uptimeSeconds = json["uptime_seconds"].integer ?? 0
        user = json["uid"].integer ?? 0
        movies = json["movies"].integer ?? 0
        token = json["token"].string ?? ""
        databasePath = json["database"]["path"].string ?? ""
        databaseBytes = json["database"]["bytes"].integer ?? 0
        databaseError = Failure(json: json["database"]["error"])
        isCheckingDatabase = json["database"]["checking"].boolean ?? false
        configurationPath = json["config"]["path"].string ?? ""
        configurationError = Failure(json: json["config"]["error"])
        queries = json["queries"].elements.map(QueryStatus.init)
        receivers = json["notifications"].elements.map(ReceiverStatus.init)
        port = json["port"].nonNull.map(PortStatus.init)
        feeds = json["feeds"].elements.map(FeedStatus.init)
        unconfiguredFeeds = json["unconfigured_feeds"].elements.map {
            ($0["name"].string ?? "", $0["listings"].integer ?? 0)
        }
    }

    package var json: JSON {
        [
            "version": version, "healthy": isHealthy, "uptime_seconds": uptimeSeconds, "uid": user, "movies": movies,
            "token": token,
            "database": [
                "path": databasePath, "bytes": databaseBytes, "error": databaseError, "checking": isCheckingDatabase,
            ] as JSON,
            "config": ["path": configurationPath, "error": configurationError] as JSON, "feeds": feeds,
            "queries": queries,
            "port": port, "notifications": receivers,
            "unconfigured_feeds": unconfiguredFeeds.map { ["name": $0.name, "listings": $0.listings] as JSON },
        ]
    }
}

package struct FeedStatus: Sendable, JSONRepresentable {
    package enum State: String, Sendable, CaseIterable {
        case idle, fetching, reading, importing, removing, merging, indexing, compacting, waiting, paused
    }

    package let name: String
    /// Empty for a feed that has left the configuration and is being removed.
    package var definedIn: String = ""
    package var state: State = .idle
    /// What a waiting run waits for.
    package var reason: String?
    package var listings: Int = 0
    /// The listings that sought a movie and joined none.
    package var unmatched: Int = 0
    package var progress: Progress?
    package var lastSuccess: Date?
    package var nextRun: Date?
    package var isOverdue: Bool = false
    package var lastRun: Run?
    /// Why its removal has stopped.
    package var error: Failure?

    /// In a word, why the feed is not healthy.
    package var trouble: String? {
        if error != nil || lastRun?.outcome == .failed { return "failing" }
        if lastRun?.outcome == .held { return "held" }
        return isOverdue ? "overdue" : nil
    }

    package var isHealthy: Bool { trouble == nil }

    package init(name: String) { self.name = name }

    package init(json: JSON) {
        name = json["name"].string ?? ""
        definedIn = json["defined_in"].string ?? ""
        state = json["state"].string.flatMap(State.init) ?? .importing
        reason = json["reason"].string
        listings = json["listings"].integer ?? 0
        unmatched = json["unmatched"].integer ?? 0
        progress = json["progress"].nonNull.map(Progress.init)
        lastSuccess = json["last_success"].date
        nextRun = json["next_run"].date
        isOverdue = json["overdue"].boolean ?? false
        lastRun = json["last_run"].nonNull.map(Run.init)
        error = Failure(json: json["error"])
    }

    package var json: JSON {
        [
            "name": name, "state": state.rawValue, "reason": reason, "healthy": isHealthy, "overdue": isOverdue,
            "listings": listings, "progress": progress, "last_success": lastSuccess, "next_run": nextRun,
            "last_run": lastRun, "defined_in": definedIn, "error": error, "unmatched": unmatched,
        ]
    }
}

/// How far a run is in its present state.
package struct Progress: Sendable, JSONRepresentable {
    package var fraction: Double?
    package var records: Int = 0
    package var recordsPerSecond: Int = 0
    /// Of the file that is being fetched.
    package var bytes: Int = 0
    package var secondsLeft: Int?

    package init() {}

    package init(json: JSON) {
        fraction = json["fraction"].number
        records = json["records"].integer ?? 0
        recordsPerSecond = json["records_per_second"].integer ?? 0
        bytes = json["bytes"].integer ?? 0
        secondsLeft = json["seconds_left"].integer
    }

    package var json: JSON {
        [
            "fraction": fraction?.rounded(places: 4), "records": records, "records_per_second": recordsPerSecond,
            "bytes": bytes, "seconds_left": secondsLeft,
        ]
    }

    /// `40%, 800 records, 400/s, 3 s left`, as far as each is known.
    package var summary: String {
        let parts: [String?] = [
            fraction.map { "\(Int($0 * 100))%" }, records > 0 ? records.counting("record") : nil,
            recordsPerSecond > 0 ? "\(recordsPerSecond.grouped)/s" : nil, bytes > 0 ? bytes.asByteSize : nil,
            secondsLeft.map { $0 < 10 ? "\($0) s left" : "\(Double($0).asTimeSpan) left" },
        ]
        return parts.compactMap(\.self).joined(separator: ", ")
    }
}
