import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// What the client says while the daemon is busy.
@Suite struct StatusTests {
    @Test func mergingAgainIsNotIdle() throws {
        let feeds = "[feed a]\nurl = films.json\n[feed b]\nurl = films.json\n"
        let daemon = try TestDaemon(feeds)
        try daemon.folder.write("films.json", films(1...3))
        try daemon.sync()
        let reader = try daemon.holdReadTransaction()
        try daemon.configure(feeds + "priority = 5\n[daemon]\nmax-wal = 1")
        let reload = try daemon.spawn(["reload"])
        try daemon.log.read(through: "waiting: ")
        #expect(try daemon.status.feeds.map(\.state) == [.idle, .waiting])
        reader.stop()
        #expect(try reload.finish().status == 0)
        #expect(try daemon.status.feeds.map(\.state) == [.idle, .idle])
    }

    @Test func theDaemonsOwnReaderIsNotCalledAnotherProgram() throws {
        let daemon = try TestDaemon(feed: "films.json", "batch-size = 1\nmax-rate = 20\n[daemon]\nmax-wal = 1")
        try daemon.folder.write("films.json", films(1...5000))
        let endless =
            "WITH RECURSIVE n(i) AS (SELECT count(*) FROM movies UNION ALL SELECT i FROM n) SELECT max(i) FROM n"
        try daemon("sync")
        let query = try daemon.spawn(["sql", endless, "--timeout", "60"])
        try daemon.log.read(through: "waiting: ")
        #expect(try daemon.log.read(through: "\n").contains("a caller's SQL"))
        query.stop()
    }

    @Test func syncAfterAddReportsWhatWasAdded() throws {
        let daemon = try TestDaemon()
        try daemon("add", "mine", daemon.folder.write("mine.json", films(1...3)), "--set", "interval=1d")
        try daemon.log.read(through: "run 1 imported")
        #expect(try daemon.sync().counts.added == 3)
        #expect(try daemon.sync().outcome == .notModified)
    }

    @Test func aRenamedFeedsOldDataNeedsAttention() throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...3))
        try daemon.sync()
        try daemon.configure("[feed movies]\nurl = films.json")
        try daemon("reload")
        let check = try daemon("status", "--check")
        #expect(check.status == 1 && check.output.contains("syncctl remove films"))
        #expect(try daemon.curl("/metrics").body.contains(#"moviesync_unconfigured_feed_listings{feed="films"} 3"#))
        try daemon("remove", "films")
        #expect(try daemon.status.isHealthy)
    }
}
