import Encodings
import FeedSources
import LinuxSystem
import MovieModel
import Testing

@testable import Catalogue
@testable import StoreFormats
@testable import TestSupport

@Suite struct MigrationTests {
    private func format(of daemon: TestDaemon) throws -> String { try daemon.outsideQuery("PRAGMA user_version") }

    @Test func itAsksSystemdForTimeAndSaysWhatItDoes() throws {
        let daemon = try Fixture.format1.daemon()
        #expect(daemon.notifications.received.text.contains("STATUS=migrating the store to format 2: 0%"))
        #expect(daemon.notifications.received.text.contains("EXTEND_TIMEOUT_USEC=300000000"))
        #expect(try daemon.log.received.text.contains("the store has format 2"))
    }

    @Test func theSecondMigrationMakesWhatItMadeWhenItWasReleased() throws {
        let daemon = try Fixture.format1.daemon(starts: false)
        let fixture = Fixture.format1.folder
        try shell("sqlite3 state/movies.db <\(fixture)/additions.sql", in: daemon.folder)
        _ = try StoreFile(path: daemon.store, migrations: [Format1.migration, Format2.migration]).open()
        let made = try shell("sqlite3 state/movies.db <\(fixture)/migrated.sql", in: daemon.folder)
            .output
        #expect(try made == contents(of: "\(fixture)/migrated").text)
    }

    @Test func noMigrationCanCallTheModelOrTheStore() throws {
        let imports = try execute("grep", "-rhE", "^(@.* )?import ", "\(Folder.repository)/Sources/StoreFormats").output
        let modules = Set(imports.split(separator: "\n").map { $0.split(separator: " ").last })
        #expect(modules == ["Encodings", "FoundationEssentials", "SQLite"])
    }

    @Test func itChecksForRoomFirst() throws {
        let daemon = try Fixture.format1.daemon(starts: false)
        let greedy = Migration(name: "greedy", room: { _ in .max }, perform: { _, _ in Issue.record("it began") })
        let failure = #expect(throws: Failure.self) {
            try StoreFile(path: daemon.store, migrations: [Format1.migration, greedy]).open()
        }
        #expect(failure?.code == .diskFull)
        #expect(failure?.message.contains("of free disk") == true)
        #expect(try format(of: daemon) == "1")
    }

    @Test func aFullDiskLeavesTheOldFormatWhole() throws {
        let daemon = try Fixture.format1.daemon(starts: false)
        let refusal = try Child(["prlimit", "--fsize=40000"] + daemon.command).finish()
        #expect(refusal.status == 1)
        #expect(refusal.errors.contains("filled up while migrating"))
        #expect(try format(of: daemon) == "1")
        try daemon.start()
        #expect(try daemon.json("runs", "--all").elements.count == 10)
    }

    /// A copy of the files in mid-transaction is what a kill at that moment leaves.
    @Test func aKillHalfWayLeavesTheOldFormatWhole() throws {
        let daemon = try Fixture.format1.daemon(starts: false)
        let survivor = try TestDaemon(starts: false)
        let killed = Migration(name: "killed") { [from = daemon.folder, to = survivor.folder] connection, advance in
            try connection.execute("PRAGMA cache_size = 1")
            try Format2.migration.perform(connection, advance)
            try shell("mkdir state; cp \(from["state"])/movies.db* state", in: to)
        }
        _ = try StoreFile(path: daemon.store, migrations: [Format1.migration, killed]).open()
        try #require(FileSystem.size("\(survivor.store)-wal") > 0)
        #expect(try format(of: survivor) == "1")
        try survivor.start()
        #expect(try survivor.json("runs", "--all").elements.count == 10)
        #expect(try survivor.outsideQuery("PRAGMA integrity_check") == "ok")
    }

    @Test func theFirstAnswerAfterAnUpgradeCannotBlankAField() throws {
        let daemon = try Fixture.format1.daemon()
        try shell("sed 1s/runtime/spool/ \(Folder.repository)/etc/sample-films.csv >sample.csv", in: daemon.folder)
        #expect(try daemon.sync("sample").error?.message.hasPrefix("runtime_minutes has lost 36") == true)
    }

    @Test func aBetterReaderReadsTheSameFilesAgainAtOnce() async throws {
        let (folder, feed) = (try Folder(), TestEngine.feeds("a\ninterval = 1w"))
        try folder.write("a", films(1...2))
        _ = try await TestEngine.run(feed, in: folder) { try await $0.status(afterRun: 1) }
        let older = "UPDATE feed SET state = replace(state, '/\(try settings().source?.revision ?? 0)\\\"', '/0\\\"')"
        try shell("sqlite3 state/movies.db \"\(older)\"", in: folder)
        let run = try await TestEngine.run(feed, in: folder) { try await $0.status(afterRun: 2).lastRun }
        #expect(run?.outcome == .imported)
        #expect(run?.counts.unchanged == 2)
    }

    @Test func goodAnswersAfterAnUpgradeAreNotHeld() throws {
        let daemon = try Fixture.format1.daemon()
        try IMDbFiles.write(to: daemon.folder)
        try shell("cp \(Folder.repository)/etc/sample-films.csv sample.csv", in: daemon.folder)
        for feed in ["imdb", "sample"] { #expect(try daemon.sync(feed).error == nil) }
    }

    @Test(arguments: [1, 2]) func anOlderStoreGetsItsPackedColumns(format: Int) throws {
        let daemon = try Fixture(format: format).daemon(starts: false)
        let writer = try StoreWriter(path: daemon.store, scratchFolder: "/tmp", uptime: { .zero }, heartbeat: {})
        #expect(try writer.connection.hasAny("movie"))
        #expect(try writer.connection.stalePackedColumns() == [])
    }

    @Test func aNewStoreIsNotCalledAMigration() throws {
        #expect(try !TestDaemon().log.received.text.contains("migrating"))
    }
}
