import FoundationEssentials
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct LongMergeTests {
    @Test func mergesAreThrottledAndASmallRunDoesNotWaitForThem() async throws {
        let clock = ManualClock()
        try await TestEngine.run(TestEngine.feeds("links\nmax-rate = 2", "imdb", "tmdb", "small"), clock: clock) {
            test async throws in
            try await test.sync("imdb", films(1...6))
            try await test.sync("tmdb", "tmdb_id,title\n" + (1...6).map { "\($0),Other \($0)\n" }.joined())
            async let links = test.sync("links", "imdb_id,tmdb_id\n" + (1...6).map { "tt\($0),\($0)\n" }.joined())
            func pass(seconds: Int) async throws {
                for _ in 0..<seconds {
                    try await clock.waitForSleep(of: .seconds(1))
                    clock.advance(to: clock.now + 1)
                }
            }
            try await pass(seconds: 3)
            try await clock.waitForSleep(of: .seconds(1))
            #expect(await test.engine.scheduler.statuses.first { $0.name == "links" }?.state == .merging)

            #expect(try await test.sync("small", films(7...7)).outcome == .imported)
            #expect(try await test.list().count == 13)
            // Three batches are merged, and three more delete the movies that went.
            try await pass(seconds: 6)
            #expect(try await links.counts.added == 6)
            #expect(try await test.list().count == 7)
        }
    }
}
