import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import SyncEngine
@testable import TestSupport

@Suite struct BusyWriterTests {
    @Test func aRunThatWaitsForTheWriterSaysSo() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try engine.folder.write("a", films(1...2))
            let scheduler = engine.engine.scheduler
            let (entered, release) = (Broadcast(), BlockingQueue<Int>())
            async let busy: Int? = scheduler.importer.take(.metadata) { _ in
                entered.post()
                return release.take()
            }
            try await entered.wait(after: 0)
            let run = try await scheduler.sync("a", options: SyncOptions())
            // Nothing is posted when a wait has become long enough to show.
            let deadline = ContinuousClock.now + .seconds(60)
            while await scheduler.statuses[0].state != .waiting, .now < deadline { await Task.yield() }
            #expect(await scheduler.statuses[0].reason?.contains("writer") == true)
            release.add(1)
            #expect(try await busy == 1)
            #expect(try await run.value.counts.added == 2)
        }
    }
}
