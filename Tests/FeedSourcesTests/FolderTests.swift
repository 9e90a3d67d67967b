import Encodings
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct FolderTests {
    private static let files = [
        "North Pier (2003)/North Pier (2003) - cd1.avi", "North Pier (2003)/North Pier (2003) - cd2.avi",
        "4K/North.Pier.2003.2160p.mkv",
        "North Pier (2003)/Featurettes/Making it.mkv", "North Pier (2003)/Other/Bloopers.mkv",
        "North Pier (2003)/poster.jpg",
        "Tide (2010)/grp-td-720p.mkv", "Tide (2010)/grp-td-sample.mkv", "Tide (2010)/Tide 2 (2014)-trailer.mp4",
        "Shorts/The Interview.mp4", "Anything {imdb-tt0000077}.mkv", "Harbour/Season 1/Harbour.S01E02.mkv",
        ".hidden/Salt (1990).mkv",
    ]

    private func withFolder(_ body: (TestEngine) async throws -> Void) async throws {
        try await TestEngine.run(TestEngine.feeds("imdb", "owned\npreset = folder")) { engine in
            for file in Self.files { try engine.folder.write("owned/\(file)", "") }
            try shell("ln -s .. owned/4K/up", in: engine.folder)
            try await engine.sync("imdb", "imdb_id,title,year\ntt1,The North Pier,2003\ntt2,Tide,2010")
            try await engine.sync("owned")
            try await body(engine)
        }
    }

    @Test func eachFilmIsListedOnce() async throws {
        try await withFolder { engine in
            let movies = try await engine.list("feed=owned&sort=title")
            #expect(movies.map(\.title) == ["Anything", "The Interview", "The North Pier", "Tide"])
            #expect(movies.map(\.ids.imdb?.number) == [77, nil, 1, 2])
            #expect(movies.last?.extra["file"].string == "Tide (2010)/grp-td-720p.mkv")
            #expect(try await engine.sync("owned").outcome == .notModified)
        }
    }

    @Test func onlyAFolderThatCanBeReadWholeRemovesFilms() async throws {
        try await withFolder { engine async throws in
            try shell("mv owned away", in: engine.folder)
            #expect(try await engine.sync("owned").error?.code == .fileUnreadable)
            try shell("mkdir owned", in: engine.folder)
            #expect(try await engine.sync("owned").error?.code == .emptyResponse)
            try shell(
                "rmdir owned; mv away owned; rm -r owned/Shorts; ln -s ../unmounted owned/Shorts", in: engine.folder)
            #expect(try await engine.sync("owned").gap?.contains("Shorts") == true)
            #expect(try await engine.list("feed=owned").count == 4)
            try shell("rm owned/Shorts", in: engine.folder)
            #expect(try await engine.sync("owned").counts.removed == 1)
        }
    }

    @Test func addSaysWhatItChose() throws {
        let daemon = try TestDaemon()
        try daemon.folder.write("films/Tide (2010).mkv", "")
        let inputs = [
            daemon.folder["films"],
            try daemon.folder.write("a.csv", "Date,Name,Year,Letterboxd URI\n2024-01-01,Tide,2010,u"),
            try daemon.folder.write("b.csv", "Position,Const,Title,Year\n1,tt0000002,Tide,2010"),
            try daemon.folder.write("c.txt", "Tide (2010)"),
        ]
        let choices = try inputs.enumerated().map { try daemon.json("add", "feed\($0)", $1)["chose"].string }
        #expect(choices == ["preset = folder", "preset = letterboxd", "preset = imdb-export", "match = best"])
        try daemon.sync()
        #expect(try daemon.status.movies == 1)
    }

    @Test func aTitleMayEndLikeAnExtra() async throws {
        try await TestEngine.run(TestEngine.feeds("owned\npreset = folder")) { engine in
            let files = [
                "The Long, Long Trailer (1954).mkv", "Free.Sample.2012.mkv", "Tide (2010) trailer.mkv",
                "Salt (1990) Trailer 2.mp4", "Ferry trailer.mkv", "sample.mkv", "Pier.2003.sample.1080.mkv",
            ]
            for file in files { try engine.folder.write("owned/\(file)", "") }
            try await engine.sync("owned")
            #expect(try await engine.list("sort=title").map(\.title) == ["Free Sample", "The Long, Long Trailer"])
        }
    }

    @Test func anEmptiedSubfolderRemovesNothingUntilItIsGone() async throws {
        try await withFolder { engine async throws in
            try shell("mv owned/Shorts/* .", in: engine.folder)
            for number in 1...4 {
                try engine.folder.write("owned/Ferry \(number) (2020).mkv", "")
                #expect(try await engine.sync("owned").gap?.contains("Shorts") == true)
                #expect(try await engine.list("feed=owned").count == 4 + number)
            }
            try shell("rmdir owned/Shorts; rm 'owned/Tide (2010)'/*; mkdir owned/New", in: engine.folder)
            #expect(try await engine.sync("owned").counts.removed == 2)
        }
    }

    @Test func aYearInItsNameDoesNotMakeAFolderOneFilms() async throws {
        try await withFolder { engine async throws in
            for file in ["Alien.1979.mkv", "Salt.2023.mkv"] { try engine.folder.write("owned/Movies 2023/\(file)", "") }
            try await engine.sync("owned")
            try shell("rm 'owned/Movies 2023'/*", in: engine.folder)
            #expect(try await engine.sync("owned").counts.removed == 0)
        }
    }
}
