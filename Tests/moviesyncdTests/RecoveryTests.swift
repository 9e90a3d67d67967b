import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Work that a crash, a stop or a full disk cut off.
@Suite struct RecoveryTests {
    @Test func aRunThatDiesThreeTimesInARowBacksOff() throws {
        let server = LoopbackServer { _ in .stall() }
        let daemon = try TestDaemon(feed: server.url, "interval = 1d")
        // An orderly stop is no death.
        for (index, signal) in [SIGKILL, SIGTERM, SIGKILL, SIGKILL].enumerated() {
            server.waitForRequests(index + 1)
            daemon.stop(with: signal)
            try daemon.start()
        }
        let feed = try daemon.status.feeds[0]
        try #require(feed.state == .idle)
        #expect(feed.lastRun?.error?.message.contains("3 times in a row") == true)
        #expect(try #require(feed.nextRun).timeIntervalSinceNow > 60)
        #expect(try daemon("status", "--check").status == 1)

        server.serve(films(1...2))
        #expect(try daemon.sync().counts.added == 2)
        #expect(try daemon.status.isHealthy)
    }

    @Test func aReloadOnAFullDiskFailsAndALaterOneApplies() throws {
        let feeds = "[feed a]\nurl = a\n[feed b]\nurl = b\n"
        let daemon = try TestDaemon(feeds)
        for name in ["a", "b"] { try daemon.folder.write(name, "imdb_id,title\ntt1,From \(name)") }
        try daemon.sync()
        try daemon.limitFileSize(to: "1")
        try daemon.configure(feeds + "priority = 5")
        let refusal = try daemon("reload")
        #expect(refusal.status == 1)
        #expect(refusal.errors.contains("disk is full"))
        #expect(try daemon.status.configurationError?.code == .diskFull)

        try daemon.limitFileSize(to: "unlimited")
        #expect(try daemon("reload").status == 0)
        #expect(try daemon.titles == ["From b"])
    }

    @Test(arguments: [SIGTERM, SIGKILL]) func aRemovalShowsAndGoesOnAfterAStop(signal: Int32) throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...50))
        try daemon.sync()
        let reader = try daemon.holdReadTransaction()
        try daemon.configure("[daemon]\nmax-wal = 1")
        try daemon("reload")
        let client = try daemon.spawn(["remove", "films"])
        try daemon.waitForStatus { $0.feeds.first?.state == .waiting }
        daemon.stop(with: signal)
        client.stop()
        reader.stop()

        try daemon.start()
        try daemon.log.read(through: "films: removed, with its 50 listings")
        #expect(try daemon.status.movies == 0)
    }
}
