import Catalogue
import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Random edits to feeds whose ids and titles overlap and conflict.
@Suite struct PropertyTests {
    static let names = ["a", "b", "c", "d"]
    static let anyway = SyncOptions(acceptRemovals: true)

    static func configuration(_ random: inout Seeded) -> String {
        let methods = ["best", "best", "title-year", "off"].map { "match = \($0)\n" }
        let roles = ["yes", "yes", "no"].map { "adds-movies = \($0)\n" }
        let keys = [
            "key = id", random.pick(roles), random.pick(methods),
            random.pick(methods) + random.pick(roles) + "key = id",
        ]
        return zip(names, keys).map {
            "[feed \($0)]\nurl = \($0)\npriority = \(random.below(2))\nbatch-size = \(1 + random.below(6))\nrating-scale = 10\n\($1)\n"
        }.joined()
    }

    static func record(_ random: inout Seeded, for feed: String) -> JSON {
        func sometimes(_ odds: Int, _ limit: Int) -> Int? { random.below(odds) == 0 ? 1 + random.below(limit) : nil }
        let odds = feed < "c" ? 2 : 7
        let titles = ["Home", "home!", "Pier", "The Pier: Salt"]
        return [
            "id": random.below(12), "imdb_id": sometimes(odds, 5), "tmdb_id": sometimes(odds, 5),
            "wikidata_id": sometimes(odds + 1, 4).map { "Q\($0)" }, "title": random.pick(titles),
            "original_title": sometimes(4, 4).map { titles[$0 - 1] },
            "year": 2000 + random.below(2), "rating": sometimes(2, 10),
            "votes": sometimes(2, 14).map { 1 << $0 + random.below(2) },
            "certification": sometimes(4, 2).map { ["PG", "R"][$0 - 1] }, "my_rating": sometimes(4, 10),
            "cast": sometimes(3, 3).map { ["Actor \($0)x"] },
            "genres": sometimes(3, 2).map { [["Drama", "Comedy"][$0 - 1]] },
        ]
    }

    /// All that a user can see, but for the ids, which belong to one store.
    static func appearance(of engine: TestEngine) async throws -> [String] {
        var lines: [String] = []
        for id in try await engine.list().compactMap(\.id) {
            var card = try await engine.show("\(id)")
            card["id"] = .null
            lines.append(card.text)
        }
        for feed in names { lines += try await engine.problems(feed).map { "\(feed) \($0.message)" } }
        for feed in names {
            let rows = try await engine.read { try $0.unmatched(feed: feed, after: "", limit: 1000).map(\.json) }
            lines += rows.map { "\(feed) \($0["key"].text) is unmatched" }
        }
        for title in ["home", "pier", "salt"] { lines.append("\(title) \(try await engine.search(title).count)") }
        for filter in ["person=Actor 1x", "genre=drama", "feed=c"] {
            lines.append("\(filter) \(try await engine.list(filter).count)")
        }
        let status = try await engine.engine.status()
        return (lines + ["\(status.movies) \(status.feeds.map(\.listings))"]).sorted()
    }

    static func replay(_ changes: some Sequence<Change>, onto copy: inout [Int: Movie]) {
        for change in changes {
            copy[change.id] = change.movie
        }
    }

    @Test(arguments: 1...25) func anyOrderGivesTheSameCatalogueAndAHistoryThatReplays(seed: Int) async throws {
        var random = Seeded(seed)
        var files = Dictionary(uniqueKeysWithValues: Self.names.map { ($0, [JSON]()) })
        var clients: [(token: Token?, copy: [Int: Movie])] = [(nil, [:])]
        var (configuration, edited, retired) = ("", [String](), Set<Int>())
        var links = ""
        let folder = try Folder()

        for _ in 0..<3 {
            configuration = Self.configuration(&random)
            links = (0..<random.below(3)).map { _ in
                "\(random.pick(["none", "tt1", "tt2", "tmdb:3"])) \(random.below(12))\n"
            }.joined()
            try folder.write("conf.d/d.links", links)
            try await TestEngine.run(configuration, in: folder) { engine in
                try await engine.engine.reload()
                for _ in 0..<8 {
                    let (feed, before) = (random.pick(Self.names), try await engine.list().compactMap(\.id))
                    var records = (files[feed] ?? []).filter { _ in random.below(4) > 0 }
                    for index in records.indices where random.below(3) == 0 {
                        let field = random.pick(["votes", "rating", "tmdb_id", "imdb_id", "title"])
                        records[index][field] = Self.record(&random, for: feed)[field]
                    }
                    files[feed] = records + (0..<random.below(5)).map { _ in Self.record(&random, for: feed) }
                    let run = try await engine.sync(feed, files[feed].json.text, options: Self.anyway)
                    try #require(run.outcome.isSuccess, "\(run.summary)")

                    let after = Set(try await engine.list().compactMap(\.id))
                    #expect(after.isDisjoint(with: retired))
                    #expect(try await engine.read { try $0.connection.stalePackedColumns() } == [])
                    retired.formUnion(Set(before).subtracting(after))
                    // A client that stops after any line.
                    var client = random.pick(clients)
                    let changes = try await engine.changes(since: client.token)
                    let taken = changes.prefix(random.below(changes.count + 3))
                    Self.replay(taken, onto: &client.copy)
                    clients.append((try taken.last.map { try Token(parsing: $0.token) } ?? client.token, client.copy))
                }
                let token = try await engine.token
                for feed in Self.names {
                    try await engine.sync(feed, files[feed].json.text, options: SyncOptions(force: true))
                }
                #expect(try await engine.token == token)

                let movies = Dictionary(uniqueKeysWithValues: try await engine.list().map { ($0.id ?? 0, $0) })
                for var client in clients {
                    Self.replay(try await engine.changes(since: client.token), onto: &client.copy)
                    #expect(client.copy == movies)
                }
                edited = try await Self.appearance(of: engine)
            }
        }
        let other = try Folder()
        try other.write("conf.d/d.links", links)
        try await TestEngine.run(configuration, in: other) { engine in
            for feed in Self.names.shuffled(using: &random) { try await engine.sync(feed, files[feed].json.text) }
            let fresh = try await Self.appearance(of: engine)
            #expect(Set(fresh).symmetricDifference(edited).sorted() == [])
        }
    }
}
