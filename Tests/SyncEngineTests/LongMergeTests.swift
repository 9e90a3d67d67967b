import FoundationEssentials
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct LongMergeTests {
    @Test func aRemovedFeedLeavesNothingInAnothersMerge() async throws {
        let clock = ManualClock()
        try await TestEngine.run(TestEngine.feeds("links\nmax-rate = 1", "imdb", "tmdb"), clock: clock) {
            test async throws in
            try await test.sync("imdb", films(1...2))
            try await test.sync("tmdb", "tmdb_id,title\n1,Other\n2,Another")
            async let links = test.sync("links", "imdb_id,tmdb_id\ntt1,1\ntt2,2")
            try await clock.pass(seconds: 4)
            try await clock.waitForSleep(of: .seconds(1))
            #expect(try await test.list().count == 4)
            try await test.reconfigure(TestEngine.feeds("links\nmax-rate = 1", "imdb"))
            _ = try await test.engine.scheduler.remove("tmdb")
            #expect(try await test.list().count == 2)
            try await clock.pass(seconds: 1)
            #expect(try await links.outcome == .imported)
        }
    }

    @Test func mergesAreThrottledAndASmallRunDoesNotWaitForThem() async throws {
        let clock = ManualClock()
        try await TestEngine.run(TestEngine.feeds("links\nmax-rate = 2", "imdb", "tmdb", "small"), clock: clock) {
            test async throws in
            try await test.sync("imdb", films(1...6))
            try await test.sync("tmdb", "tmdb_id,title\n" + (1...6).map { "\($0),Other \($0)\n" }.joined())
            async let links = test.sync("links", "imdb_id,tmdb_id\n" + (1...6).map { "tt\($0),\($0)\n" }.joined())
            try await clock.pass(seconds: 3)
            try await clock.waitForSleep(of: .seconds(1))
            #expect(await test.engine.scheduler.statuses.first { $0.name == "links" }?.state == .merging)

            #expect(try await test.sync("small", films(7...7)).outcome == .imported)
            #expect(try await test.list().count == 13)
            // Three batches are merged, and three more delete the movies that went.
            try await clock.pass(seconds: 6)
            #expect(try await links.counts.added == 6)
            #expect(try await test.list().count == 7)
        }
    }
}

extension ManualClock {
    /// Each second passes once a throttled import waits for it.
    fileprivate func pass(seconds: Int) async throws {
        for _ in 0..<seconds {
            try await waitForSleep(of: .seconds(1))
            advance(to: now + 1)
        }
    }
}
