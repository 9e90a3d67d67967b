import Encodings
import Testing

@testable import TestSupport

/// Radarr deletes what its list lacks, so a list that may be short must be an error.
@Suite struct ListFormatTests {
    private func status(_ daemon: TestDaemon, _ filter: String = "") throws -> Int {
        try daemon.curl("/v1/movies?format=stevenlu\(filter)").status
    }

    @Test func thereIsNoListUntilItsFeedsHaveImported() throws {
        let feeds = "[feed a]\nurl = a\n[feed seen]\nurl = seen\n[feed slow]\nurl = slow\nbatch-size = 1\n"
        let daemon = try TestDaemon(feeds + "max-rate = 1")
        #expect(try status(daemon) == 503)
        #expect(try daemon.curl("/v1/search?q=film&format=radarr").status == 503)
        #expect(try daemon.curl("/v1/movies").status == 200)
        #expect(try daemon("list", "--format", "radarr").errors.contains("a has never finished"))

        try daemon.folder.write("a", films(1...2))
        try daemon.sync("a")
        #expect(try status(daemon) == 503)
        #expect(try status(daemon, "&feed=a&not_feed=seen") == 503)
        #expect(try status(daemon, "&feed=seen") == 503)
        try daemon.folder.write("seen", films(1...1))
        try daemon.sync("seen")
        #expect(try status(daemon, "&feed=a&not_feed=seen") == 200)

        try daemon.folder.write("slow", films(11...900))
        try daemon("sync", "slow")
        try daemon.waitForMovie("Film 00011")
        try daemon("pause", "slow")
        daemon.stop()
        try daemon.configure(feeds.replacing("batch-size = 1", with: ""))
        try daemon.start()
        #expect(try daemon.curl("/v1/movies?format=radarr").body.contains("slow is part-way"))
        try daemon("resume", "slow")
        try daemon.log.read(through: "imported")
        #expect(try status(daemon) == 200)
    }

    @Test func eachFormatHasOnlyWhatItsReaderCanUse() throws {
        let daemon = try TestDaemon(feed: "films.csv", "kinds = all\n[query all]")
        let rows = [
            "tt1,,Series,tvSeries,9", "tt2,7,A <b> & B,movie,8", ",5,Pier,short,7", ",,Bare,movie,6",
            "tt3,,Pilot,tvEpisode,5",
        ]
        try daemon.folder.write("films.csv", (["imdb_id,tmdb_id,title,kind,votes"] + rows).joined(separator: "\n"))
        try daemon.sync()
        func list(_ format: String) throws -> String {
            let served = try daemon.curl("/v1/queries/all?format=\(format)").body
            let printed = try daemon("list", "--query", "all", "--format", format).output
            #expect((JSON(parsing: printed)?.text ?? printed).trimmed == served.trimmed)
            return served.trimmed
        }
        #expect(try list("stevenlu") == #"[{"title":"A <b> & B","imdb_id":"tt0000002","poster_url":null}]"#)
        #expect(try list("sonarr") == #"[{"title":"Series","imdbId":"tt0000001"}]"#)
        #expect(try list("ids") == "tt0000001\ntt0000002\ntmdb:5")
        #expect(
            try preview(list("rss")).rows("title", "imdb_id", "tmdb_id")
                == "Series|tt0000001|-; A <b> & B|tt0000002|-; Pier|-|5")

        let formats = try daemon.json("queries")[0]["formats"].elements
        #expect(formats.map { $0["rows"].integer } == [2, 1, 1, 3, 3])
        #expect(formats.map { $0["left_out"].integer } == [1, 2, 0, 1, 1])
    }

    @Test func radarrsHasOnlyFilmsAndIdsThatRadarrCanRead() throws {
        let daemon = try TestDaemon(feed: "films.csv", "kinds = all")
        let rows = [
            "tt1,,Series,tvSeries,9", ",2147483648,Huge,movie,8", "tt2,2147483649,Both,movie,7", ",5,Pier,short,6",
        ]
        try daemon.folder.write("films.csv", (["imdb_id,tmdb_id,title,kind,votes"] + rows).joined(separator: "\n"))
        try daemon.sync()
        let served = try #require(JSON(parsing: daemon.curl("/v1/movies?format=radarr").body))
        #expect(served.elements.map { $0["title"].string } == ["Both", "Pier"])
        #expect(served.elements.map { $0["id"].integer } == [nil, 5])
        #expect(try daemon("list", "--format", "radarr").json == served)
    }
}
