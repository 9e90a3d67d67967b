import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import QueryServer
@testable import TestSupport

@Suite struct PrivacyTests {
    private func mode(of path: String) -> mode_t? { FileSystem.status(path).map { $0.st_mode & 0o777 } }

    @Test func whatSyncctlWritesIsClosedToOthers() throws {
        let server = LoopbackServer { _ in .ok("code,title\nk1,Pier\nk2,Tide") }
        let daemon = try TestDaemon()
        try daemon("add", "seen", "\(server.url)/a-key/list", "--set", "key=code")
        try daemon.sync()
        try daemon("link", "seen", "k1", "none")
        try daemon("save", "mine", "--feed", "seen")
        try daemon("backup", daemon.folder["copy.db"])
        for file in ["conf.d/seen.conf", "conf.d/seen.links", "conf.d/mine.query.conf", "copy.db"] {
            #expect(mode(of: daemon.folder[file]) == 0o600, "\(file)")
        }
    }

    @Test func aKeyInAPathIsKeptNowhere() throws {
        let server = LoopbackServer { request in
            request.target.hasPrefix("/list")
                ? .ok("title,year\nPier,soon\nTide,2010")
                : .ok("Error: cannot GET \(request.target)")
        }
        let daemon = try TestDaemon(
            "[feed good]\nurl = \(server.url)/list/sesame42x\n[feed bad]\nurl = \(server.url)/sesame42x/list.csv")
        try daemon.sync()
        #expect(try daemon.status.feeds.filter { !$0.isHealthy }.map { $0.name } == ["bad"])
        try daemon("backup", daemon.folder["copy.db"])
        daemon.stop()
        #expect(try !contents(of: daemon.folder["copy.db"]).text.contains("sesame"))
        #expect(try !daemon.log.readToEnd().text.contains("sesame"))
    }

    private static let needsRoot: ConditionTrait = .enabled(if: geteuid() == 0, "only root can act as another user")
    private let stranger = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    private let member = ["setpriv", "--reuid=65534", "--regid=65534", "--groups=\(getegid())"]

    @Test(needsRoot) func aStrangerGetsOnlyADiscreetStatus() throws {
        let daemon = try TestDaemon(feed: "hidden-name.json")
        try daemon.sync()
        for route in Router.routes {
            let path = route.path.replacing("{name}", with: "films").replacing("{id}", with: "1")
            let answer = try daemon.curl(path, ["-X", route.method, "--max-time", "5"], through: stranger)
            #expect(answer.status == (["/v1/status", "/metrics"].contains(path) ? 200 : 403), "\(path)")
            #expect(!answer.body.contains("hidden-") && !answer.body.contains(daemon.folder.path), "\(path)")
        }
        let syncctl = stranger + ["\(Child.programs)/syncctl", "--socket", daemon.socket]
        #expect(try Child(syncctl + ["list"]).finish().errors.contains("sudo usermod -aG root nobody"))
        for words in [["list"], ["unmatched"], ["unmatched", "films"], ["sync"], ["queries"], ["remove", "films"]] {
            #expect(try Child(syncctl + words).finish().status == 6, "\(words)")
        }
    }

    @Test(needsRoot, arguments: ["group", "everyone"]) func aReaderMayNotControl(readers: String) throws {
        let daemon = try TestDaemon("[daemon]\nreaders = \(readers)\n[feed films]\nurl = films.json")
        let reader = readers == "group" ? member : stranger
        #expect(try daemon.curl("/v1/movies", through: reader).status == 200)
        let control = [
            "POST /v1/feeds/films/sync", "POST /v1/feeds/films/pause", "POST /v1/feeds/films/resume", "POST /v1/reload",
            "DELETE /v1/feeds/films", "GET /v1/backup",
        ]
        for words in control.map({ $0.split(separator: " ").map(String.init) }) {
            #expect(try daemon.curl(words[1], ["-X", words[0]], through: reader).status == 403)
        }
    }

    @Test func theStoreIsClosedUnlessEveryoneMayRead() throws {
        let daemon = try TestDaemon()
        var modes: [mode_t?] { ["", "-wal", "-shm"].map { mode(of: daemon.store + $0) } }
        #expect(modes == [0o640, 0o640, 0o640])
        try daemon.configure("[daemon]\nreaders = everyone")
        try daemon("reload")
        #expect(modes == [0o644, 0o644, 0o644])
        daemon.stop()
        try daemon.configure("")
        try daemon.start()
        #expect(modes == [0o640, 0o640, 0o640])
    }
}
