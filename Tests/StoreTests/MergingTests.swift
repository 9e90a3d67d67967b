import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct MergingTests {
    @Test func priorityDecidesEachFieldAndValuesReturn() async throws {
        try await TestEngine.run(TestEngine.feeds("low", "high\npriority = 5")) { engine in
            try await engine.sync("low", "imdb_id,title,year,rating,votes,cast\ntt1,Low,1999,6,900,A One")
            try await engine.sync("high", "imdb_id,title,rating,director\ntt1,High,8,B Two\ntt2,Other,,")
            var movie = try await engine.show("tt1")
            #expect(
                [movie["title"], movie["year"], movie["rating"], movie["votes"], movie["cast"], movie["directors"]].json
                    .text == #"["High",1999,8.0,null,["A One"],["B Two"]]"#)
            #expect(movie["sources"]["title"].string == "high" && movie["sources"]["year"].string == "low")
            #expect(try await engine.search("low").first?.title == "High")

            try await engine.reconfigure(TestEngine.feeds("low", "high\npriority = -5"))
            #expect(try await engine.show("tt1")["title"].string == "Low")
            try await engine.reconfigure(TestEngine.feeds("high"))
            #expect(try await engine.engine.scheduler.remove("low") == 1)
            movie = try await engine.show("tt1")
            #expect(
                [movie["id"], movie["title"], movie["year"], movie["feeds"]].json.text == #"[1,"High",null,["high"]]"#)
        }
    }

    @Test func aLinkMergesAndItsLossSplitsAndTheIMDbSideKeepsTheId() async throws {
        try await TestEngine.run(TestEngine.feeds("tmdb", "imdb", "links")) { engine in
            try await engine.sync("tmdb", "tmdb_id,title\n603,Matrix")
            try await engine.sync("imdb", "imdb_id,title\ntt1,The Matrix")
            let token = try await engine.token
            try await engine.sync("links", "imdb_id,tmdb_id\ntt1,603")
            #expect(try await engine.list().map(\.id) == [2])
            #expect(
                try await engine.changes(since: token).map(\.json).contains {
                    $0["id"].integer == 1 && $0["into"].integer == 2
                })
            try await engine.sync("links", "imdb_id,tmdb_id\ntt1,")
            #expect(try await engine.show("tt1")["id"].integer == 2)
            #expect(try await engine.show("tmdb:603")["id"].integer == 3)
        }
    }

    @Test func conflictingIdsStayApartAndAreReported() async throws {
        try await TestEngine.run(TestEngine.feeds("links", "tmdb")) { engine in
            try await engine.sync("tmdb", "tmdb_id,title\n5,Which")
            #expect(try await engine.sync("links", "imdb_id,tmdb_id\ntt1,5\ntt2,5").outcome == .imported)
            #expect(try await engine.list().count == 3)
            #expect(try await engine.problems("tmdb").first?.message.contains("tt0000001 and tt0000002") == true)
            #expect(await failure { try await engine.show("tmdb:5") }?.code == .ambiguousID)
            try await engine.sync("links", "imdb_id,tmdb_id\ntt1,5")
            #expect(try await engine.list().count == 1)
            #expect(try await engine.problems("tmdb").isEmpty)
        }
    }

    @Test(arguments: [["imdb", "seen"], ["seen", "imdb"]]) func titleAndYearJoinOnlyWhatIsCertain(order: [String])
        async throws
    {
        let files = [
            "imdb":
                "imdb_id,title,year,rating,runtime\ntt1,Amélie,2001,8.3,99\ntt2,Home,2017,8,90\ntt3,Home,2017,6,90\ntt4,Unseen,2001,7.5,80",
            "seen":
                "Date,Name,Year,Letterboxd URI\n2024-01-01,Amelie,2001,u1\n2024-01-02,Home,2017,u2\n2024-01-03,Unseen,1950,u3",
        ]
        try await TestEngine.run(TestEngine.feeds("imdb", "seen\npreset = letterboxd")) { engine in
            for feed in order { try await engine.sync(feed, files[feed]) }
            #expect(try await engine.list("feed=seen&feed=imdb").map(\.title) == ["Amélie"])
            #expect(
                try await engine.list("min_rating=7.5&max_runtime=99&not_feed=seen&sort=title").map(\.title) == [
                    "Home", "Unseen",
                ])
            #expect(try await engine.problems("seen").count == 1)
            try await engine.reconfigure(TestEngine.feeds("imdb", "seen\npreset = letterboxd\nmatch = off"))
            #expect(try await engine.list().count == 7)
        }
    }

    @Test func atEqualPriorityTheRatingWithMoreVotesWins() async throws {
        try await TestEngine.run(TestEngine.feeds("films", "imdb", "low\npriority = -1", "tmdb")) {
            engine async throws in
            func source(after feed: String, rating: Double, votes: Int?) async throws -> String {
                try await engine.sync(feed, "imdb_id,rating,votes\ntt1,\(rating),\(votes.map(String.init) ?? "")")
                let movie = try await engine.show("tt1")
                return "\(movie["sources"]["rating"].string ?? "") \(movie["rating"].text) \(movie["votes"].text)"
            }
            #expect(try await source(after: "films", rating: 4.4, votes: nil) == "films 4.4 null")
            #expect(try await source(after: "imdb", rating: 8.8, votes: 900) == "imdb 8.8 900")
            #expect(try await source(after: "low", rating: 6.5, votes: 5000) == "imdb 8.8 900")
            #expect(try await source(after: "tmdb", rating: 8.1, votes: 800) == "imdb 8.8 900")
            #expect(try await source(after: "tmdb", rating: 8.1, votes: 901) == "tmdb 8.1 901")
            #expect(try await source(after: "tmdb", rating: 8.1, votes: 900) == "imdb 8.8 900")
        }
    }

    @Test func aMovieHasTheLatestRatingAndViewingOfAllItsEntries() async throws {
        try await TestEngine.run(TestEngine.feeds("diary", "rated")) { engine async throws in
            let diary = "imdb_id,my rating,watched date\ntt1,,2024-03-01\ntt1,6,2021-05-05\ntt2,,\ntt1,8,2023-01-01"
            #expect(try await engine.sync("diary", diary).counts.duplicates == 2)
            try await engine.sync("rated", "imdb_id,my rating\ntt1,3\ntt2,4")
            #expect(try await engine.list("sort=added").map(\.myRating) == [4, 8])
            #expect(try await engine.show("tt1")["last_watched"].string == "2024-03-01")
            #expect(
                try await engine.sql("SELECT my_rating, last_watched FROM movies ORDER BY id")
                    == #"[[8.0,"2024-03-01"],[4.0,null]]"#)
        }
    }

    @Test func aRejectedRecordKeepsItsListingAndAWindowKeepsAll() async throws {
        try await TestEngine.run(TestEngine.feeds("list", "lines", "news\nmode = window")) { engine in
            try await engine.sync("list", "id,title\n1,One\n2,Two")
            let run = try await engine.sync("list", "id,title\n1,One\n2,Two,and,more")
            #expect(run.counts.rejected == 1 && run.counts.removed == 0)
            try await engine.sync("lines", "{\"id\":1,\"title\":\"One\"}\n{\"id\":2,\"title\":\"Two\"}\n")
            let lines = try await engine.sync("lines", "{\"id\":1,\"title\":\"One\"}\n{\"id\":2,\"title\":\"Two\"x}\n")
            #expect(lines.counts.rejected == 1 && lines.counts.removed == 0)
            for title in ["Old", "New"] { try await engine.sync("news", "title\n\(title)") }
            #expect(try await engine.list().count == 6)
        }
    }
}
