import Encodings
import Glibc
import Testing

@testable import TestSupport

/// Random work on three feeds, beside a client that polls every format.
@Suite struct SettledListPropertyTests {
    /// The numbers of the films that each feed has. A feed that is not there has never been imported.
    private typealias Moment = [String: Set<Int>]

    private static let queries = ["all": "", "unseen": "unwatched = yes", "wishes": "feed = wish\nnot-feed = seen"]
    private static let formats = ["radarr", "stevenlu", "sonarr", "ids", "rss", "json"]

    /// Every tenth is a series.
    private static func members(of query: String, as format: String, at moment: Moment) -> Set<Int>? {
        guard let all = moment["all"] else { return nil }
        let members: Set<Int>? =
            switch query {
            case "all": all
            case "unseen": moment["seen"].map(all.subtracting)
            default: moment["seen"].flatMap { moment["wish"]?.intersection(all).subtracting($0) }
            }
        return members?.filter { number in
            format == "sonarr" ? number % 10 == 0 : !["radarr", "stevenlu"].contains(format) || number % 10 != 0
        }
    }

    private static func content(of feed: String, _ numbers: Set<Int>, edition: Int) -> String {
        let header =
            feed == "all" ? "imdb_id,tmdb_id,title,year,kind" : feed == "wish" ? "imdb_id" : "id,title,year,kind"
        let rows = numbers.sorted().map { number in
            let name = "Film \(number.padded(to: 5)),\(1950 + number % 70),\(number % 10 == 0 ? "tvSeries" : "movie")"
            return switch feed {
            case "all": "tt\(number),\(number),\(name)"
            case "wish": "tt\(number)"
            default: "e\(edition)-\(number),\(name)"
            }
        }
        return ([header] + rows).joined(separator: "\n")
    }

    private static func configuration(feeds: [String]) -> String {
        let keys = [
            "all": "", "wish": "adds-movies = no", "seen": "adds-movies = no\nwatched = yes\nmatch = best\nkey = id",
        ]
        let sections = feeds.map { "\($0)\n\(keys[$0] ?? "")\nkinds = all\nbatch-size = 4\nmax-rate = 200" }
        return sections.map { TestEngine.feeds($0) }.joined() + queries.map { "[query \($0)]\n\($1)\n" }.joined()
    }

    /// Asks for each list at once, since a list may wait a moment for a run to end. Returns how many were answered.
    @discardableResult
    private func poll(_ daemon: TestDaemon, among moments: [Moment]) throws -> Int {
        let requests = try Self.queries.keys.sorted().flatMap { query in
            try Self.formats.map { format in
                let request = "GET /v1/queries/\(query)?format=\(format)&all HTTP/1.0\r\n\r\n"
                return (query, format, try Channel(connectingTo: daemon.socket, sending: request))
            }
        }
        return try requests.count { query, format, client in
            let answer = try client.readToEnd().text
            guard answer.dropFirst(9).hasPrefix("200") else {
                #expect(answer.dropFirst(9).hasPrefix("503"), "\(answer)")
                return false
            }
            let numbers = Set(answer.split(separator: "tt0").compactMap { Int($0.prefix(6)) })
            let isOfASettledMoment = moments.contains { Self.members(of: query, as: format, at: $0) == numbers }
            try #require(isOfASettledMoment, "\(query) as \(format): \(numbers.sorted())")
            return true
        }
    }

    @Test(arguments: 1...3) func eachAnswerIsAnErrorOrTheListOfASettledMoment(seed: Int) throws {
        var random = Seeded(seed)
        let names = ["all", "wish", "seen"]
        let daemon = try TestDaemon(Self.configuration(feeds: names))
        var moment: Moment = [:]
        var answered = 0
        for step in 0..<10 {
            let feed = names.first { moment[$0] == nil } ?? random.pick(names)
            let mishap = random.pick(["none", "none", "failure", "pause", "kill", "removal"])
            var next = moment
            switch mishap {
            case "failure":
                try daemon.folder.write(feed, "<html>Down for maintenance</html>")
                #expect(try daemon.sync(feed).outcome == .failed)
            case "removal":
                next[feed] = nil
                try daemon.configure(Self.configuration(feeds: names.filter { $0 != feed }))
                try daemon("reload")
                let removal = try daemon.spawn(["remove", feed, "--force"])
                try poll(daemon, among: [moment, next])
                #expect(removal.wait() == 0)
                try daemon.configure(Self.configuration(feeds: names))
                try daemon("reload")
            default:
                let numbers = Set((1...60).filter { _ in random.below(feed == "all" ? 8 : 2) != 0 })
                next[feed] = numbers
                try daemon.folder.write(feed, Self.content(of: feed, numbers, edition: step))
                try daemon("sync", feed, "--accept-removals")
                for _ in 0..<random.below(4) { _ = try daemon.status }
                if mishap == "pause" { try daemon("pause", feed) }
                if mishap == "kill" {
                    daemon.stop(with: SIGKILL)
                    try daemon.start()
                }
                try poll(daemon, among: [moment, next])
                try daemon("resume", feed)
                try daemon.sync(feed, "--accept-removals")
            }
            moment = next
            let count = try poll(daemon, among: [moment])
            #expect(moment.count < names.count || count == Self.queries.count * Self.formats.count)
            answered += count
        }
        #expect(answered > 0)
    }
}
