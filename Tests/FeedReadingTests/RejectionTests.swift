import MovieModel
import Testing

@testable import TestSupport

@Suite struct RejectionTests {
    @Test func anyNumberOfRejectedRecordsKeepTheirListings() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", "id,title\n" + (1...10_020).map { "\($0),Film\n" }.joined())
            let broken = (2...10_020).map { "\($0),Film,and,more\n" }.joined()
            let run = try await engine.sync("a", "id,title\n1,Film,and,more\n1,Mended\n" + broken)
            #expect(run.outcome == .imported)
            #expect(run.counts.rejected == 10_020)
            #expect(run.counts.updated == 1)
            #expect(run.counts.removed == 0)
        }
    }
}
