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

    @Test func restartsDoNotPutOffARunThatAWrongClockPlanned() async throws {
        let (folder, start, feed) = (try Folder(), clock.now, TestEngine.feeds("a\ninterval = 1d"))
        try folder.write("a", films(1...2))
        clock.misset(to: start + Self.year)
        _ = try await TestEngine.run(feed, in: folder, clock: clock) { try await $0.status(afterRun: 1) }
        var plans: [Date?] = []
        for hours in [0.0, 20] {
            clock.misset(to: start + hours * 3600)
            plans.append(
                try await TestEngine.run(feed, in: folder, clock: clock) { try await $0.status(afterRun: 1).nextRun })
        }
        #expect(try #require(plans[1]) < start + 86400 + 200)
    }
}
