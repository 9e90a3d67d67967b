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

    @Test func atMostAThousandCausesAreListed() throws {
        let read = try preview("title,type\nPier,movie\n" + (1...1200).map { "Thing,sort \($0)\n" }.joined())
        #expect(read.summary.counts.filtered == 1200)
        #expect(read.problems.count == 1000)
    }

    @Test func oneCauseIsOneProblemWithItsCountAndLines() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            let rows = (1...50).map { "Film \($0),\($0.isMultiple(of: 2) ? "soon \($0)" : "1999")\n" }
            let run = try await engine.sync("a", "title,year\n" + rows.joined() + "One,Too,Many\n")
            let problems = try await engine.problems("a")
            #expect(run.counts.warnings == 25)
            #expect(problems.map(\.count) == [25, 1])
            #expect(problems[0].message == #""soon 2" is not a year"#)
            #expect(problems[0].lines == Array(stride(from: 3, through: 41, by: 2)))
        }
    }
}
