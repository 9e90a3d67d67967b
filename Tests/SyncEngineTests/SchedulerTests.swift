import Configuration
import FoundationEssentials
import Glibc
import MovieModel
import SyncAPI
import Testing

@testable import SyncEngine
@testable import TestSupport

@Suite struct SchedulerTests {
    let clock = ManualClock()

    @Test func aFeedRunsAtOnceThenOnItsIntervalAcrossARestart() async throws {
        let (folder, feed) = (try Folder(), TestEngine.feeds("a\ninterval = 6h"))
        try folder.write("a", films(1...2))
        let next = try await TestEngine.run(feed, in: folder, clock: clock) {
            try #require(await $0.status(afterRun: 1).nextRun)
        }
        #expect((21600...21720).contains(next.timeIntervalSince(clock.now)))
        clock.advance(to: next - 1)
        try await TestEngine.run(feed, in: folder, clock: clock) { engine in
            let waiting = try await engine.status(afterRun: 1)
            #expect(waiting.state == .idle && abs((waiting.nextRun ?? .distantPast).timeIntervalSince(next)) < 0.001)
            clock.advance(to: next + 1)
            #expect(try await engine.status(afterRun: 2).lastRun?.outcome == .notModified)
            try await engine.reconfigure(feed + "field.overview = title")
            #expect(try await engine.status(afterRun: 3).lastRun?.counts.updated == 2)
        }
    }

    @Test func failuresBackOffToACapAndNeverDisableTheFeed() async throws {
        try await TestEngine.run(TestEngine.feeds("a\ninterval = 1w"), clock: clock) { engine in
            for run in 1...12 {
                let status = try await engine.status(afterRun: run)
                let (next, expected) = (try #require(status.nextRun), min(60 * Double(1 << (run - 1)), 21600))
                #expect(!status.isHealthy && (expected...expected * 1.05).contains(next.timeIntervalSince(clock.now)))
                if run == 12 { try engine.folder.write("a", films(1...2)) }
                clock.advance(to: next)
            }
            #expect(try await engine.status(afterRun: 13).isHealthy)
        }
    }

    @Test func atIsALocalTimeOfDay() throws {
        let next = try #require(
            Schedule(settings("at = 03:30\ninterval = 2d")).next(after: clock.now, failures: 0, jitter: 0))
        var (seconds, time) = (time_t(next.timeIntervalSince1970), tm())
        localtime_r(&seconds, &time)
        #expect(time.tm_hour == 3 && time.tm_min == 30 && (86400...172_800).contains(next.timeIntervalSince(clock.now)))
    }

    @Test func theThrottleSpacesBatchesAndMakesUpForNoPause() {
        var throttle = Throttle(rate: 20_000, now: .zero)
        #expect((0..<100).compactMap { _ in throttle.admit(1000, now: .zero) }.last == .seconds(5))
        #expect(throttle.admit(1000, now: .seconds(60)) == .seconds(60))
        #expect(throttle.admit(10_000, now: .seconds(60)) == .seconds(60.5))
    }

    @Test func aThrottledFeedHoldsUpNoOtherAndBecomesOverdue() async throws {
        let folder = try Folder()
        for name in ["a", "b"] { try folder.write(name, films(1...20_000)) }
        try await TestEngine.run(TestEngine.feeds("a\ninterval = 1s\nmax-rate = 1", "b"), in: folder, clock: clock) {
            engine in
            #expect(try await engine.sync("b", films(1...3)).counts.added == 3)
            try await engine.engine.scheduler.setPaused(true, feed: "a")
            clock.advance(to: clock.now + 7200)
            #expect(try await engine.engine.status().isHealthy)
            try await engine.engine.scheduler.setPaused(false, feed: "a")
            #expect(try await engine.engine.status().feeds[0].trouble == "overdue")
        }
    }

    @Test func oldRemovalsAndRunsAreForgotten() async throws {
        try await TestEngine.run(TestEngine.feeds("a"), clock: clock) { engine in
            try await engine.sync("a", "title\nOne\nTwo")
            let old = try await engine.token
            try await engine.sync("a", "title,year\n" + String(repeating: "Film,soon\n", count: 1500))
            let recent = try await engine.token
            #expect(try await engine.changes(since: old).count == 1502)
            clock.advance(to: clock.now + 91 * 86400)
            for _ in 0..<205 { try await engine.sync("a") }
            #expect(await failure { try await engine.changes(since: old) }?.code == .tokenInvalid)
            #expect(try await engine.changes(since: recent).isEmpty)
            #expect(try await engine.engine.runs(feed: "a", limit: .max).count == 200)
            #expect(try await engine.problems("a").map(\.count) == [1500])
        }
    }
}
