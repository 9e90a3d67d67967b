import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct DetailTests {
    private let tmdb = MockTMDB()
    private let clock = ManualClock()
    private let others = TestEngine.feeds("films") + "[query known]\nmin-votes = 8\nmin-rating = 7\n"

    private func withFilms(_ keys: String = "", _ body: (TestEngine) async throws -> Void) async throws {
        let folder = try Folder()
        try folder.write("secrets/tmdb", MockTMDB.key)
        try folder.write("films", ratedFilms(1...10))
        try await TestEngine.run(others + tmdb.feed(query: "known", keys), in: folder, clock: clock) {
            test async throws in
            try await test.sync("films")
            try await body(test)
        }
    }

    private func fetched(by test: TestEngine, afterDays days: Double = 0) async throws -> [Int] {
        clock.advance(to: clock.now + days * 86400)
        try await test.sync("details")
        return tmdb.takeAnswered().sorted()
    }

    private func waitForDetails(in test: TestEngine, count: Int) async throws {
        while true {
            let seen = test.engine.mainContext.didSave.generation
            if try await test.list().count(where: { $0.overview != nil }) == count { return }
            try await test.engine.mainContext.didSave.wait(after: seen)
        }
    }

    @Test func itAddsAndRemovingItGivesBackWhatWas() async throws {
        try await withFilms { test async throws in
            let before = try await test.list()
            #expect(try await fetched(by: test) == [8, 9, 10])
            let film = try await test.show("tt9")
            let fields = [
                "title", "rating", "votes", "tmdb_id", "certification", "digital_date", "countries", "services",
                "runtime_minutes",
            ]
            #expect(fields.map { film[$0] }.json.text == #"["Film 9",7.5,9,5009,"R","2004-02-03",["KR"],[],null]"#)

            try await test.sync("films", ratedFilms(1...9))
            #expect(try await test.list().count == 9)
            try await test.reconfigure(others)
            _ = try await test.engine.scheduler.remove("details")
            #expect(try await test.list() == Array(before.dropFirst()))
            #expect(
                try await test.sql("SELECT (SELECT count(*) FROM fetched) + (SELECT count(*) FROM member)") == "[[0]]")
        }
    }

    @Test func offersAgeFirstAndFormerMembersAreDropped() async throws {
        tmdb.change { $0.services[9] = ["Netflix"] }
        try await withFilms { test async throws in
            #expect(try await fetched(by: test) == [8, 9, 10])
            #expect(try await fetched(by: test, afterDays: 6) == [])
            #expect(try await fetched(by: test, afterDays: 2) == [9])
            try await test.sync("films", ratedFilms(1...10).replacing("7.5,8", with: "5,8"))
            #expect(try await fetched(by: test, afterDays: 23) == [9, 10])
            #expect(try await test.show("tt8")["overview"] == .null)
        }
    }

    @Test func aChangeLaterOnTheSameDayIsNotMissed() async throws {
        try await withFilms { test async throws in
            _ = try await fetched(by: test)
            tmdb.change { $0.changes = [9] }
            #expect(try await fetched(by: test) == [9])
            #expect(try await fetched(by: test) == [])
            #expect(try await fetched(by: test, afterDays: 1) == [9])
        }
    }

    @Test func nothingOutlastsSixMonthsWithoutAKey() async throws {
        try await withFilms { test async throws in
            let before = try await test.list()
            _ = try await fetched(by: test)
            try test.folder.write("secrets/tmdb", "revoked-key")
            clock.advance(to: clock.now + 170 * 86400)
            #expect(try await test.sync("details").outcome == .failed)
            #expect(try await test.show("tt9")["overview"] != .null)
            clock.advance(to: clock.now + 6 * 86400)
            try await waitForDetails(in: test, count: 0)
            #expect(try await test.list() == before)
        }
    }

    @Test func anotherRegionOrLanguageFetchesAgain() async throws {
        try await withFilms { test async throws in
            _ = try await fetched(by: test)
            try await test.reconfigure(others + tmdb.feed(query: "known", "region = de\nlanguage = de_de"))
            #expect(try await fetched(by: test) == [8, 9, 10])
            let film = try await test.show("tt9")
            #expect(
                [film["overview"], film["certification"], film["services"]].json.text
                    == #"["A plot in de-DE.","12",["Mediathek"]]"#)
        }
    }

    @Test func aNewMemberIsFetchedWithoutWaitingForTheInterval() async throws {
        try await withFilms("interval = 1w") { test async throws in
            try await waitForDetails(in: test, count: 3)
            try await test.sync("films", ratedFilms(1...11))
            try await waitForDetails(in: test, count: 4)
            #expect(tmdb.takeAnswered().sorted() == [8, 9, 10, 11])
        }
    }

    @Test(arguments: [
        MockTMDB.film(3).text, "", "{}", #"{"id":5009}"#, "<html>Sign in</html>", #"{"id":5009,"title":"Cut"#,
    ])
    func aBadAnswerChangesNothing(body: String) async throws {
        try await withFilms { test async throws in
            _ = try await fetched(by: test)
            let before = try await test.list()
            tmdb.change { $0.faults[9] = [.keptAlive(200, body: body)] }
            clock.advance(to: clock.now + 31 * 86400)
            let run = try await test.sync("details")
            #expect(run.counts.rejected == 1)
            #expect(run.counts.unchanged == 2)
            #expect(try await test.problems("details").first?.message.hasPrefix("tt0000009: ") == true)
            #expect(try await test.list() == before)
        }
    }

    @Test func aServerOfWebPagesFailsTheRunAndIsNotRemembered() async throws {
        try await withFilms { test async throws in
            try await test.sync("films", ratedFilms(1...40))
            tmdb.change { for film in 1...40 { $0.faults[film] = [.keptAlive(404, body: "<html>")] } }
            #expect(try await test.sync("details").error?.code == .notAFeed)
            tmdb.change { $0.faults = [:] }
            #expect(try await fetched(by: test) == Array(8...40))
        }
    }

    @Test func itFindsFilmsIfIMDbIDsStopWorking() async throws {
        tmdb.change { $0.takesIMDbIDs = false }
        try await withFilms { test async throws in
            #expect(try await fetched(by: test) == [8, 9, 10])
            #expect(try await test.show("tt9")["tmdb_id"].integer == 5009)
        }
    }
}
