import FoundationEssentials
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct WrongClockTests {
    static let year: Double = 365 * 86400

    let clock = ManualClock()

    @Test(arguments: [year, 10_800.0]) func aClockThatWasAheadDoesNotStopTheSchedule(lead: Double) async throws {
        let (folder, start) = (try Folder(), clock.now)
        try folder.write("a", films(1...2))
        try await TestEngine.run(TestEngine.feeds("a\ninterval = 1h"), in: folder, clock: clock) { engine in
            _ = try await engine.status(afterRun: 1)
            clock.misset(to: start + lead)
            try await engine.sync("a")
            clock.misset(to: start)

            let status = try await engine.engine.status().feeds[0]
            #expect(try #require(status.lastSuccess) <= start)
            try #require(try #require(status.nextRun) < start + 3800)
            try folder.write("a", films(1...3))
            clock.advance(to: start + 3800)
            #expect(try await engine.status(afterRun: (status.lastRun?.id ?? 0) + 1).lastRun?.counts.added == 1)
        }
    }

    @Test(arguments: [[0.0, year], [-year, 0.0]]) func aWrongClockPrunesNoHistory(offsets: [Double]) async throws {
        let start = clock.now
        try await TestEngine.run(TestEngine.feeds("a"), clock: clock) { engine in
            try await engine.sync("a", films(1...3))
            let token = try await engine.token
            for offset in offsets {
                clock.misset(to: start + offset)
                try await engine.sync("a", films(1...2))
            }
            #expect(try await engine.changes(since: token).map(\.id) == [3])
        }
    }
}
