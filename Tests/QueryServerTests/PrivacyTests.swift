import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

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
}
