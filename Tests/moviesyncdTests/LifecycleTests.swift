import Encodings
import Glibc
import LinuxSystem
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct LifecycleTests {
    @Test func aFeedIsFetchedImportedAndAnswered() throws {
        let server = LoopbackServer()
        server.serve(films(1...30))
        let daemon = try TestDaemon(feed: "\(server.url)/films.json", "interval = 1d")
        try daemon.log.read(through: "films: run 1 imported")
        try daemon.notifications.read(through: "STATUS=30 movies from 1 feed")
        #expect(try daemon("status", "--check").output.contains("healthy: 30 movies"))
        #expect(try daemon.json("list").elements.count == 20)
        #expect(
            try JSON(parsing: daemon.curl("/v1/movies/tt0000007").body) == daemon.json("show", "feed:films:tt0000007"))

        #expect(try daemon.sync().outcome == .notModified && server.requests.last?.headers["if-none-match"] != nil)
        #expect(
            try daemon.sync("--force").counts.unchanged == 30 && server.requests.last?.headers["if-none-match"] == nil)
        server.answer { _ in .ok(films(1...30)) }
        #expect(try daemon.sync().outcome == .notModified)
        #expect(try daemon.json("runs", "films").elements.map { $0["id"].integer } == [4, 3, 2, 1])
        #expect(FileSystem.size("\(daemon.store)-wal") == 0 && !FileSystem.exists(daemon.folder["state/spool/films/1"]))

        #expect(daemon.stop(with: SIGINT) == 0 && !FileSystem.exists(daemon.socket))
        try daemon.notifications.read(through: "STOPPING=1")
        let down = try daemon("status")
        #expect(down.status == 3 && down.errors.contains("Start it with"))
    }

    @Test func itIsReadyBeforeItsFirstImportAndTakesSystemdsSocket() throws {
        let server = LoopbackServer { _ in .stall() }
        let daemon = try TestDaemon("[feed films]\nurl = \(server.url)\ninterval = 1d", starts: false)
        let listener = try ListeningSocket(path: daemon.socket)
        for _ in 0..<2 {
            let early = try daemon.spawn(["status", "--json"])
            try daemon.start(
                through: ["sh", "-c", "LISTEN_PID=$$ LISTEN_FDS=1 WATCHDOG_USEC=200000 exec \"$@\"", "sh"],
                passing: listener.file.descriptor)
            #expect(try Status(decoding: try early.finish().json).feeds.map(\.state) == [.fetching])
            for _ in 0..<2 { try daemon.notifications.read(through: "WATCHDOG=1") }
            #expect(daemon.stop() == 0 && FileSystem.exists(daemon.socket))
            #expect(try !daemon.log.readToEnd().text.contains("without waiting"))
        }
        extendLifetime(server)
    }

    @Test func aManagerThatDoesNotListenHoldsUpNeitherQueriesNorAStop() throws {
        let daemon = try TestDaemon(starts: false)
        try daemon.start(environment: ["WATCHDOG_USEC": "400"])
        for _ in 0..<5 { #expect(try daemon("status").status == 0) }
        #expect(daemon.process?.stop() == 0)
    }

    @Test func badConfigurationStopsAStartAndNotARunningDaemon() throws {
        let daemon = try TestDaemon(feed: "films.json")
        let second = try Child(daemon.command).finish()
        #expect(second.status == 1 && second.errors.contains("another moviesyncd"))
        #expect(try Child(daemon.command + ["--check"]).finish().status == 0)

        try daemon.configure("[feed films]\nulr = x")
        let check = try Child(daemon.command + ["--check"]).finish()
        #expect(check.status == 78 && check.errors.contains("moviesync.conf:5: ulr: unknown key. Did you mean url?"))
        daemon.process?.signal(SIGHUP)
        try daemon.log.read(through: "not reloaded")
        #expect(
            try daemon.status.feeds.count == 1 && daemon("status", "--check").status == 1
                && daemon("reload").status == 1)
        try daemon.configure("")
        #expect(try daemon("reload").status == 0 && daemon("status", "--check").output.contains("syncctl add"))
    }

    @Test func batchesAreSeenWholeAndAPauseOutlastsARestart() throws {
        let daemon = try TestDaemon(feed: "films.json", "batch-size = 100\nmax-rate = 100")
        try daemon.folder.write("films.json", films(1...20_000))
        try daemon("sync")
        try daemon.waitForMovie("Film 00100")
        try daemon("pause")
        let status = try daemon.status
        #expect(
            status.movies.isMultiple(of: 100) && status.feeds[0].state == .paused
                && status.feeds[0].progress?.fraction ?? 0 > 0)
        #expect(
            try daemon.outsideQuery("SELECT count(*) FROM movies") == "\(status.movies)" && daemon("sync").status == 1)
        #expect(daemon.stop() == 0)

        try daemon.configure("[feed films]\nurl = films.json")
        try daemon.start()
        #expect(try daemon.status.feeds[0].state == .paused && daemon.status.movies == status.movies)
        try daemon("resume", "films")
        try daemon.log.read(through: "run 2 imported")
        #expect(
            try daemon.json("runs").elements.map { $0["outcome"].string } == ["imported", "interrupted"]
                && daemon.status.movies == 20_000)
    }

    @Test func aReloadThatCannotBeStoredChangesNothing() throws {
        let daemon = try TestDaemon(feed: "films.json")
        let refusal = "CREATE TRIGGER full BEFORE INSERT ON receiver BEGIN SELECT RAISE(ABORT, 'no room'); END"
        try #require(try execute("sqlite3", "-cmd", ".timeout 10000", daemon.store, refusal).status == 0)
        try daemon.configure("[feed other]\nurl = other.json\n[notify phone]\nurl = http://127.0.0.1:9/\nfeeds = yes")
        #expect(try daemon("reload").status == 1)
        #expect(try daemon.status.feeds.map(\.name) == ["films"])
        #expect(try daemon.outsideQuery("SELECT name FROM feed") == "films")
    }
}
