import Encodings
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import SyncEngine
@testable import TestSupport

extension TestEngine {
    @discardableResult
    func write(_ deed: Deed, _ film: String, by profile: String = "me") async throws -> Receipt {
        let receipt = try await engine.scribe.write(deed, about: film, by: profile, reading: engine.mainContext)
        while case let seen = engine.scribe.didSave.generation, engine.backlogWarning != nil {
            try await engine.scribe.didSave.wait(after: seen)
        }
        return receipt
    }
}

@Suite struct WrittenFilmTests {
    private let rated = "SELECT imdb_id, title, my_rating FROM movies ORDER BY 1, 2"

    @Test func itFollowsItsFilmThroughAMergeAndASplit() async throws {
        try await TestEngine.run(TestEngine.feeds("imdb", "tmdb", "links\nadds-movies = no")) { test in
            try await test.sync("imdb", "imdb_id,title,year\ntt1,Pier,2003")
            try await test.sync("tmdb", "tmdb_id,title,year\n5,Pier,2003")
            try await test.write(.rate(7), "tmdb:5")
            await test.engine.scheduler.catchUp()
            #expect(try await test.sql(rated) == #"[[null,"Pier",7.0],["tt0000001","Pier",null]]"#)
            try await test.sync("links", "imdb_id,tmdb_id\ntt1,5")
            #expect(try await test.sql(rated) == #"[["tt0000001","Pier",7.0]]"#)
            try await test.write(.log(day: "2020-01-01", rating: nil), "tt1")
            try await test.sync("links", "imdb_id,tmdb_id\ntt1,6")
            #expect(try await test.sql(rated) == #"[[null,"Pier",7.0],["tt0000001","Pier",null]]"#)
            #expect(try await test.show("tt1")["last_watched"].string == "2020-01-01")

            try await test.sync("links", "imdb_id,tmdb_id\ntt1,5")
            try await test.write(.rate(nil), "tt1")
            #expect(try await test.sql(rated) == #"[["tt0000001","Pier",null]]"#)
        }
    }

    @Test func itStaysWithAFilmThatHasNoIDAlsoAmongNamesakes() async throws {
        try await TestEngine.run(TestEngine.feeds("list\nmatch = best", "imdb")) { test in
            try await test.sync("list", "title,year,runtime\nHome,2017,90\nHome,2017,120\nThe Peer,2003,")
            try await test.write(.rate(7), "feed:list:Home|2017|2")
            try await test.write(.rate(8), "The Peer")
            #expect(try await test.sql("SELECT count(*) FROM movies") == "[[3]]")
            try await test.sync("imdb", "imdb_id,title,year\ntt1,Peer,2003")
            let all = "SELECT imdb_id, runtime_minutes, my_rating FROM movies ORDER BY 2"
            #expect(try await test.sql(all) == #"[["tt0000001",null,8.0],[null,90,null],[null,120,7.0]]"#)
        }
    }

    @Test func itKeepsItsFilmWhenEveryFeedDropsItAndOnlyForThatLong() async throws {
        try await TestEngine.run(TestEngine.feeds("site")) { test in
            try await test.sync("site", "imdb_id,title,year\ntt1,Pier,2003\n,Tide,2004\ntt3,Salt,2005")
            try await test.write(.rate(7), "tt1")
            try await test.write(.rate(6), "Tide")
            try await test.sync("site", "imdb_id,title,year\ntt3,Salt,2005")
            #expect(
                try await test.sql(rated) == #"[[null,"Tide",6.0],["tt0000001","Pier",7.0],["tt0000003","Salt",null]]"#)
            try await test.write(.rate(nil), "tt1")
            try await test.sync("site", "imdb_id,title,year\ntt3,Salt,2005\ntt2,Tide,2004")
            #expect(try await test.sql(rated) == #"[["tt0000002","Tide",6.0],["tt0000003","Salt",null]]"#)
        }
    }

