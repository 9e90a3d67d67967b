import Encodings
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct StoreHealthTests {
    /// A store that is too large to be checked before the daemon answers.
    private func largeDaemon() throws -> TestDaemon {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...3))
        try daemon.sync()
        daemon.stop()
        try shell("sqlite3 state/movies.db 'CREATE TABLE bulk AS SELECT zeroblob(34000000)'", in: daemon.folder)
        return daemon
    }

    private func damagePage(of daemon: TestDaemon) throws {
        let page = try daemon.outsideQuery("SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'episode'")
        try shell("dd if=/dev/zero of=state/movies.db bs=4096 seek=\(page) count=1 conv=notrunc", in: daemon.folder)
    }

    @Test(arguments: [false, true]) func aCorruptPageFailsTheCheckAndTheBackup(isRunning: Bool) throws {
        let daemon = try largeDaemon()
        if !isRunning { try damagePage(of: daemon) }
        try daemon.start()
        if isRunning {
            #expect(try daemon("status", "--check").status == 0)
            try damagePage(of: daemon)
        }
        let check = try daemon("status", "--check")
        #expect(check.status == 1)
        #expect(check.output.contains("the store is corrupt"))

        let earlier = try daemon.folder.write("copy.db", "the good backup")
        #expect(try daemon("backup", earlier).status == 1)
        #expect(FileSystem.size(earlier) == 15)
    }

    @Test(arguments: ["rm movies.db", "rm -r *", "cp movies.db new; mv new movies.db"])
    func aDeletedStoreFailsTheCheckAndCanStillBeSaved(damage: String) throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...3))
        try daemon.sync()
        try shell("cd state; \(damage)", in: daemon.folder)
        let check = try daemon("status", "--check")
        #expect(check.status == 1)
        #expect(check.output.contains("deleted or replaced"))
        #expect(try daemon.curl("/metrics").body.contains("moviesync_healthy 0"))

        #expect(try daemon("backup", daemon.folder["copy.db"]).status == 0)
        #expect(try execute("sqlite3", daemon.folder["copy.db"], "SELECT count(*) FROM movies").output == "3\n")
    }
}
