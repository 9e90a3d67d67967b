import MovieModel
import Testing

@testable import TestSupport

@Suite struct SearchPagingTests {
    /// The less known a film is, the better it is rated and the newer it is.
    private static func crowd(_ count: Int) -> String {
        "title,votes,rating,year\n"
            + (1...count).map {
                "Love \($0),\((count - $0) * 7),\(Double($0 * 1000 / count) / 100),\(1900 + $0 * 99 / count)\n"
            }.joined()
    }

    @Test(arguments: ["", "sort=rating"]) func theCursorReachesEveryMatchOnce(flags: String) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", Self.crowd(700) + "Lovely,5,1,1950\n")
            let query = try TestEngine.query(flags)
            var (ids, cursor): ([Int], String?) = ([], nil)
            repeat {
                let page = try await engine.read { [cursor] in try $0.search("love", query, after: cursor, limit: 90) }
                ids += page.movies.compactMap(\.id)
                cursor = page.next
            } while cursor != nil
            #expect(ids.count == 701)
            #expect(Set(ids).count == ids.count)
        }
    }

    @Test func aFamousTitleOneSlipAwayBeatsAnObscureOneWithTheWords() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync(
                "a", "title,votes\nThe Dark Knight,900000\nNight of the Dark Owl,40\nHeat,700000\nOne Hat Each,200000")
            #expect(
                try await engine.search("the dark night").map(\.title) == ["The Dark Knight", "Night of the Dark Owl"])
            #expect(try await engine.search("hat").map(\.title) == ["One Hat Each"])
        }
    }

    @Test(arguments: ["jurasic par", "jurasic pa", "jurassc park"])
    func aTypoAndAHalfTypedWordAreForgivenTogether(text: String) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", "title,votes\nJurassic Park,900000\nJurassic World,600000\nPar Avion,9\nPa,9")
            #expect(try await engine.search(text).map(\.title) == ["Jurassic Park"])
        }
    }

    @Test(arguments: [60, 700]) func theFirstLetterOfAWordFindsALittleKnownFilm(among others: Int) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", Self.crowd(others) + "Love Story,1,1,1970\n")
            let page = try await engine.read {
                try $0.search("love s", TestEngine.query("limit=10"), after: nil, limit: 10)
            }
            #expect(page.movies.map(\.title) == ["Love Story"])
        }
    }

    @Test func aLeadingNumberIsPartOfATitleIfOneStartsSo() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", "title,votes\n12 Angry Men,900000\nAngry,4000")
            #expect(try await engine.search("12 Angry").first?.title == "12 Angry Men")
            #expect(try await engine.search("07 Angry").first?.title == "Angry")
        }
    }

    @Test func aSortOrdersAllMatchesAndNotOnlyTheBestKnown() async throws {
        let daemon = try TestDaemon(feed: "films.csv")
        try daemon.folder.write("films.csv", Self.crowd(10_100))
        try daemon.sync()
        for sort in ["rating", "year"] {
            #expect(try daemon.json("search", "love", "--sort", sort)[0]["title"].string == "Love 10100")
        }
        let all = try daemon("search", "love", "--all", "--format", "jsonl")
        #expect(all.lines.count == 10_000)
        #expect(all.errors.contains("first 10,000"))
    }
}
