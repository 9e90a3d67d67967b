import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct MatchingTests {
    static let catalogue = """
        imdb_id;title;original_title;year;votes;director;runtime;type
        tt1;The North Pier;Nordmole;2003;90000;;;
        tt2;Salt Road: The Long Way Home;;2014;40000;;;
        tt3;Twelve Sailors Part II;;1998;300;;;
        tt4;Home;;2017;900;Ada Example;95;
        tt5;Home;;2017;1000;Ben Sample;140;
        tt6;Tide;;2010;800000;;;
        tt7;Harbour;;2020;50000;;;tvSeries
        tt8;Harbour;;2020;3000;;;movie
        tt9;Sand;;1984;300000;;;
        tt10;Sand: Part One;;2021;900000;;;
        """

    private func joined(_ list: String, method: String = "best") async throws -> String {
        try await TestEngine.run(TestEngine.feeds("all\nkinds = all", "list\nmatch = \(method)")) { engine in
            try await engine.sync("all", Self.catalogue)
            try await engine.sync("list", list)
            return try await engine.list("feed=list").map { $0.ids.imdb.map { "tt\($0.number)" } ?? "none" }.sorted()
                .joined(separator: " ")
        }
    }

    @Test(arguments: [
        ("North Pier, The;2003", "tt1"), ("The North Pier;2004", "tt1"), ("North Pier;2004", "none"),
        ("La Jetée Nord (Nordmole);2003", "tt1"),
        ("The North Pier;", "tt1"),
        ("The North Pier;2005", "none"), ("The North Pier;2001", "none"), ("The North Pier;2006", "none"),
        ("Salt Road;2014", "tt2"), ("The Long Way Home;2014", "tt2"), ("12 Sailors 2;1998", "tt3"),
        ("Twelve Sailors;1998", "none"), ("Twelve Sailors Part II;1999", "none"),
        ("Home;2017", "none"), ("Tide: The Making of a Flood;2011", "none"), ("Harbour;2020", "tt8"),
        ("Sand;", "none"), ("Sand;2021", "tt10"),
    ]) func theBestIsJoinedOnlyIfItClearlyWins(row: String, expected: String) async throws {
        #expect(try await joined("title;year\n\(row)") == expected)
    }

    @Test func peopleAndRuntimesTellNamesakesApart() async throws {
        #expect(try await joined("title;year;director\nHome;2017;Ada Example\nHome;2017;Ben Sample") == "tt4 tt5")
        #expect(try await joined("title;year;runtime\nHome;2017;96") == "tt4")
        #expect(try await joined("title;year;director\nTide;2010;Ada Example\nTide;2010;Cy Model") == "none none")
    }

    @Test func titleYearStaysStrict() async throws {
        #expect(
            try await joined("title;year\nNorth Pier;2003\nTide;2011\nNordmole;2003", method: "title-year")
                == "none none tt1")
    }

    @Test(arguments: ["best", "title-year"]) func rowsForOneFilmAreOneMovie(method: String) async throws {
        #expect(
            try await joined("title;year\n" + String(repeating: "Home;2017\nSpot;2015\n", count: 6), method: method)
                == "none none")
    }

    @Test(arguments: ["best", "title-year"]) func aTMDBListDoesNotTakeAJoinedFilmApart(method: String) async throws {
        try await TestEngine.run(
            TestEngine.feeds("imdb", "tmdb", "seen\nmatch = \(method)", "rss\nmatch = \(method)", "links")
        ) {
            engine async throws in
            try await engine.sync("imdb", "imdb_id,title,year,votes\ntt1,Pier,2003,9000")
            try await engine.sync("seen", "title,year\nPier,2003")
            try await engine.sync("tmdb", "tmdb_id,title,year,votes\n5,Pier,2003,700")
            #expect(try await engine.show("tt1")["feeds"].strings == ["imdb", "seen"])
            try await engine.sync("rss", "tmdb_id,title,year\n5,Pier,2003")
            #expect(try await engine.list().map(\.feeds) == [["imdb", "rss", "seen", "tmdb"]])
            try await engine.sync("links", "imdb_id,tmdb_id\ntt1,6")
            #expect(try await engine.show("tmdb:5")["imdb_id"] == .null)
        }
    }

    @Test func onlyANamesakeThatBecomesKnownUndoesAMatch() async throws {
        try await TestEngine.run(TestEngine.feeds("imdb", "list\nmatch = best")) { engine async throws in
            func joined(besideVotes votes: Int) async throws -> Int? {
                try await engine.sync("imdb", "imdb_id,title,year,votes\ntt1,Pier,2003,9000\ntt2,Pier,2003,\(votes)")
                return try await engine.list("feed=list").first?.ids.imdb?.number
            }
            try await engine.sync("list", "title,year\nPier,2003")
            #expect(try await joined(besideVotes: 12) == 1)
            #expect(try await joined(besideVotes: 8000) == nil)
            #expect(try await engine.engine.status().feeds.map(\.unmatched) == [0, 1])
            #expect(try await joined(besideVotes: 900_000) == 2)
            #expect(try await engine.engine.status().feeds.map(\.unmatched) == [0, 0])
        }
    }

    @Test(arguments: [
        ("Salt.Road.The.Long.Way.Home.2014.1080p", "tt2"), (#"D:\Films\Tide (2010)\CD1\td1.avi"#, "tt6"),
        ("/films/2010/Tide.avi", "tt6"),
        ("Tide (Drama 2010) Ada Example 720p", "tt6"), ("grp-tide.2010.720p.mkv", "tt6"),
        ("Tide (2010)/VIDEO_TS/VTS_01_1.VOB", "tt6"),
        ("Tide.1960.720p.mkv", "none"), ("Tide/Season 1/Tide - 1x02.mkv", "none"), ("Home (2017)", "unsure"),
        ("tt9999999", "none"), ("", "none"),
    ]) func aNameIsMatched(name: String, expected: String) async throws {
        try await TestEngine.run(TestEngine.feeds("all")) { engine in
            try await engine.sync("all", Self.catalogue)
            let match = try await engine.match(name)
            #expect((match.movie?.ids.imdb.map { "tt\($0.number)" } ?? match.confidence.rawValue) == expected)
        }
    }

    @Test func showTakesATitleThatCanMeanOnlyOneFilm() async throws {
        try await TestEngine.run(TestEngine.feeds("all")) { engine async throws in
            try await engine.sync("all", Self.catalogue)
            #expect(try await engine.show("north pier")["imdb_id"].string == "tt0000001")
            #expect(await failure { try await engine.show("home") }?.message.contains("2 movies could be home") == true)
            #expect(await failure { try await engine.show("nowhere") }?.code == .notFound)
        }
    }
}
