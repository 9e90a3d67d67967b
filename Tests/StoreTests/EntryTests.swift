import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct EntryTests {
    private let everyEntry = "SELECT feed, position, rating, watched FROM entries ORDER BY 1, 2, 4"

    private func diary(_ items: (id: Int, day: String)...) -> String {
        let items = items.map {
            """
            <item><guid>letterboxd-watch-\($0.id)</guid><letterboxd:filmTitle>Pier</letterboxd:filmTitle>
            <letterboxd:watchedDate>\($0.day)</letterboxd:watchedDate><tmdb:movieId>5</tmdb:movieId></item>
            """
        }
        return #"<rss xmlns:letterboxd="l" xmlns:tmdb="t"><channel>\#(items.joined())</channel></rss>"#
    }

    @Test func entriesFollowTheirListingAndGoWithTheirFeed() async throws {
        try await TestEngine.run(TestEngine.feeds("site", "diary", "links")) { test in
            try await test.sync("site", "imdb_id,title,rating,votes\ntt1,Pier,6.5,900")
            try await test.sync(
                "diary", "tmdb_id,title,my rating,watched date\n5,Pier,7,2023-01-01\n5,Pier,9,2024-01-01")
            let expected = #"[["diary",null,7.0,"2023-01-01"],["diary",null,9.0,"2024-01-01"]]"#
            #expect(try await test.sql(everyEntry) == expected)

            let token = try await test.token
            try await test.sync("links", "imdb_id,tmdb_id\ntt1,5")
            #expect(
                try await test.sql("SELECT rating, my_rating, last_watched FROM movies") == #"[[6.5,9.0,"2024-01-01"]]"#
            )
            #expect(try await test.sql(everyEntry) == expected)
            #expect(
                try await test.changes(since: token).contains { $0.json["movie"]["entries"][1]["feed"] == "diary".json }
            )

            try await test.sync("links", "imdb_id,tmdb_id\ntt1,6")
            #expect(try await test.show("tt1")["entries"] == .array([]))
            #expect(try await test.show("tmdb:5")["my_rating"].number == 9)

            try await test.reconfigure(TestEngine.feeds("site", "links"))
            _ = try await test.engine.scheduler.remove("diary")
            #expect(try await test.sql("SELECT count(*) FROM entry") == "[[0]]")
        }
    }

    @Test func theLatestRatingCountsWhicheverFeedHasIt() async throws {
        try await TestEngine.run(TestEngine.feeds("diary", "rated")) { test in
            try await test.sync("diary", "imdb_id,my rating,watched date\ntt1,7,2023-01-01\ntt2,7,2023-01-01")
            try await test.sync("rated", "Const,Your Rating,Date Rated\ntt1,9,2024-01-01\ntt2,9,2015-01-01")
            #expect(try await test.sql("SELECT my_rating FROM movies ORDER BY imdb_id") == "[[9.0],[7.0]]")
            #expect(try await test.list("sort=added").map(\.myRating) == [7, 9])
        }
    }

    @Test func onOneDayTheStandingRatingBeatsThatOfAViewing() async throws {
        try await TestEngine.run(TestEngine.feeds("diary", "rated")) { test async throws in
            try await test.sync("diary", "imdb_id,my rating,watched date\ntt1,4,2023-09-03")
            try await test.sync("rated", "Const,Your Rating,Date Rated\ntt1,8,2023-09-03")
            #expect(try await test.sql("SELECT my_rating FROM movies") == "[[8.0]]")
        }
    }

    @Test func aWindowKeepsTheViewingsThatScrollOut() async throws {
        try await TestEngine.run(TestEngine.feeds("rss")) { test in
            let days = "SELECT watched FROM entries ORDER BY 1"
            try await test.sync("rss", diary((1, "2023-01-01")))
            try await test.sync("rss", diary((2, "2024-01-01")))
            #expect(try await test.sql(days) == #"[["2023-01-01"],["2024-01-01"]]"#)
            let again = try await test.sync("rss", options: SyncOptions(force: true))
            #expect(again.counts.unchanged == 1)
            #expect(again.changed == 0)
            try await test.sync("rss", diary((2, "2024-01-02")))
            #expect(try await test.sql(days) == #"[["2023-01-01"],["2024-01-02"]]"#)
        }
    }
}
