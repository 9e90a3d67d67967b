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
}
