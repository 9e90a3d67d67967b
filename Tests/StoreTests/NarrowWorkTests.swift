import Catalogue
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Work follows what changed. Triggers count the rows that are written, which no timing could.
@Suite struct NarrowWorkTests {
    static let feeds = TestEngine.feeds("imdb", "tmdb", "links", "list\nmatch = title-year", "one\npriority = -1")

    private func table(_ header: String, _ row: (Int) -> String) -> String {
        ([header] + (1...30).map(row)).joined(separator: "\n")
    }

    private func imdb(votes: Int) -> String {
        table("imdb_id,title,year,votes,cast") { "tt\($0),Film \($0),2000,\($0 == 7 ? votes : 40),A Long Name" }
    }

    /// `written` gives the number of rows that were written since its last call, and then the movies that they are of.
    private func withMergedFeeds(_ body: (TestEngine, _ written: () throws -> [String]) async throws -> Void)
        async throws
    {
        try await TestEngine.run(Self.feeds) { engine in
            try await engine.sync("imdb", imdb(votes: 40))
            try await engine.sync("tmdb", table("tmdb_id,title,votes,popularity") { "\($0),Film \($0),3,0.5" })
            try await engine.sync("links", table("imdb_id,tmdb_id") { "tt\($0),\($0)" })
            try await engine.sync("list", table("title,year") { "Film \($0),2000" })
            try await engine.sync("one", "imdb_id,title,year\ntt9,Other,2000")
            try #require(await engine.list().count == 30)
            let tables =
                ["detail", "score", "credit_list", "member", "listing"].map { ($0, "movie") } + [("movie", "id")]
            let triggers = tables.flatMap { table, movie in
                [("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")].map { verb, row in
                    "CREATE TRIGGER \(table)_\(verb) AFTER \(verb) ON \(table) BEGIN INSERT INTO written VALUES (\(row).\(movie)); END;"
                }
            }
            func sql(_ text: String) throws -> String {
                try execute("sqlite3", engine.folder["state/movies.db"], text).output.trimmed
            }
            _ = try sql("CREATE TABLE written (name); " + triggers.joined())
            try await body(engine) {
                try sql(
                    """
                    SELECT count(*) FROM written; SELECT DISTINCT imdb_id FROM written JOIN movie ON id = name;
                    DELETE FROM written
                    """
                ).split(separator: "\n").map(String.init)
            }
        }
    }

    @Test func aNewScoreIsOneWrite() async throws {
        try await withMergedFeeds { engine, written async throws in
            #expect(try await engine.sync("imdb", imdb(votes: 41)).counts.updated == 1)
            #expect(try written() == ["1", "tt0000007"])
            #expect(try await engine.show("tt7")["votes"].integer == 41)

            let token = try await engine.token
            try await engine.sync(
                "tmdb", table("tmdb_id,title,votes,popularity") { "\($0),Film \($0),\($0 == 7 ? 4 : 3),0.5" })
            #expect(try written() == ["1", "tt0000007"])
            #expect(try await engine.token == token)
            try await engine.sync("imdb", imdb(votes: 41).replacing(",41,", with: ",,"))
            #expect(try await engine.show("tt7")["votes"].integer == 4)
        }
    }

    @Test func anEditOrAPriorityTouchesOnlyItsOwnMovie() async throws {
        try await withMergedFeeds { engine, written async throws in
            try await engine.sync("one", "imdb_id,title,year,runtime\ntt9,Other,2000,90")
            #expect(try written().dropFirst() == ["tt0000009"])
            try await engine.reconfigure(Self.feeds.replacing("-1", with: "1"))
            #expect(try written().dropFirst() == ["tt0000009"])
            #expect(try await engine.show("tt9")["title"].string == "Other")
        }
    }

    @Test func aMergedListingKeepsNoCopyOfItsMoviesValues() async throws {
        try await withMergedFeeds { engine, _ async throws in
            #expect(
                try await engine.sql("SELECT count(*), sum(length(rest) > 1) FROM member") == "[[121,1]]")
        }
    }

    @Test func manyListingsOfOneFilmAndManyNamesakesEndRight() async throws {
        try await TestEngine.run(TestEngine.feeds("many\nkey = id", "twins", "list\nmatch = title-year")) { engine in
            try await engine.sync(
                "many", "id,imdb_id,title,year\n" + (1...1000).map { "\($0),tt1,Pier,2003\n" }.joined())
            try await engine.sync("twins", "imdb_id,title,year\n" + (2...1001).map { "tt\($0),Home,2017\n" }.joined())
            try await engine.sync("list", "title,year\n" + String(repeating: "Pier,2003\nHome,2017\n", count: 500))
            #expect(try await engine.show("tt1")["listings"].elements.count == 1500)
            #expect(try await engine.engine.status().movies == 1002)
            #expect(try await engine.problems("list").count == 500)
        }
    }

    @Test func removingAFeedGivesItsSpaceBack() async throws {
        try await TestEngine.run(TestEngine.feeds("small", "large")) { engine in
            try await engine.sync("small", films(1...3))
            let before = FileSystem.size(engine.folder["state/movies.db"])
            let plot = String(repeating: "word ", count: 1000)
            try await engine.sync("large", "imdb_id,plot\n" + (1...300).map { "tt\($0),\(plot)\n" }.joined())
            try await engine.reconfigure(TestEngine.feeds("small"))
            #expect(try await engine.engine.scheduler.remove("large") == 300)
            #expect(FileSystem.size(engine.folder["state/movies.db"]) < before + 50_000)
            #expect(try await engine.search("film").count == 3)
        }
    }

    @Test(arguments: [
        "listings WHERE movie_id = 5", "listings WHERE feed = 'a' AND key = 'tt1'", "episodes WHERE series_id = 5",
        "episodes WHERE movie_id = 5", "people WHERE imdb_id = 'nm0000005'", "people WHERE id = 5",
        "movies WHERE tmdb_id = 5",
        "movies m JOIN listings l ON l.movie_id = m.id WHERE m.id = 5",
        "movies m WHERE m.id = 5 AND EXISTS (SELECT 1 FROM listings WHERE movie_id = m.id)",
    ]) func aViewIsNotScannedFor(rows: String) async throws {
        try await TestEngine.run("") { engine in
            let plan = try execute(
                "sqlite3", "-readonly", engine.folder["state/movies.db"], "EXPLAIN QUERY PLAN SELECT * FROM \(rows)"
            ).output.replacing("SCAN json_each", with: "the values of one row")
            #expect(plan.contains("SEARCH"))
            for step in ["SCAN", "MATERIALIZE", "(feed=?)"] { #expect(!plan.contains(step), "\(plan)") }
        }
    }

    @Test func scoresThatWaitAcrossBatchesAllArrive() async throws {
        func export(day: Int) -> String { table("tmdb_id,popularity") { "\($0),\($0 % 5 == 0 ? $0 : $0 + day)" } }
        try await TestEngine.run(TestEngine.feeds("links", "tmdb\nbatch-size = 4")) { engine in
            // The movies' ids run against the export's keys.
            try await engine.sync("links", table("imdb_id,tmdb_id") { "tt\($0),\(31 - $0)" })
            try await engine.sync("tmdb", export(day: 0))
            let run = try await engine.sync("tmdb", export(day: 1))
            #expect([run.counts.updated, run.counts.unchanged] == [24, 6])
            let rows = try await engine.sql(
                "SELECT count(*) FROM movies WHERE popularity = tmdb_id + (tmdb_id % 5 > 0)")
            #expect(rows == "[[30]]")
        }
    }
}
