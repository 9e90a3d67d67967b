import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// A person's viewings and ratings go only with their word.
@Suite struct EntryGuardTests {
    private func history(films: ClosedRange<Int> = 1...40, viewings: (_ film: Int) -> Int) -> String {
        let rows = films.flatMap { film in (0..<viewings(film)).map { "tt\(film),Film \(film),\(1900 + $0)-03-04" } }
        return (["imdb_id,title,watched date"] + rows).joined(separator: "\n")
    }

    private func sync(_ daemon: TestDaemon, _ content: String, _ flag: String = "--wait") throws -> Run {
        try daemon.folder.write("history", content)
        return try daemon.sync(flag)
    }

    private func viewings(in daemon: TestDaemon) throws -> Int? {
        Int(try daemon.outsideQuery("SELECT count(watched) FROM entries"))
    }

    @Test func theSameFilmsWithFewerViewingsAreHeld() throws {
        let daemon = try TestDaemon(feed: "history")
        _ = try sync(daemon, history { _ in 5 })
        #expect(try sync(daemon, history { $0 == 1 ? 1 : 5 }).outcome == .imported)
        let run = try sync(daemon, history { _ in 1 })
        #expect(run.outcome == .held)
        #expect(run.error?.message.contains("156 of their 196 viewings") == true)
        #expect(run.error?.message.contains("\"Film 2\"") == true)
        #expect(try viewings(in: daemon) == 196)
        #expect(try daemon.sync("--accept-removals").outcome == .imported)
        #expect(try viewings(in: daemon) == 40)
    }

    @Test func aFewFilmsWithMostOfTheViewingsAreNotDropped() throws {
        let daemon = try TestDaemon(feed: "history")
        _ = try sync(daemon, history { $0 > 38 ? 80 : 1 })
        let run = try sync(daemon, history(films: 1...38) { _ in 1 })
        #expect(run.error?.message.contains("160 of its 198 viewings") == true)
        #expect(run.error?.message.contains(#""Film 39", "Film 40""#) == true)
        #expect(try viewings(in: daemon) == 198)
        #expect(try daemon.sync("--accept-removals").counts.removed == 2)
    }

    @Test func aFilmKeepsAllItsViewingsOrIsRefused() throws {
        let daemon = try TestDaemon(feed: "history")
        func rows(_ count: Int) -> String {
            "imdb_id,watched date\ntt2,2020-03-04" + String(repeating: "\ntt1,2020-03-04", count: count)
        }
        _ = try sync(daemon, rows(10_050))
        try #require(try viewings(in: daemon) == 10_051)
        #expect(try sync(daemon, rows(100_001)).counts.rejected == 1)
        #expect(try daemon("problems", "films").output.contains("over 100,000 records"))
        #expect(try viewings(in: daemon) == 10_051)
    }

    @Test func aWindowKeepsARatingThatHasNoDay() throws {
        let daemon = try TestDaemon(feed: "history", "mode = window")
        for row in ["tt1,8,", "tt1,,2024-01-02"] { _ = try sync(daemon, "imdb_id,my rating,watched date\n\(row)") }
        let film = try daemon.json("show", "tt1")
        #expect(film["my_rating"].number == 8 && film["last_watched"].string == "2024-01-02")
        _ = try sync(daemon, "imdb_id,my rating,watched date\ntt1,6,")
        #expect(try daemon.outsideQuery("SELECT group_concat(rating), count(watched) FROM entries") == "6.0|1")
    }

    @Test func aMissingPageTakesNoViewingAway() throws {
        @Sendable func page(_ number: Int) -> LoopbackServer.Reply {
            .ok(
                #"{"page":\#(number),"total_pages":2,"results":[{"imdb_id":"tt1","watched_at":"202\#(number)-03-04"}]}"#
            )
        }
        let server = LoopbackServer { page($0.page) }
        let daemon = try TestDaemon(feed: server.url)
        try daemon.sync()
        server.answer { $0.page == 1 ? page(1) : .response(404) }
        #expect(try daemon.sync().gap != nil)
        #expect(try viewings(in: daemon) == 2)
    }

    @Test func aWindowWithANewKeyHasEachViewingOnce() throws {
        let daemon = try TestDaemon(feed: "history", "mode = window")
        let header = "row,imdb_id,title,watched date\n"
        _ = try sync(daemon, header + "a,tt1,Pier,2020-01-02\nb,tt2,Tide,2021-01-02")
        _ = try sync(daemon, header + "b,tt2,Tide,2021-01-02\nc,tt1,Pier,2022-01-02")
        try daemon.configure("[feed films]\nurl = history\nmode = window\nkey = row")
        try daemon("reload")
        try daemon.sync()
        let days = try daemon.outsideQuery("SELECT watched FROM entries ORDER BY 1")
        #expect(days == "2020-01-02\n2021-01-02\n2022-01-02")
    }
}
