import Encodings
import LinuxSystem
import Testing

@testable import TestSupport

@Suite struct RestoreTests {
    private func daemon() throws -> TestDaemon {
        let daemon = try TestDaemon(feed: "films.json", "[query all]")
        for last in 1...2 { try add(upTo: last, to: daemon) }
        return daemon
    }

    private func add(upTo last: Int, to daemon: TestDaemon) throws {
        try daemon.folder.write("films.json", films(1...last))
        try daemon.sync()
    }

    /// As the manual has it, after `loss`.
    private func restore(_ daemon: TestDaemon, after loss: String = ":") throws {
        daemon.stop()
        try shell("\(loss); rm -f state/movies.db-{wal,shm}; install -m 600 copy.db state/movies.db", in: daemon.folder)
        try daemon.start()
    }

    @Test(arguments: [":", "rm -r state/*"]) func noEventsIdIsUsedAgain(loss: String) throws {
        let daemon = try daemon()
        try daemon("backup", daemon.folder["copy.db"])
        for last in 3...4 { try add(upTo: last, to: daemon) }
        try restore(daemon, after: loss)
        for last in 5...7 { try add(upTo: last, to: daemon) }
        let ids = try daemon("events", "--since", "1", "--json").lines.compactMap { $0["id"].integer }
        #expect(ids.count == 3 && ids.allSatisfy { $0 > 3 })
        for lost in ["2", "3"] { #expect(try daemon("events", "--since", lost).status == 5) }
    }

    @Test func aLargeBackupStartsAtTheFirstTry() throws {
        let daemon = try daemon()
        try daemon("backup", daemon.folder["copy.db"])
        try restore(daemon, after: "sqlite3 copy.db 'CREATE TABLE bulk AS SELECT zeroblob(34000000)'")
        #expect(try daemon.status.movies == 2)
    }

    @Test(arguments: [("rm state/movies.db*", true), (": >state/movies.db", false)])
    func aStoreThatIsGoneIsNotReplacedInSilence(loss: String, restores: Bool) throws {
        let daemon = try daemon()
        try daemon("backup", daemon.folder["copy.db"])
        daemon.stop()
        try shell(loss, in: daemon.folder)
        for _ in 0..<2 {
            try daemon.start()
            try daemon.sync()
            #expect(try daemon("status", "--check").output.contains("movies.db was missing"))
            daemon.stop()
        }
        if restores {
            try restore(daemon)
        } else {
            try daemon.start()
            try FileSystem.remove(daemon.folder["state/store-was-lost"])
        }
        #expect(try daemon.status.isHealthy)
    }
}
