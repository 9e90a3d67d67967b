import Encodings
import FoundationEssentials
import MovieModel
import Testing

@testable import TestSupport

@Suite struct ArrivalTests {
    private let clock = ManualClock()

    private func arrivals(in engine: TestEngine) async throws -> [String] {
        try await engine.list("feed=owned&sort=listed", pageSize: 1).map {
            "\($0.title ?? "") \($0[.listedAt].string?.prefix(10) ?? "always")"
        }
    }

    @Test func aFilmIsListedWhenItComesAfterTheFirstImport() async throws {
        try await TestEngine.run(TestEngine.feeds("owned", "other"), clock: clock) { engine in
            try await engine.sync("other", "imdb_id,title\ntt3,Reef")
            try await engine.sync("owned", "imdb_id,title\ntt1,Pier")
            try await engine.sync("owned", "imdb_id,title\ntt1,Pier\ntt2,Tide")
            clock.misset(to: clock.now + 86400)
            try await engine.sync("owned", "imdb_id,title,year\ntt1,Pier,1999\ntt2,Tide,2001\ntt3,Reef,2002")
            #expect(try await arrivals(in: engine) == ["Reef 2027-01-16", "Tide 2027-01-15", "Pier always"])
            #expect(try await engine.list().allSatisfy { $0[.listedAt] == .null })
        }
    }

    @Test func aFilmThatStaysUnderAnotherKeyKeepsItsTime() async throws {
        try await TestEngine.run(TestEngine.feeds("owned", "links"), clock: clock) { engine in
            try await engine.sync("links", "imdb_id,tmdb_id\ntt1,11\ntt2,12")
            try await engine.sync("owned", "imdb_id,tmdb_id,title\n,11,Pier")
            try await engine.sync("owned", "imdb_id,tmdb_id,title\n,11,Pier\n,12,Tide")
            clock.misset(to: clock.now + 86400)
            let run = try await engine.sync(
                "owned", "imdb_id,tmdb_id,title\ntt1,11,Pier\ntt2,12,Tide", options: PropertyTests.anyway)
            #expect(run.counts.removed == 2)
            #expect(try await arrivals(in: engine) == ["Tide 2027-01-15", "Pier always"])
        }
    }

    @Test func aCorrectedTitleIsNoNewFilmButOneThatReturnsIs() async throws {
        try await TestEngine.run(TestEngine.feeds("owned\nmatch = best", "all"), clock: clock) { engine in
            try await engine.sync("all", "imdb_id,title,year\ntt1,Pier,1999\ntt2,Tide,2001")
            try await engine.sync("owned", "title,year\npier,1999\nTide,2001")
            try await engine.sync("owned", "title,year\nPier,1999", options: PropertyTests.anyway)
            try await engine.sync("owned", "title,year\nPier,1999\nTide,2001")
            #expect(try await arrivals(in: engine) == ["Tide 2027-01-15", "Pier always"])
        }
    }

    @Test func aFeedThatIsAddedAgainStartsAfresh() async throws {
        try await TestEngine.run(TestEngine.feeds("owned"), clock: clock) { engine in
            try await engine.sync("owned", "imdb_id,title\ntt1,Pier")
            try await engine.sync("owned", "imdb_id,title\ntt1,Pier\ntt2,Tide")
            try await engine.reconfigure("")
            _ = try await engine.engine.scheduler.remove("owned")
            try await engine.reconfigure(TestEngine.feeds("owned"))
            try await engine.sync("owned")
            #expect(try await arrivals(in: engine) == ["Pier always", "Tide always"])
        }
    }
}
