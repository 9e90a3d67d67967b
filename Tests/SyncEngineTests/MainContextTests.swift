import LinuxSystem
import MovieModel
import Testing

@testable import Queries
@testable import SyncEngine
@testable import TestSupport

@Suite struct MainContextTests {
    static let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"

    @Test func lookupsAndSearchesPassListsThatFillTheirLane() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", films(1...2))
            let context = engine.engine.mainContext
            let (entered, release) = (Broadcast(), BlockingQueue<Int>())
            try await withThrowingTaskGroup(of: Int?.self) { group in
                for _ in 0..<4 {
                    group.addTask {
                        try await context.read(in: .list) { _ in
                            entered.post()
                            return release.take()
                        }
                    }
                }
                defer { for _ in 0..<4 { release.add(1) } }
                try await entered.wait { entered.generation == 3 }
                #expect(try await context.read(in: .lookup) { try $0.show("tt2").json }["id"].integer == 2)
                let page = try await context.read(in: .search) {
                    try $0.search("film", MovieQuery(), after: nil, limit: 9)
                }
                #expect(page.movies.count == 2)
            }
        }
    }

    @Test func aQueryEndsAtItsDeadlineAndLeavesItsConnectionFit() async throws {
        try await TestEngine.run("[daemon]\nquery-timeout = 50ms") { engine in
            let context = engine.engine.mainContext
            let late = await failure {
                try await context.read(in: .lookup) { store in
                    try store.snapshot { try store.connection.integers(Self.endless) }
                }
            }
            #expect(late?.code == .timeout)
            #expect(late?.message.contains("query-timeout") == true)
            try await engine.reconfigure("")
            #expect(try await context.read(in: .lookup) { try $0.overview().movies } == 0)
        }
    }

    @Test func thePoolServesInOrderAndPassesOverThoseWhoLeft() async throws {
        let pool = Pool([0])
        let served = BlockingQueue<Int>()
        let waiters = try await pool.borrow { _ in
            var waiters: [Task<Void, any Error>] = []
            for number in 0..<20 {
                waiters.append(Task { try await pool.borrow { _ in served.add(number) } })
                while pool.waiting <= number { await Task.yield() }
            }
            waiters[5].cancel()
            #expect(await failure { try await waiters[5].value }?.code == .interrupted)
            return waiters
        }
        for waiter in waiters { _ = await waiter.result }
        served.finish()
        #expect(Array(AnyIterator(served.take)) == (0..<20).filter { $0 != 5 })
    }

    @Test func aRepeatedFilterCountsOnce() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", "title,genres\nPier,Sci-Fi")
            let query = try TestEngine.query("genre=sci-fi&genre=Science Fiction&genre=SCI-FI&feed=a&feed=a")
            #expect(
                try await engine.read { store in
                    try store.snapshot { try QueryPlan(query, reader: store).condition.criteria.count }
                } == 2)
            #expect(try await engine.search("pier pier pier").map(\.title) == ["Pier"])
        }
    }
}
