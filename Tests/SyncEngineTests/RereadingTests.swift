import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// What is corrected by reading a feed in a new way is no loss.
@Suite struct RereadingTests {
    private func history(_ films: Int) -> String {
        let rows = (1...films).map { "\($0),tt\($0.padded(to: 7)),Film \($0),7,2024-01-01T04:30:00Z\n" }
        return "n,imdb_id,title,rating,watched at\n" + rows.joined()
    }

    /// Imports 40 films with these keys, and makes that look like the work of an earlier release without them.
    private func upgrade(fromReadingAs keys: String, answer films: Int) async throws -> Run {
        let folder = try Folder()
        let today = TestEngine.feeds("a\ntime-zone = America/Los_Angeles")
        let fingerprint = try await TestEngine.run(TestEngine.feeds("a\n\(keys)"), in: folder) { test in
            try await test.sync("a", history(40))
            try await test.reconfigure(today)
            return test.engine.configuration.feeds[0].fingerprint
        }
        let edit = "UPDATE feed SET state = json_set(state, '$.reading', '\(fingerprint)/2')"
        try #require(try execute("sqlite3", "-cmd", ".timeout 10000", folder["state/movies.db"], edit).status == 0)
        return try await TestEngine.run(today, in: folder) { try await $0.sync("a", history(films)) }
    }

    @Test(arguments: ["time-zone = UTC", "key = n"], [40, 41])
    func anUpgradeThatCorrectsDaysOrKeysHoldsNothing(keys: String, films: Int) async throws {
        let run = try await upgrade(fromReadingAs: keys, answer: films)
        #expect(run.outcome == .imported)
        #expect(run.counts.added + run.counts.updated == films)
    }

    @Test func anUpgradeMayTakeAWrongValueFromTheSameFile() async throws {
        #expect(try await upgrade(fromReadingAs: "field.runtime_minutes = n", answer: 40).outcome == .imported)
    }

    @Test(arguments: ["time-zone = UTC", "key = n"]) func aThinAnswerIsHeldAlsoThen(keys: String) async throws {
        #expect(try await upgrade(fromReadingAs: keys, answer: 15).outcome == .held)
    }

    @Test func aNewKeyMayMoveDaysButNotDropThem() async throws {
        try await TestEngine.run(TestEngine.feeds("a\ntime-zone = UTC")) { test async throws in
            try await test.sync("a", history(40))
            try await test.reconfigure(TestEngine.feeds("a\ntime-zone = America/Los_Angeles"))
            #expect(try await test.sync("a").outcome == .imported)
            #expect(try await Set(test.list().map(\.lastWatched)) == ["2023-12-31"])
            try await test.reconfigure(TestEngine.feeds("a\nfield.watched = title"))
            #expect(try await test.sync("a").outcome == .held)
        }
    }
}
