import Encodings
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct LinkTests {
    private func daemon() throws -> TestDaemon {
        let daemon = try TestDaemon(TestEngine.feeds("imdb", "seen\nmatch = best"))
        try daemon.folder.write(
            "imdb", "imdb_id,title,year,votes\ntt1,Home,2017,900\ntt2,Home,2017,1000\ntt3,Pier,2003,50")
        try daemon.folder.write("seen", "title,year\nHome,2017\nHome,2017\nPier,2003\nNowhere,1999")
        try daemon.sync()
        return daemon
    }

    private func seen(in daemon: TestDaemon) throws -> [String] {
        try daemon.json("list", "--feed", "seen", "--sort", "title").elements.map { $0["imdb_id"].string ?? "none" }
    }

    @Test func unmatchedGivesReasonsAndCandidates() throws {
        let daemon = try daemon()
        let rows = try daemon.json("unmatched").elements
        #expect(rows.map { $0["key"].string } == ["Home|2017|1", "Home|2017|2", "Nowhere|1999|1"])
        #expect(rows.map { $0["candidates"].elements.count } == [2, 2, 0])
        #expect(rows[0]["reason"].string?.contains("2 movies fit") == true)
        #expect(try daemon("status").output.contains("seen has 3 listings without a match: syncctl unmatched seen"))
    }

    @Test func aLinkDecidesAndOutlastsTheStore() throws {
        let daemon = try daemon()
        #expect(try daemon("link", "seen", "Home|2017|1", "tt1").status == 0)
        #expect(try daemon("link", "seen", "Pier|2003|1", "none").status == 0)
        #expect(try seen(in: daemon) == ["tt0000001", "none", "none"])
        #expect(try daemon.json("unmatched", "seen").elements.count == 1)

        daemon.stop()
        try FileSystem.remove(daemon.folder["state"])
        try daemon.start()
        for feed in ["seen", "imdb"] { try daemon.sync(feed) }
        #expect(try seen(in: daemon) == ["tt0000001", "none", "none"])

        for key in ["Home|2017|1", "Pier|2003|1"] { #expect(try daemon("unlink", "seen", key).status == 0) }
        #expect(try seen(in: daemon) == ["none", "none", "tt0000003"])
    }

    @Test func aLinkThatCannotHoldLeavesNothingBehind() throws {
        let daemon = try daemon()
        #expect(try daemon("link", "seen", "Home|2018|1", "tt1").status == 4)
        #expect(try daemon("link", "seen", "Home|2017|1", "tt9").status == 4)
        #expect(try daemon("link", "imdb", "tt0000002", "tt1").errors.contains("own ids make it tt0000002"))
        #expect(try daemon("unlink", "imdb", "tt0000002").status == 4)
        try daemon.folder.write("conf.d/seen.links", "# mine\r\nHome|2017|1 tt1\r\n")
        #expect(try daemon("reload").errors.contains("seen.links:2"))
    }

    @Test func matchReadsAnyNumberOfLines() throws {
        let daemon = try daemon()
        try daemon.folder.write(
            "names", String(repeating: "Pier.2003.\(String(repeating: "x264.", count: 150))mkv\nHome\n", count: 300))
        let lines = try shell(
            "\(Child.programs)/syncctl --socket \(daemon.socket) match --json <names", in: daemon.folder
        ).output.split(separator: "\n")
        #expect(lines.count == 600)
        #expect(lines.suffix(2).map { JSON(parsing: String($0))?["confidence"].string } == ["certain", "unsure"])
    }
}
