import Encodings
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

/// The inputs in Tests/Cases, each of a kind that has broken other importers, against `expected.json`.
@Suite struct CaseTests {
    static let folder = "\(Folder.repository)/Tests/Cases"
    static let cases = (try? contents(of: "\(folder)/expected.json")).flatMap { JSON(parsing: $0) }?.elements ?? []

    static func files(with key: String) -> [String] {
        cases.filter { $0[key] != .null }.compactMap { $0["file"].string }
    }

    func expected(_ file: String) throws -> JSON { try #require(Self.cases.first { $0["file"].string == file }) }

    @Test(arguments: files(with: "movies")) func imports(file: String) async throws {
        let expected = try expected(file)
        let encoding = expected["encoding"].string ?? ""
        try await TestEngine.run("[feed case]\nurl = \(Self.folder)/\(file)\nencoding = \(encoding)") { engine in
            let run = try await engine.sync("case").json
            for count in expected["counts"].members { #expect(run[count.key] == count.value, "\(count.key)") }
            var movies = try await engine.list().map(\.json)
            for wanted in expected["movies"].elements {
                let match = movies.firstIndex { movie in wanted.members.allSatisfy { movie[$0.key] == $0.value } }
                movies.remove(at: try #require(match, "\(wanted.text)"))
            }
            #expect(movies.isEmpty)
            if expected["problem_lines"] != .null {
                #expect(
                    try await Set(engine.problems("case").flatMap(\.lines)).sorted().json == expected["problem_lines"]
                )
            }
        }
    }

    @Test(arguments: files(with: "fails")) func failsAndRemovesNothing(file: String) async throws {
        let phrases = [
            "cut-short.json": ["ends early", "line 1"], "sign-in-page.json": ["HTML page, not a feed"],
            "api-error.json": ["no list of records", "The key is not valid."],
            "renamed-columns.csv": ["no title or id column", "Bezeichnung", "field.title"],
        ]
        try await TestEngine.run(TestEngine.feeds("case")) { engine in
            try await engine.sync("case", films(1...3))
            let run = try await engine.sync("case", contents(of: "\(Self.folder)/\(file)").text)
            #expect(run.outcome == .failed)
            for phrase in try #require(phrases[file]) { #expect(run.error?.description.contains(phrase) == true) }
            #expect(try await engine.list().count == 3)
        }
    }

    @Test func searches() async throws {
        let expected = try expected("search-titles.json")
        try await TestEngine.run("[feed case]\nurl = \(Self.folder)/search-titles.json") { engine in
            try await engine.sync("case")
            for query in expected["first_result"].members {
                #expect(try await engine.search(query.key).first?.title == query.value.string, "\(query.key)")
            }
            for text in expected["no_result_and_no_error"].strings { #expect(try await engine.search(text).isEmpty) }
        }
    }
}
