import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Answers that would blank a field, and approvals that must not reach further than what was shown.
@Suite struct HeldImportTests {
    static let approve = SyncOptions(acceptRemovals: true)
    static let imdb = "[feed imdb]\npreset = imdb\nurl = imdb\n"

    private func table(_ header: String, rows: Int = 40, _ rest: (Int) -> String) -> String {
        (["imdb_id,title,\(header)"] + (1...rows).map { "tt\($0),Film \($0),\(rest($0))" }).joined(separator: "\n")
    }

    private func writeIMDb(titles: Int, ratings: Int, to folder: Folder, year: String = "2003", score: String = "7.5|9")
        throws
    {
        try IMDbFiles.write(to: folder) { name, text in
            let header = String(text.prefix { $0 != "\n" })
            let ids = (0..<(name == "title.basics" ? titles : ratings)).map { "\ntt\(($0 + 1).padded(to: 7))|" }
            let rest = name == "title.basics" ? "movie|Pier|Pier|0|\(year)|\\N|95|Drama" : score
            return header + ids.map { $0 + rest }.joined()
        }
    }

    @Test(arguments: [3, 40], [("rating", ""), ("spalte", "7"), ("rating", "high")])
    func aColumnThatIsEmptiedRenamedOrUnreadableIsHeld(rows: Int, column: (name: String, value: String)) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", table("rating", rows: rows) { _ in "7" })
            for _ in 0..<2 {
                let run = try await engine.sync("a", table(column.name, rows: rows) { _ in column.value })
                #expect(run.outcome == .held)
                #expect(run.counts.held == rows)
                #expect(run.error?.message.contains("rating") == true)
                #expect(try await engine.list("min_rating=7").count == rows)
            }
            #expect(try await engine.sync("a", options: Self.approve).counts.updated == rows)
            #expect(try await engine.sync("a").outcome == .notModified)
        }
    }

    @Test(arguments: ["cast", "genres", "year", "tmdb_id", "screen"]) func aLargeLossOfAnyFieldIsHeld(column: String)
        async throws
    {
        let value: (Int) -> String = { ["cast", "genres"].contains(column) ? "Name" : "\(1950 + $0)" }
        try await TestEngine.run(TestEngine.feeds("a\nextra.screen = screen")) { engine in
            try await engine.sync("a", table(column, value))
            #expect(try await engine.sync("a", table(column) { $0 > 20 ? "" : value($0) }).outcome == .held)
            #expect(try await engine.sync("a", table(column) { $0 > 35 ? "" : value($0) }).counts.updated == 5)
        }
    }

    @Test func aFieldThatTheSettingsDropIsNotHeld() async throws {
        try await TestEngine.run(TestEngine.feeds("a\nextra.screen = screen")) { engine in
            try await engine.sync("a", table("rating,screen") { "7,\($0)" })
            try await engine.reconfigure(TestEngine.feeds("a\nfield.rating ="))
            #expect(try await engine.sync("a").counts.updated == 40)
        }
    }

    @Test func aChangeOfFormatIsHeldEvenInAWindow() async throws {
        try await TestEngine.run(TestEngine.feeds("a\nmode = window")) { engine in
            try await engine.sync("a", films(1...3))
            let run = try await engine.sync("a", "imdb_id,title,year\ntt9,Service Unavailable,2000")
            #expect(run.outcome == .held)
            #expect(try await engine.list().count == 3)
            #expect(try await engine.sync("a", options: Self.approve).counts.added == 1)
        }
    }

    @Test(arguments: [("2003", "high|many"), ("2003", "7.5|\\N"), ("2003", "cut"), ("\\N", "7.5|9")])
    func imdbFilesWhoseValuesAreLostAreHeld(year: String, score: String) async throws {
        try await TestEngine.run(Self.imdb) { engine in
            try writeIMDb(titles: 40, ratings: 40, to: engine.folder)
            try await engine.sync("imdb")
            try writeIMDb(titles: 40, ratings: 40, to: engine.folder, year: year, score: score)
            #expect(try await engine.sync("imdb").outcome == .held)
            #expect(try await engine.list("min_votes=9&min_rating=7&year=2003").count == 40)
        }
    }

    @Test func imdbCreditsWhosePeopleAreLostAreHeldButAPartMayBeDropped() async throws {
        try await TestEngine.run(Self.imdb + "parts = all") { engine in
            try IMDbFiles.write(to: engine.folder)
            try await engine.sync("imdb")
            try IMDbFiles.write(to: engine.folder) { $0 == "title.principals" ? $1.replacing("|nm", with: "|x") : $1 }
            #expect(try await engine.sync("imdb").outcome == .held)
            try await engine.reconfigure(Self.imdb)
            #expect(try await engine.sync("imdb").outcome == .imported)
        }
    }

    @Test func approvingLostRatingsApprovesNoRemovalOfTitles() async throws {
        try await TestEngine.run(Self.imdb) { engine in
            try writeIMDb(titles: 40, ratings: 40, to: engine.folder)
            try await engine.sync("imdb")
            try writeIMDb(titles: 40, ratings: 0, to: engine.folder)
            #expect(try await engine.sync("imdb").outcome == .held)
            try writeIMDb(titles: 0, ratings: 0, to: engine.folder)
            #expect(try await engine.sync("imdb", options: Self.approve).outcome == .held)
            #expect(try await engine.list("min_votes=1").count == 40)
        }
    }

    @Test func approvingRemovalsApprovesNoLossOfRatings() async throws {
        try await TestEngine.run(Self.imdb) { engine in
            try writeIMDb(titles: 40, ratings: 40, to: engine.folder)
            try await engine.sync("imdb")
            try writeIMDb(titles: 20, ratings: 20, to: engine.folder)
            #expect(try await engine.sync("imdb").counts.held == 20)
            try writeIMDb(titles: 20, ratings: 0, to: engine.folder)
            #expect(try await engine.sync("imdb", options: Self.approve).outcome == .held)
            #expect(try await engine.list("min_votes=1").count == 40)
        }
    }

    @Test func aHeldRunIsNoBaseline() async throws {
        try await TestEngine.run(Self.imdb) { engine in
            try writeIMDb(titles: 40, ratings: 40, to: engine.folder)
            try await engine.sync("imdb")
            try writeIMDb(titles: 0, ratings: 0, to: engine.folder)
            #expect(try await engine.sync("imdb").outcome == .held)
            try writeIMDb(titles: 40, ratings: 0, to: engine.folder)
            #expect(try await engine.sync("imdb").outcome == .held)
            #expect(try await engine.list("min_votes=1").count == 40)
        }
    }

    @Test func anAnswerOfMostlyRejectedRecordsDoesNotDisarmTheGuard() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", table("rating") { _ in "7" })
            #expect(try await engine.sync("a", table("rating") { $0 == 1 ? "7" : "7,8,9" }).counts.rejected == 39)
            #expect(try await engine.sync("a", table("rating") { $0 == 1 ? "7" : "" }).outcome == .held)
        }
    }

    @Test(arguments: ["window", "snapshot"]) func filmsThatTakeTheirValuesWithThemAreNoLoss(mode: String) async throws {
        func list(_ numbers: ClosedRange<Int>) -> String {
            "imdb_id,rating\n" + numbers.map { "tt\($0),\($0 <= 12 ? "7" : "")\n" }.joined()
        }
        try await TestEngine.run(TestEngine.feeds("a\nmode = \(mode)")) { engine in
            try await engine.sync("a", list(1...50))
            #expect(try await engine.sync("a", list(13...62)).counts.added == 12)
        }
    }
}
