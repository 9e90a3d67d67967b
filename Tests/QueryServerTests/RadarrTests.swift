import Encodings
import Testing

@testable import TestSupport

/// Radarr deletes what its list lacks, so a list that may be short must be an error.
@Suite struct RadarrTests {
    private func status(_ daemon: TestDaemon, _ filter: String = "") throws -> Int {
        try daemon.curl("/v1/movies?format=radarr\(filter)").status
    }

    @Test func thereIsNoListUntilItsFeedsHaveImported() throws {
        let feeds = "[feed a]\nurl = a\n[feed seen]\nurl = seen\n[feed slow]\nurl = slow\nbatch-size = 1\n"
        let daemon = try TestDaemon(feeds + "max-rate = 1")
        #expect(try status(daemon) == 503)
        #expect(try daemon.curl("/v1/search?q=film&format=radarr").status == 503)
        #expect(try daemon.curl("/v1/movies").status == 200)
        #expect(try daemon("list", "--format", "radarr").errors.contains("no feed has finished"))

        try daemon.folder.write("a", films(1...2))
        try daemon.sync("a")
        #expect(try status(daemon) == 200)
        #expect(try status(daemon, "&not_feed=seen") == 503)
        #expect(try status(daemon, "&feed=seen") == 503)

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

    @Test func itHasOnlyFilmsAndIdsThatRadarrCanRead() throws {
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
