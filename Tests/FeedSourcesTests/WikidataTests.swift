import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct WikidataTests {
    private static let rows = [
        ("Q1", "tt0000001", "5"), ("Q1", "tt0000001", "6"), ("Q2", "tt0000002", "7"),
        ("Q3", "ev0002006", "5777/velvet"),
    ]
    private static let answer =
        "wikidata_id,imdb_id,tmdb_id\r\n" + rows.map { "http://www.wikidata.org/entity/\($0),\($1),\($2)\r\n" }.joined()

    private func withLinks(_ body: (TestEngine, LoopbackServer) async throws -> Void) async throws {
        let server = LoopbackServer { _ in .ok(Self.answer) }
        try await TestEngine.run(
            TestEngine.feeds("imdb")
                + "[feed wikidata]\npreset = wikidata\nurl = \(server.url)/sparql\nheader = User-Agent: mine"
        ) { engine in
            try await engine.sync("imdb", "imdb_id,title\ntt1,Pier\ntt9,Salt")
            try await engine.sync("wikidata")
            try await body(engine, server)
        }
    }

    @Test func itAddsIdsAndNeitherMakesNorKeepsAMovie() async throws {
        try await withLinks { engine, server async throws in
            #expect(server.requests[0].target.hasPrefix("/sparql?query=PREFIX%20wdt"))
            #expect(server.requests[0].headers["accept"] == "text/csv")
            #expect(server.requests[0].headers["user-agent"] == "mine")
            #expect(try await engine.list("sort=title").map(\.ids.tmdb) == [5, nil])
            #expect(
                try await engine.problems("wikidata").contains {
                    $0.message.contains("tt0000001 has the TMDB ids 5 and 6")
                })
            try await engine.sync("imdb", "imdb_id,title\ntt2,Road\ntt9,Salt")
            #expect(try await engine.list("sort=title").map(\.ids.tmdb) == [7, nil])
            #expect(try await engine.engine.status().movies == 2)
        }
    }

    @Test(arguments: ["\r\n", ",7\r\n", ""]) func anAnswerThatTimesOutFailsTheRun(cut: String) async throws {
        try await withLinks { engine, server async throws in
            let trace =
                "SPARQL-QUERY: queryStr=SELECT ?a\njava.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get"
            server.answer { _ in
                .ok("wikidata_id,imdb_id,tmdb_id\r\nhttp://www.wikidata.org/entity/Q2,tt00\(cut)\(trace)")
            }
            #expect(try await engine.sync("wikidata").error?.message.contains("timed out") == true)
            #expect(try await engine.show("tt1")["tmdb_id"].integer == 5)
        }
    }

    @Test func anAnswerInWhichQLeverFailsIsNotImported() throws {
        let answer =
            "wikidata_id,imdb_id,tmdb_id\nQ1,tt1,5\nQ2,tt2,6\n\n !!!!>># An error has occurred while exporting, sorry\nOut of memory"
        let server = LoopbackServer { _ in .ok(answer) }
        let daemon = try TestDaemon(feed: server.url, "preset = wikidata")
        #expect(try daemon.sync().error?.code == .cutShort)
    }

    @Test func itGivesSonarrItsIDs() throws {
        let server = LoopbackServer { _ in
            .ok("wikidata_id,imdb_id,tvdb_id\r\nQ1,tt0000001,81189\r\nQ3,tt0000003,5\r\n")
        }
        let links = "[feed links]\npreset = wikidata-series\nurl = \(server.url)\ninterval = manual"
        let daemon = try TestDaemon(feed: "films.csv", "kinds = all\n\(links)")
        try daemon.folder.write("films.csv", "imdb_id,title,kind\ntt1,Harbour,tvSeries\ntt2,Quay,tvSeries")
        try daemon.sync("films")
        #expect(try daemon.curl("/v1/movies?format=sonarr").status == 503)
        try daemon.sync("links")
        #expect(server.requests[0].target.contains("P4835"))
        #expect(
            try daemon.curl("/v1/movies?format=sonarr&sort=title").body.trimmed
                == #"[{"title":"Harbour","tvdbId":81189,"imdbId":"tt0000001"},{"title":"Quay","imdbId":"tt0000002"}]"#)
        #expect(try daemon.outsideQuery("SELECT tvdb_id FROM movies WHERE title = 'Harbour'") == "81189")
    }
}
