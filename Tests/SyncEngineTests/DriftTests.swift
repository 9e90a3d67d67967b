import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// What a feed's columns were used for stays, whatever a later answer alone would suggest.
@Suite struct DriftTests {
    private func ratings(_ values: Double...) -> String {
        "title,rating\n" + values.enumerated().map { "Film \($0),\($1)\n" }.joined()
    }

    @Test func aScaleStaysAcrossRunsAndRestarts() async throws {
        let folder = try Folder()
        try await TestEngine.run(TestEngine.feeds("tens", "stars"), in: folder) { engine in
            try await engine.sync("tens", ratings(4, 4, 4, 4, 4, 9))
            try await engine.sync("stars", ratings(4, 4, 4, 4, 4))
        }
        try await TestEngine.run(TestEngine.feeds("tens", "stars"), in: folder) { engine async throws in
            try await engine.sync("tens", ratings(4, 4, 4, 4, 4))
            try await engine.sync("stars", ratings(4, 4), options: SyncOptions(force: true))
            #expect(try await Set(engine.list("feed=tens").map(\.scores.rating)) == [4])
            #expect(try await Set(engine.list("feed=stars").map(\.scores.rating)) == [8])
            #expect(try await engine.problems("stars").first?.message.contains("rating-scale = 5") == true)
        }
    }

    @Test func aColumnKeepsItsFieldAndAnUnusedOneStaysUnused() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", "w,y,z,rating\nPier,2003,17,7\nTide,2014,2020,8")
            let run = try await engine.sync(
                "a", "w,y,z,rating,imdb_rating,v\nPier,2003,2021,7,1,Some Text\nTide,2014,2020,8,1,More")
            #expect(run.counts.unchanged == 2)
            #expect(run.changed == 0)
        }
    }

    @Test(arguments: [
        ("title\n1. Pier\n2. Tide", "title\n1. Pier\n2. Tide\nSalt\nRoad"),
        ("12 Sailors\nPier", "12 Sailors\n13 Nights\nPier"),
        ("Pier 2003\nTide 2014", "Pier 2003\nTide 2014\nSalt\nRoad"),
        ("Pier, 2003\nTide, 2014", "Pier, 2003\nTide, 2014\nSalt,1998"),
        ("Pier\nTide", "Not Found\nPier\nTide"),
        ("Salt\nPier (2003)\nTide", "Salt\nPier (2003)\nTide\n" + (1...20).map { "Film \($0) (2000)\n" }.joined()),
        ("Pier,2003,8.3\nTide,2014,7.1", "Pier,2003,8.3\nTide,2014,7.1\nSalt,soon,high"),
        (#"[{"name":"Pier"}]"#, #"[{"name":"Pier","review":{"title":"A gem","year":2020}},{"name":"Tide"}]"#),
    ]) func aListThatGrowsKeepsItsFilmsAsTheyWere(first: String, second: String) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            let films = try await engine.sync("a", first).counts.added
            let run = try await engine.sync("a", second)
            #expect(run.outcome == .imported)
            #expect(run.counts.unchanged == films)
            #expect(run.counts.added > 0)
        }
    }

    @Test func aKnownNameIsTakenUpOnceItsValuesFit() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", "title,type,poster\nPier,Concert,pending\nTide,Opera,pending")
            try await engine.sync("a", "title,type,poster\nPier,Film,https://example.org/p.jpg\nShow,TV Series,")
            #expect(try await engine.list().map(\.posterURL) == ["https://example.org/p.jpg"])
        }
    }

    @Test func noOtherColumnIsGuessedForOneThatHasGone() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", "title,year\nPier,2003\nTide,2014")
            let run = try await engine.sync("a", "x,year\nSeen with friends,2003\nToo long,2014")
            #expect(run.error?.code == .unmapped)
            try await engine.reconfigure(TestEngine.feeds("a\nkinds = all"))
            #expect(try await engine.sync("a").outcome == .imported)
        }
    }

    @Test func laterPagesKeepToTheFirst() async throws {
        let server = LoopbackServer { request in
            let rating = request.page == 1 ? 9 : 4
            let films = (1...5).map { ["title": "Film \(request.page) \($0)", "rating": rating] as JSON }
            return .ok((["page": request.page, "total_pages": 2, "results": films] as JSON).text)
        }
        try await TestEngine.run("[feed a]\nurl = \(server.url)/list") { engine async throws in
            try await engine.sync("a")
            #expect(try await Set(engine.list().map(\.scores.rating)) == [9, 4])
        }
        extendLifetime(server)
    }

    @Test(arguments: [
        ("Pier\nTide\nSalt", "Back soon"), ("Pier\nTide\nSalt", "Wartungsarbeiten\nBitte warten"),
        ("Pier (2003)\nTide (2014)", "Back soon"), (films(1...3), "Back soon\nThank you"),
        ("title\nPier\nTide", "Back soon\nThank you"),
    ]) func aMessageDoesNotPassForAShortList(list: String, message: String) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", list)
            let token = try await engine.token
            #expect(try await engine.sync("a", message).outcome == .held)
            #expect(try await engine.token == token)
            #expect(try await engine.sync("a", list).outcome == .imported)
        }
    }

    @Test func aPlainListMayShrinkAndWithApprovalBeReplaced() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", "Pier\nTide\nSalt")
            #expect(try await engine.sync("a", "Tide").counts.removed == 2)
            #expect(try await engine.sync("a", "Harbour").error?.message.contains("none of the feed's 1 film") == true)
            try await engine.sync("a", options: SyncOptions(acceptRemovals: true))
            #expect(try await engine.list().map(\.title) == ["Harbour"])
        }
    }
}