    @Test func theFileAndTheStoreMendEachOther() async throws {
        let folder = try Folder()
        let file = folder["state/written.jsonl"]
        func reopen(after damage: String, rating film: String? = nil) async throws -> String {
            try shell("mkdir -p state; flock state/lock true; cd state; \(damage)", in: folder)
            return try await TestEngine.run(TestEngine.feeds("site"), in: folder) { test in
                if let film {
                    try await test.sync("site", "imdb_id,title\ntt1,Pier\ntt2,Tide")
                    try await test.write(.rate(7), film)
                }
                return try await test.sql("SELECT title FROM movies WHERE my_rating = 7 ORDER BY 1")
            }
        }
        #expect(try await reopen(after: "", rating: "tt1") == #"[["Pier"]]"#)
        let both = #"[["Pier"],["Tide"]]"#
        #expect(try await reopen(after: #"printf '{"act":"ra' >>written.jsonl"#, rating: "tt2") == both)
        #expect(try await reopen(after: "rm movies.db*") == both)
        #expect(try await reopen(after: "rm written.jsonl") == both)
        #expect(try contents(of: file).text.split(separator: "\n").count == 2)
        #expect(try await reopen(after: "rm movies.db*") == both)
    }

    @Test(arguments: 1...6) func nothingDoneToOneProfileChangesAnothersAnswers(seed: Int) async throws {
        let names = ["me", "anna", "ben"]
        let feeds = names.map { name in
            TestEngine.feeds("\(name)-diary\nprofile = \(name)", "\(name)-later\nwanted = yes\nprofile = \(name)")
        }
        try await TestEngine.run("max-removal = 100%\n" + TestEngine.feeds("site") + feeds.joined()) { test in
            var random = Seeded(seed)
            var logged: [(profile: String, id: Int)] = []
            try await test.sync("site", films(1...6))

            /// The filters have to agree with the fields, too.
            func answers(for profile: String) async throws -> [String] {
                func ids(_ flags: String) async throws -> [Int?] {
                    try await test.list("\(flags)&profile=\(profile)").map(\.id)
                }
                let all = try await test.list("sort=title&profile=\(profile)")
                #expect(try await ids("wanted=yes&sort=title") == all.filter { $0[.wanted].boolean == true }.map(\.id))
                #expect(try await ids("unwatched=no&sort=title") == all.filter { $0[.seen].boolean == true }.map(\.id))
                #expect(try await ids("min_my_rating=5&sort=title") == all.filter { ($0.myRating ?? 0) >= 5 }.map(\.id))
                let orders = try await [ids("sort=my-rating"), ids("sort=watched"), ids("watched=2020&sort=title")]
                return orders.map { "\($0)" }
                    + all.map { movie in
                        [Field.myRating, .lastWatched, .seen, .wanted, .entries, .rating].map { movie[$0].text }
                            .joined()
                    }
            }

            for _ in 0..<25 {
                var actor = random.pick(names)
                let film = "tt\(1 + random.below(6))"
                let rating = random.pick([nil, 2, 5, 9.5])
                let day = "\(2019 + random.below(3))-01-0\(1 + random.below(2))"
                var before: [String: [String]] = [:]
                for name in names { before[name] = try await answers(for: name) }
                switch random.below(7) {
                case 0:
                    logged.append(
                        (actor, try #require(await test.write(.log(day: day, rating: rating), film, by: actor).id)))
                case 1: try await test.write(.log(day: nil, rating: rating), film, by: actor)
                case 2: try await test.write(.rate(rating), film, by: actor)
                case 3: try await test.write(.want(random.below(3) > 0), film, by: actor)
                case 4:
                    try await test.sync("\(actor)-diary", "imdb_id,rating,date watched\n\(film),\(rating ?? 7),\(day)")
                case 5: try await test.sync("\(actor)-later", "imdb_id\n\(film)")
                default:
                    guard let (owner, id) = logged.popLast() else { continue }
                    actor = owner
                    _ = try await test.engine.scribe.unlog(id, by: owner, reading: test.engine.mainContext)
                }
                for name in names where name != actor { #expect(try await answers(for: name) == before[name]) }
            }
        }
    }
}
