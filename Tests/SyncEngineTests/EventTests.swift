import Catalogue
import Encodings
import FeedRecords
import FoundationEssentials
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

extension TestEngine {
    fileprivate func events(after id: Int = 0) async throws -> [Event] {
        let events = try await read { try $0.events(after: id) }
        guard let last = events.last else { return [] }
        return try await events + self.events(after: last.id)
    }

    /// Each as its type, and the titles of its movies.
    fileprivate var told: [String] {
        get async throws {
            try await events().map {
                ([$0.kind.rawValue] + $0.data["movies"].elements.compactMap { $0["title"].string }).joined(
                    separator: " ")
            }
        }
    }
}

@Suite struct EventTests {
    private let good = "[query good]\nmin-rating = 7\n"

    private func ratings(pier: Int, tide: Int = 5) -> String {
        "imdb_id,title,imdb_rating\ntt1,Pier,\(pier)\ntt2,Tide,\(tide)"
    }

    @Test func thereIsNoFloodFromANewQueryOrFeed() async throws {
        try await TestEngine.run(good + TestEngine.feeds("a\nbatch-size = 1", "b")) { test async throws in
            try await test.sync("a", ratings(pier: 8))
            try await test.sync("b", "imdb_id,title,imdb_rating\ntt3,Ferry,9")
            try await test.reconfigure(
                "[query good]\nmin-rating = 5\n[query all]\n" + TestEngine.feeds("a\nbatch-size = 1", "b"))
            #expect(try await test.told == [])
            try await test.sync("a", ratings(pier: 4, tide: 3))
            #expect(try await test.told == ["query.left Pier Tide"])
        }
    }

    @Test func aQueryWithTodayMovesOnWhenTheDayDoes() async throws {
        let clock = ManualClock()
        let recent = "[query recent]\nwhere = release_date >= today - 1d and release_date <= today or rating > 9\n"
        let days = [-1, 1].map { (clock.now + Double($0 * 86400)).localDay }
        try await TestEngine.run(recent + TestEngine.feeds("a"), clock: clock) { test async throws in
            try await test.sync("a", "title,release_date,imdb_rating\nPier,\(days[0]),5\nTide,\(days[1]),5")
            let engine = test.engine
            let query = try WatchedQuery(
                Arguments([("query", "recent")], areFlags: true), saved: engine.savedQueries, today: engine.today)
            try await engine.mainContext.watch(query, of: engine) { live in
                let first = try await live.result(differingFrom: nil)
                clock.advance(to: clock.now + 86400)
                let titles = try await [first, live.result(differingFrom: first)].map {
                    JSON(parsing: $0.line)?["movies"][0]["title"].string
                }
                #expect(titles == ["Pier", "Tide"])
            }
            while true {
                let seen = engine.didAddEvents.generation
                guard try await test.told.count < 2 else { break }
                try await engine.didAddEvents.wait(after: seen)
            }
            #expect(try await test.told.sorted() == ["query.entered Tide", "query.left Pier"])
        }
    }

    @Test func feedsThatEndTogetherRaiseNoAlarm() async throws {
        try await TestEngine.run(good + TestEngine.feeds("a", "b", "c", "d")) { test async throws in
            for round in 0..<15 {
                try await withThrowingDiscardingTaskGroup { group in
                    for feed in ["a", "b", "c", "d"] {
                        group.addTask { try await test.sync(feed, ratings(pier: 8, tide: 1 + round % 2)) }
                    }
                }
            }
            #expect(try await test.told == [])
        }
    }

    @Test func aFilmThatHoversIsToldOnceAMonth() async throws {
        let clock = ManualClock()
        try await TestEngine.run(good + TestEngine.feeds("a"), clock: clock) { test async throws in
            for rating in [6, 7, 6, 7, 6, 7] {
                clock.advance(to: clock.now + 86400)
                try await test.sync("a", ratings(pier: rating))
            }
            #expect(try await test.told == ["query.entered Pier", "query.left Pier"])
            clock.advance(to: clock.now + 30 * 86400)
            try await test.sync("a")
            #expect(try await test.told.dropFirst(2) == ["query.entered Pier"])
        }
    }

