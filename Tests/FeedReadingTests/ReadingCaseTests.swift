import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// The inputs in Tests/Cases/reading, which names alone would read wrongly, against `expected.json`.
@Suite struct ReadingCaseTests {
    static let folder = "\(Folder.repository)/Tests/Cases/reading"
    static let cases = (try? contents(of: "\(folder)/expected.json")).flatMap { JSON(parsing: $0) }?.elements ?? []

    @Test func theCasesAreFound() { #expect(Self.cases.count == 28) }

    @Test(arguments: cases.compactMap { $0["file"].string }) func imports(file: String) async throws {
        let expected = try #require(Self.cases.first { $0["file"].string == file })
        let preset = expected["preset"].string.map { "preset = \($0)" } ?? ""
        try await TestEngine.run("[feed case]\nurl = \(Self.folder)/\(file)\n\(preset)") { engine in
            let run = try await engine.sync("case")
            #expect(run.outcome == .imported)
            for count in expected["counts"].members { #expect(run.json[count.key] == count.value, "\(count.key)") }
            var movies = try await engine.list().map(\.json)
            for wanted in expected["movies"].elements {
                let match = movies.firstIndex { movie in wanted.members.allSatisfy { movie[$0.key] == $0.value } }
                movies.remove(at: try #require(match, "\(wanted.text) in \(movies.json.text)"))
            }
            #expect(movies.isEmpty)
            if let phrase = expected["problem"].string {
                #expect(try await engine.problems("case").contains { $0.message.contains(phrase) })
            }
        }
    }
}
