import LinuxSystem
import MovieModel
import SQLite
import Testing

@testable import Catalogue
@testable import StoreFormats
@testable import TestSupport

@Suite struct StoreFileTests {
    @Test(arguments: [
        ("rm movies.db*; echo 'not a database, only some text' >movies.db", "not a moviesync store"),
        (
            "rm movies.db*; sqlite3 movies.db 'PRAGMA journal_mode = WAL; CREATE TABLE mine (a)'",
            "not a moviesync store"
        ),
        ("sqlite3 movies.db 'PRAGMA user_version = 99'", "newer"), ("truncate -s 40960 movies.db", "corrupt"),
        ("head -c 16384 /dev/zero | tr '\\0' x | dd of=movies.db bs=8192 seek=1 conv=notrunc", "corrupt"),
    ]) func aNewerForeignOrCorruptFileIsRefusedUntouched(damage: String, phrase: String) throws {
        let daemon = try TestDaemon()
        daemon.stop()
        try shell("cd state; \(damage)", in: daemon.folder)
        let before = try contents(of: daemon.store)
        let refusal = try Child(daemon.command).finish()
        #expect(refusal.status == 65 && refusal.errors.contains(phrase) && refusal.errors.contains(daemon.store))
        #expect(try contents(of: daemon.store) == before)
    }

    @Test func aMigrationKeepsTheDataOrChangesNothing() async throws {
        let folder = try Folder()
        try await TestEngine.run(TestEngine.feeds("a"), in: folder) { try await $0.sync("a", films(1...3)) }
        func open(adding sql: String) throws -> Connection {
            try StoreFile(
                path: folder["state/movies.db"],
                migrations: Migration.all + [Migration(name: "next") { connection, _ in try connection.execute(sql) }]
            ).open().connection
        }
        #expect(throws: Failure.self) { try open(adding: "DELETE FROM movie; nonsense") }
        let migrated = try open(adding: "ALTER TABLE movie ADD COLUMN later")
        #expect(try migrated.integer("SELECT count(*) FROM movie WHERE later IS NULL") == 3)
        #expect(try migrated.integer("PRAGMA user_version") == Migration.all.count + 1)
        #expect(try migrated.all("SELECT name FROM kind ORDER BY id") { $0.string(0) } == Kind.names)
    }
}
