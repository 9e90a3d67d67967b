import MovieModel
import Testing

@testable import TestSupport

@Suite struct DissentTests {
    private func list(_ ratings: [Int], withIDs: Bool = true) -> String {
        "imdb_id,title,year,my rating\n"
            + ratings.enumerated().map { "\(withIDs ? "tt\($0 + 1)" : ""),Film \($0),2001,\($1)\n" }.joined()
    }

    @Test(arguments: [true, false]) func aPartnersRatingsAreHeldUntilTheyHaveAProfile(withIDs: Bool) async throws {
        try await TestEngine.run(TestEngine.feeds("mine", "hers\nmatch = best")) { test in
            try await test.sync("mine", list([10, 8, 7, 6, 9, 5]))
            let run = try await test.sync("hers", list([3, 8, 10, 6, 4, 5], withIDs: withIDs))
            #expect(run.outcome == .held && run.error?.hint?.contains("profile=NAME") == true)
            #expect(try await test.sql("SELECT count(*) FROM entries") == "[[6]]")

            try await test.reconfigure(TestEngine.feeds("mine", "hers\nmatch = best\nprofile = anna"))
            #expect(try await test.sync("hers").outcome == .imported)
            #expect(try await test.show("tt1")["my_rating"].number == 10)
        }
    }

    @Test func thePersonsOwnSecondListIsNotHeldAndAnyCanBeApproved() async throws {
        try await TestEngine.run(TestEngine.feeds("mine", "stars", "old")) { test async throws in
            try await test.sync("mine", list([10, 8, 7, 6, 9, 5]))
            #expect(try await test.sync("stars", list([9, 8, 8, 6, 3, 6])).outcome == .imported)
            #expect(try await test.sync("old", list([1, 1, 1, 1, 1, 1])).outcome == .held)
            #expect(try await test.sync("old", options: SyncOptions(acceptRemovals: true)).outcome == .imported)
        }
    }
}