    @Test func aChangeThatConcernsNoMemberIsNotJudged() async throws {
        let top = "[query top]\nmin-rating = 7\nsort = rating\nlimit = 1\n"
        try await TestEngine.run(good + top + TestEngine.feeds("a"), clock: ManualClock()) { test async throws in
            try await test.sync("a", ratings(pier: 8))
            let token = try await test.token
            try await test.sync("a", ratings(pier: 8, tide: 6))
            let (query, basis) = (try TestEngine.query("min_rating=7"), QueryBasis(filters: "", feeds: [], grounds: []))
            #expect(try await test.read { try $0.roll(ofQuery: "good", query, basis: basis, since: token) } == nil)
            try await test.sync("a", ratings(pier: 8, tide: 9))
            #expect(try await test.told.sorted() == ["query.entered Tide", "query.entered Tide", "query.left Pier"])
        }
    }

    @Test func aMergeIsNoNewsAndARemovalIs() async throws {
        try await TestEngine.run("[query mine]\nfeed = list\n" + TestEngine.feeds("site", "list", "links")) {
            test async throws in
            try await test.sync("site", ratings(pier: 8))
            try await test.sync("list", "tmdb_id,title\n5,Pier\n6,Ferry")
            try await test.sync("links", "imdb_id,tmdb_id\ntt2,9")
            try await test.sync("links", "imdb_id,tmdb_id\ntt2,9\ntt1,5")
            #expect(try await test.told == [])
            try await test.sync("list", "tmdb_id,title\n5,Pier")
            #expect(try await test.told == ["query.left Ferry"])
        }
    }

