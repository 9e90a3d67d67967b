import Encodings
import Glibc
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct WriteSurvivalTests {
    /// `MOVIESYNC_KILLS` asks for more rounds.
    @Test func noAcknowledgedWriteIsLostOrDoubled() throws {
        let kills = environment("MOVIESYNC_KILLS").flatMap { Int($0) } ?? 8
        var random = Seeded(25)
        let daemon = try TestDaemon("batch-size = 20\n[feed main]\nurl = main.json")
        try daemon.folder.write("main.json", films(1...600))
        try daemon.sync()
        // Each write has a day of its own, so that one which came twice would show.
        var acknowledged: Set<String> = []
        func expectAll(in daemon: TestDaemon) throws -> [String] {
            let rows = try daemon.json("sql", "SELECT id, watched FROM entries ORDER BY id").elements
            let viewings = rows.map { "\($0["id"].text) \($0["watched"].plain)" }
            #expect(acknowledged.isSubset(of: viewings))
            #expect(Set(rows.map { $0["watched"].plain }).count == rows.count)
            return viewings
        }

        for round in 0..<kills {
            try daemon.folder.write("main.json", films(1...600, edition: round + 1))
            let requests = (0..<60).flatMap { index in
                let day = "\(1890 + round / 2)-\((1 + round % 2 * 6 + index / 10).padded(to: 2))-\(10 + index % 10)"
                return [
                    "--next", "-sN", "--unix-socket", daemon.socket, "http://localhost/v1/profiles/me/viewings", "-d",
                    #"{"movie":"tt\#(1 + random.below(600))","day":"\#(day)"}"#,
                ]
            }
            try daemon("sync", "main")
            let writer = try Child(["curl"] + requests.dropFirst())
            var answers = try (0...random.below(30)).map { _ in try writer.output.nextJSON() }
            // This sleep is the random moment, not a wait for anything.
            try blockingSleep(for: .microseconds(random.below(5000)))
            daemon.stop(with: SIGKILL)
            answers += try writer.output.readToEnd().split(separator: .lineFeed).compactMap { JSON(parsing: Array($0)) }
            acknowledged.formUnion(answers.map { "\($0["id"].text) \($0["day"].plain)" })
            try daemon.start()
            _ = try expectAll(in: daemon)
        }

        let all = try expectAll(in: daemon)
        let empty = try TestDaemon()
        try daemon("backup", empty.folder["all.tar"])
        try empty("restore", empty.folder["all.tar"])
        #expect(try expectAll(in: empty) == all)
        daemon.stop()
        try shell("rm state/movies.db*", in: daemon.folder)
        try daemon.start()
        #expect(try expectAll(in: daemon) == all)
    }

    @Test func aWriteThatTheDiskCannotTakeIsRefusedAndNeverShows() throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...2))
        try daemon.sync()
        try daemon.limitFileSize(to: "50")
        #expect(try daemon("log", "tt1").errors.contains("the disk is full"))

        // The note fits, and the store's pages do not.
        try daemon.limitFileSize(to: "1000")
        #expect(try daemon("log", "tt2").status == 0)
        #expect(try daemon("list", "--unwatched").errors.contains("just written is safe"))
        #expect(try daemon.curl("/v1/movies?unwatched&format=ids").status == 503 && !daemon.status.isHealthy)
        try daemon.limitFileSize(to: "unlimited")
        try daemon.waitForStatus(\.isHealthy)
        #expect(try daemon.movies.map { $0["seen"].boolean } == [false, true])
    }
}
