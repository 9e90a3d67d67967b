import Encodings
import Testing

@testable import TestSupport

@Suite struct Format2Tests {
    private func daemon(_ server: LoopbackServer) throws -> TestDaemon {
        let folder = try Folder()
        try folder.write("conf.d/top.links", "tt0078748 The One in Space|1979|1\n")
        return try Fixture.format2.daemon(server: server, in: folder)
    }

    @Test func itGivesTheSameMoviesEntriesLinksDetailsAndEvents() throws {
        let server = LoopbackServer()
        #expect(try Fixture.format2.expectSameAnswers(from: daemon(server)) == 21)
    }

    @Test func itsWaitingMessagesAreSent() throws {
        let server = LoopbackServer { _ in .ok("") }
        let daemon = try daemon(server)
        try daemon.waitForStatus { $0.receivers[0].waiting == 0 }
        let types = server.requests.map { JSON(parsing: $0.body)?["type"].string }
        #expect(types.prefix(2) == ["query.entered", "feed.failed"])
    }

    @Test func itsSleepingListingWakes() throws {
        let server = LoopbackServer()
        let daemon = try daemon(server)
        try daemon.folder.write("recent.csv", "imdb_id,title,my rating,date watched\ntt9000009,Nine,5,2025-03-03\n")
        try daemon.sync("recent", "--accept-removals")
        #expect(try daemon.json("show", "tt9000009")["tmdb_id"] == .integer(9))
        #expect(try daemon.json("show", "tt0054215")["entries"].elements.count == 2)
    }

    @Test func anImportThatWasCutOffIsKnownAsSuch() throws {
        let server = LoopbackServer()
        let daemon = try Fixture.format2.daemon(starts: false, server: server)
        let failed = "UPDATE feed SET state = json_set(state, '\\$.digests', json('{}')) WHERE name = 'sample'"
        try shell("sqlite3 state/movies.db \"\(failed)\"", in: daemon.folder)
        try daemon.start()
        #expect(try daemon.outsideQuery("SELECT name FROM feed WHERE state ->> 'part_way'") == "sample")
    }

    @Test func eachEntryIsKeptOnceUnderItsListing() throws {
        let daemon = try daemon(LoopbackServer())
        let strays = "SELECT count(*) FROM entry e LEFT JOIN listing l USING (feed, key) WHERE l.movie IS NOT e.movie"
        #expect(try daemon.outsideQuery(strays) == "0")
        #expect(try daemon.outsideQuery("SELECT count(*) > 0 FROM entry JOIN member USING (movie, feed, key)") == "1")
        #expect(try daemon.outsideQuery("SELECT count(*) FROM member WHERE instr(rest, CAST('[[null' AS BLOB))") == "0")
        let before = try daemon.movies.map { $0["entries"].elements.map(\.text).sorted() }
        try daemon.folder.write(
            "moviesync.conf",
            contents(of: daemon.folder["moviesync.conf"]).text.replacing(
                "[feed recent]", with: "[feed recent]\npriority = 50"))
        try #require(try daemon("reload").status == 0)
        #expect(try daemon.movies.map { $0["entries"].elements.map(\.text).sorted() } == before)
    }
}