    @Test func aFeedsTroubleIsToldOnceAndThenItsEnd() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { test async throws in
            for content in [films(1...50), "[{", "[{", films(1...5), films(1...4), "[{", films(1...50), films(1...51)] {
                try await test.sync("a", content)
            }
            #expect(try await test.told == ["feed.failed", "feed.held", "feed.recovered"])
            #expect(await failure { try await test.events(after: 4) }?.code == .tokenInvalid)
        }
    }

    /// Films come, go, merge and cross the threshold. A month passes at the end, so that nothing is held back any more.
    @Test(arguments: 0..<16) func replayingTheEventsGivesTheMembers(seed: Int) async throws {
        var random = Seeded(seed)
        let clock = ManualClock()
        let keys = "\nmax-removal = 100%\nbatch-size = 3"
        try await TestEngine.run(good + TestEngine.feeds("a" + keys, "b" + keys, "links" + keys), clock: clock) {
            test async throws in
            func shuffle(_ feed: String) async throws {
                let rows = ([0] + (1...12).filter { _ in random.below(4) > 0 }).map { film in
                    let ids = [feed == "b" ? "" : "tt\(film + 1)", feed == "a" ? "" : "\(film + 1)"]
                    return (ids + ["Film \(film)", feed == "links" ? "" : "\(5 + random.below(4))"]).joined(
                        separator: ",")
                }
                try await test.sync(feed, (["imdb_id,tmdb_id,title,imdb_rating"] + rows).joined(separator: "\n"))
            }
            func members() async throws -> [Movie] { try await test.list("min_rating=7") }
            for feed in ["a", "b", "links"] { try await shuffle(feed) }

            // A client knows films, and learns from changes and from ids which movies are the same.
            var known = Dictionary(uniqueKeysWithValues: try await members().map { ($0.id ?? 0, $0.json) })
            var token = try await test.token
            var lastEvent = 0
            for step in 0..<14 {
                // Within a day, only the movies that have changed are judged.
                let days = step == 13 ? 31 : seed < 8 || random.below(5) == 0 ? random.below(12) : 0
                clock.advance(to: clock.now + Double(days) * 86400)
                if step == 13 { try await test.sync("a") } else { try await shuffle(random.pick(["a", "b", "links"])) }
                for change in try await test.changes(since: token) {
                    token = try Token(parsing: change.token)
                    if let heir = change.heir, known.removeValue(forKey: change.id) != nil {
                        known[heir] = try await test.show("\(heir)")
                    }
                }
                let present = Set(try await test.list().map(\.id))
                let events = try await test.events(after: lastEvent)
                lastEvent = events.last?.id ?? lastEvent
                for movie in try await members() where known[movie.id ?? 0] == nil {
                    let former = known.first { !present.contains($0.key) && $0.value["title"] == movie.json["title"] }
                    let isTold = events.contains { $0.data["ids"].elements.contains(former?.key.json ?? .null) }
                    if let former, !isTold, isSameFilm(former.value, movie.json) {
                        known[movie.id ?? 0] = known.removeValue(forKey: former.key)
                    }
                }
                for event in events {
                    for movie in event.data["movies"].elements {
                        let id = movie["id"].integer ?? 0
                        #expect((known[id] == nil) == (event.kind == .entered), "step \(step)")
                        known[id] = event.kind == .entered ? movie : nil
                    }
                }
            }
            #expect(lastEvent > 3)
            #expect(try await known.keys.sorted() == members().compactMap(\.id).sorted())
        }
    }

    private func isSameFilm(_ left: JSON, _ right: JSON) -> Bool {
        (left["imdb_id"].nonNull ?? left["tmdb_id"]) == (right["imdb_id"].nonNull ?? right["tmdb_id"])
    }

    @Test func whatAnOldFeedBringsBesideANewOneIsTold() async throws {
        let queries = good + "[query wishes]\nfeed = a\n"
        try await TestEngine.run(queries + TestEngine.feeds("a")) { test async throws in
            try await test.sync("a", ratings(pier: 5))
            try await test.reconfigure(queries + TestEngine.feeds("a", "b"))
            try await test.sync("a", ratings(pier: 8) + "\ntt4,Harbour,2")
            #expect(try await test.told == ["query.entered Harbour"])
            // It lists Pier too, and is not why that is good. It is why Ferry and Tide are.
            try await test.sync("b", "imdb_id,title,imdb_rating,votes\ntt1,Pier,,\ntt2,Tide,9,50\ntt3,Ferry,9,50")
            #expect(try await test.told == ["query.entered Harbour", "query.entered Pier"])
        }
    }

    @Test func aNewDiaryOrNewLinksAreNoNews() async throws {
        let queries = "[query unseen]\nunwatched = yes\n[query mine]\nfeed = list\nmin-rating = 7\n"
        let old = TestEngine.feeds("site", "list", "seen\nwatched = yes")
        try await TestEngine.run(queries + old) { test async throws in
            try await test.sync("site", ratings(pier: 8))
            try await test.sync("list", "tmdb_id,title\n5,Pier")
            try await test.sync("seen", "imdb_id\ntt9")
            try await test.reconfigure(queries + old + TestEngine.feeds("links", "diary"))
            try await test.sync("links", "imdb_id,tmdb_id\ntt1,5")
            try await test.sync("diary", "imdb_id,watched date\ntt2,2020-01-02")
            #expect(try await test.list("feed=list&min_rating=7").count == 1)
            #expect(try await test.told == [])
        }
    }

    @Test func aNewFeedThatFillsATopListPushesOthersOutUntold() async throws {
        let top = "[query top]\nsort = rating\nlimit = 1\n"
        try await TestEngine.run(top + TestEngine.feeds("a")) { test async throws in
            try await test.sync("a", ratings(pier: 8))
            try await test.reconfigure(top + TestEngine.feeds("a", "b"))
            try await test.sync("b", "imdb_id,title,imdb_rating\ntt3,Ferry,9")
            #expect(try await test.told == [])
        }
    }
}
