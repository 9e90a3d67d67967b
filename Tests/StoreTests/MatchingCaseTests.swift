import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// The inputs in Tests/Cases/matching, against `expected.json`.
@Suite struct MatchingCaseTests {
    static let folder = "\(Folder.repository)/Tests/Cases/matching"
    static let cases = (try? contents(of: "\(folder)/expected.json")).flatMap { JSON(parsing: $0) }?.elements ?? []

    private static func section(_ name: String, file: JSON, keys: JSON = .null) -> String {
        "[feed \(name)]\nurl = \(folder)/\(file.string ?? "")\n"
            + keys.members.map { "\($0.key) = \($0.value.string ?? "")\n" }.joined()
    }

    @Test func namesGiveTheirFilms() async throws {
        let expected = try #require(Self.cases.first { $0["names"] != .null })
        try await TestEngine.run(Self.section("catalogue", file: expected["catalogue"])) { engine in
            try await engine.sync("catalogue")
            for name in expected["names"].members {
                let match = try await engine.match(name.key)
                #expect(
                    (match.movie?.ids.imdb?.description ?? match.confidence.rawValue) == name.value.string,
                    "\(name.key)")
                guard let movie = match.movie else { continue }
                #expect(try await engine.search(name.key).first == movie, "\(name.key)")
            }
        }
    }

    @Test(arguments: cases.compactMap { $0["feed"].string }, [["catalogue", "list"], ["list", "catalogue"]])
    func feedsJoinTheirFilms(file: String, order: [String]) async throws {
        let expected = try #require(Self.cases.first { $0["feed"].string == file })
        let feeds =
            Self.section("catalogue", file: expected["catalogue"])
            + Self.section("list", file: expected["feed"], keys: expected["keys"])
        try await TestEngine.run(feeds) { engine in
            for feed in order { try await engine.sync(feed) }
            let movies = try await engine.list("feed=list").map(\.json)
            let wanted = expected["movies"].nonNull?.elements ?? expected["joins"].elements.map { ["imdb_id": $0] }
            #expect(movies.count == wanted.count)
            for fields in wanted {
                #expect(
                    movies.contains { movie in fields.members.allSatisfy { movie[$0.key] == $0.value } },
                    "\(fields.text)")
            }
        }
    }
}
