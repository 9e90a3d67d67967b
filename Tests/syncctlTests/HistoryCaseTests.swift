import Encodings
import Testing

@testable import TestSupport

/// The inputs in Tests/Cases/histories, which are what people and their trackers keep, against `expected.json`.
@Suite struct HistoryCaseTests {
    static let folder = "\(Folder.repository)/Tests/Cases/histories"
    static let cases = (try? contents(of: "\(folder)/expected.json")).flatMap { JSON(parsing: $0) } ?? .null

    static func areEqual(_ first: JSON, _ second: JSON) -> Bool {
        first.number.map { $0 == second.number } ?? (first == second)
    }

    @Test func theCasesAreFound() { #expect(Self.cases.members.count == 35) }

    @Test(arguments: cases.members.map(\.key)) func previews(file: String) throws {
        let expected = Self.cases[file]
        let wanted = expected["want"]
        let keys = expected["keys"].strings.flatMap { ["--set", $0] }
        let result = try Child(
            ["\(Child.programs)/syncctl", "preview", "\(Self.folder)/\(file)", "--all", "--json"] + keys,
            environment: ["TZ": expected["env"]["TZ"].string ?? "UTC"]
        ).finish()
        if expected["or_refused"] != .null, result.status == 1 {
            let hint = expected["or_refused"].string == nil ? "format = text" : "save it as CSV"
            #expect((result.output + result.errors).contains(hint))
            return
        }
        let preview = result.json
        var movies = preview["movies"].elements
        if expected["seen"] != .null {
            let seen = movies.filter { $0["seen"].boolean == true }.compactMap { $0["title"].string }
            #expect(Set(seen) == Set(expected["seen"].strings))
        }
        for movie in wanted["movies"].elements {
            let match = movies.firstIndex { found in movie.members.allSatisfy { Self.areEqual(found[$0.key], $0.value) }
            }
            movies.remove(at: try #require(match, "\(movie.text) in \(movies.json.text)"))
        }
        #expect(movies.isEmpty)
        for count in wanted["counts"].members { #expect(preview[count.key] == count.value, "\(count.key)") }
        if wanted["problems"] != .null { #expect(!preview["problems"].elements.isEmpty) }
    }

    @Test func netflixsHistoryMayHaveItsOwnersColumns() throws {
        let daemon = try TestDaemon(starts: false)
        let text = "DATE,TITLE,Note\n6/20/25,Harbour: Season 1: Pilot,\n6/19/25,Pier,Again"
        let movies = try daemon.json("preview", daemon.folder.write("NetflixViewingHistory.csv", text))["movies"]
        #expect(movies.elements.map { $0["last_watched"].string } == ["2025-06-19"])
    }

    @Test func aListOfWhatNetflixOffersHasNoViewings() throws {
        let daemon = try TestDaemon(starts: false)
        let file = try daemon.folder.write("netflix.csv", "Title,Date,Genre\nPier,2019-06-19,Drama")
        #expect(try daemon.json("preview", file)["movies"].elements.map { $0["seen"].boolean } == [false])
    }

    @Test func aLinkToLetterboxdDoesNotMakeASheetItsExport() throws {
        let daemon = try TestDaemon()
        #expect(try daemon("add", "sheet", "\(Self.folder)/letterboxd-link-column.csv").status == 0)
        try daemon.sync()
        #expect(try daemon.json("show", "Heat")["my_rating"].number == 9)
    }
}
