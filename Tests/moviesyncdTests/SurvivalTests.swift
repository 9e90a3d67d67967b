import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct SurvivalTests {
    /// Two feeds that overlap, so that a crash can fall into merges, splits and matching too.
    private static func feeds(day: Int) -> [String: String] {
        let main = (1 + day * 40...500 + day * 60).map {
            "tt\($0),\($0 % 3 == day ? "\($0)" : ""),Film \($0),2000,\($0 % 7 == 0 ? $0 * (day + 1) : 5)"
        }
        return [
            "/main": (["imdb_id,tmdb_id,title,year,votes"] + main).joined(separator: "\n"),
            "/side": (["tmdb_id,title,year"] + (1...120).map { "\($0 % 2 == 0 ? "\($0)" : ""),Film \($0),2000" })
                .joined(separator: "\n"),
        ]
    }

    private static func withoutIDs(_ movies: [JSON]) -> [String] {
        movies.map { JSON.object($0.members.filter { $0.key != "id" }).text }.sorted()
    }

    /// `MOVIESYNC_KILLS` asks for more rounds; each kills an import and a refresh.
    @Test(arguments: 1...(environment("MOVIESYNC_KILLS").flatMap { Int($0) } ?? 8) / 2)
    func aKillAtAnyMomentLosesNothing(seed: Int) throws {
        var random = Seeded(seed)
        let server = LoopbackServer()
        let configuration =
            "batch-size = 20\n[feed main]\nurl = \(server.url)/main\n[feed side]\nurl = \(server.url)/side\nmatch = title-year"
        let (calm, victim) = (try TestDaemon(configuration), try TestDaemon(configuration))
        var (copy, token): ([Int: JSON], [String]) = ([:], [])
        func catchUp() throws {
            for line in try victim.spawn(["changes", "--json"] + token).finish().lines {
                copy[line["id"].integer ?? 0] = line["movie"].nonNull
                token = ["--since", line["token"].string ?? ""]
            }
        }
        for day in 0..<2 {
            let files = Self.feeds(day: day)
            server.answer { .file(Array((files[$0.target] ?? "").utf8), for: $0) }
            for daemon in [calm, victim] { try daemon.sync("side") }
            let undisturbed = try calm.sync("main")

            let (asked, runs) = (server.requests.count, try victim.outsideQuery("SELECT count(*) FROM run"))
            let client = try victim.spawn(["sync", "main"])
            try victim.log.read(through: "main: run")
            // This sleep is the random moment, not a wait for anything.
            try blockingSleep(for: .seconds(undisturbed.seconds * Double(random.below(1100)) / 1000))
            victim.stop(with: SIGKILL)
            client.stop()
            let hadFetched = FileSystem.exists(victim.folder["state/spool/main/manifest"])
            let hadBegun = try victim.outsideQuery("SELECT count(*) FROM run") != runs
            try victim.start()
            try catchUp()
            if try victim.status.feeds[0].state != .idle {
                for _ in ["started", "ended"] { try victim.log.read(through: "main: run") }
            }
            if hadFetched { #expect(server.requests.count == asked + 1, "it downloaded again") }
            if !hadBegun { try victim.sync("main") }

            let movies = try victim.movies
            #expect(try Self.withoutIDs(movies) == Self.withoutIDs(calm.movies))
            try catchUp()
            #expect(copy == Dictionary(uniqueKeysWithValues: movies.map { ($0["id"].integer ?? 0, $0) }))
            #expect(try victim.json("search", "film", "--all").elements.count == movies.count)
            #expect(try victim.outsideQuery("PRAGMA integrity_check") == "ok")
            victim.stop()
            try victim.start()
        }
    }

    @Test func indexesThatALargeFirstImportPutOffAreBuiltAfterAStop() throws {
        let daemon = try TestDaemon(feed: "imdb", "preset = imdb\nmax-rate = 10")
        let skipped = (10..<100_010).map {
            "\ntt2\($0.padded(to: 6))|\($0 < 1000 ? "movie" : "short")|S|S|0|2000|\\N|9|Drama"
        }.joined()
        try IMDbFiles.write(to: daemon.folder) { $0 == "title.basics" ? $1 + skipped : $1 }
        let count =
            "SELECT count(*) FROM sqlite_schema WHERE name IN ('person_by_name', 'episode_by_series', 'person_by_imdb_id')"
        try daemon("sync")
        try daemon.waitForMovie("North Pier")
        #expect(try daemon.outsideQuery(count) == "0" && daemon.json("list")[0]["votes"].integer == 1200)
        #expect(daemon.stop() == 0)
        try daemon.configure("[feed films]\npreset = imdb\nurl = imdb")
        try daemon.start()
        try daemon.log.read(through: "run 2 imported")
        #expect(try daemon.outsideQuery(count) == "3" && daemon.status.movies == 993)
    }

    @Test func aFullDiskFailsTheRunAndALaterOneRecovers() throws {
        let daemon = try TestDaemon(feed: "films.json", "batch-size = 500")
        try daemon.folder.write("films.json", films(1...10))
        try daemon.sync()
        try daemon.folder.write("films.json", films(1...8000))
        // First the spool's writes fail, and then the store's.
        for limit in ["100000", "700000"] {
            try daemon.limitFileSize(to: limit)
            #expect(try daemon.sync().error?.code == .diskFull && daemon.json("runs")[0]["outcome"].string == "failed")
            #expect(
                try daemon("status").output.contains("disk is full")
                    && daemon.json("search", "film 00007")[0]["imdb_id"].string == "tt0000007")
        }
        try daemon.limitFileSize(to: "unlimited")
        #expect(try daemon.sync().outcome == .imported && daemon.status.movies == 8000)
        #expect(try daemon.outsideQuery("PRAGMA integrity_check") == "ok")
    }

    @Test func anOutsideReaderMakesTheImportWaitAndNotTheWALGrow() throws {
        let daemon = try TestDaemon(feed: "films.json", "batch-size = 100\n[daemon]\nmax-wal = 1M")
        try daemon.folder.write("films.json", films(1...5000))
        let reader = try daemon.holdReadTransaction()
        let sync = try daemon.spawn(["sync", "--wait"])
        try daemon.log.read(through: "waiting: another program holds a read transaction")
        #expect(try daemon.status.feeds[0].state == .waiting && daemon("status").output.contains("read transaction"))
        #expect(FileSystem.size("\(daemon.store)-wal") < 2 << 20)
        reader.stop()
        #expect(
            try sync.finish().status == 0 && daemon.status.movies == 5000 && FileSystem.size("\(daemon.store)-wal") == 0
        )
    }

    @Test func aBackupDuringAnImportRestoresAndNoTokenSkipsChanges() throws {
        let daemon = try TestDaemon(feed: "films.json", "batch-size = 100\nmax-rate = 100")
        try daemon.folder.write("films.json", films(1...5000))
        try daemon("sync")
        try daemon.waitForMovie("Film 00100")
        let early = try daemon.status.token
        #expect(
            try daemon("backup", daemon.folder["copy.db"]).status == 0 && daemon("backup", daemon.store).status == 2)
        #expect(
            try execute(
                "sqlite3", "-readonly", daemon.folder["copy.db"],
                "PRAGMA integrity_check; SELECT count(*) % 100 FROM movies"
            ).output == "ok\n0\n")
        try daemon.configure("[feed films]\nurl = films.json")
        daemon.stop()
        try daemon.start()
        try daemon.log.read(through: "imported")
        let late = try daemon.status.token
        daemon.stop()

        try shell("rm state/movies.db*; cp copy.db state/movies.db", in: daemon.folder)
        try daemon.folder.write("films.json", films(1...6000, edition: 1))
        try daemon.start()
        try daemon.log.read(through: "imported")
        #expect(try daemon("changes", "--since", early, "--json").lines.count == 6000)
        let foreign = try TestDaemon().status.token
        for token in [late, foreign, "nonsense", try daemon.status.token + "zz"] {
            let refusal = try daemon("changes", "--since", token)
            #expect(
                try refusal.status == 5 && refusal.errors.contains("without --since")
                    && daemon.curl("/v1/changes?since=\(token)").status == 410)
        }
    }
}
