import Catalogue
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct HistoryTests {
    private func lines(_ changes: [Change]) -> [String] {
        changes.map { "\($0.json["change"].string ?? "") \($0.id) \($0.json["into"].integer ?? 0)" }
    }

    @Test func aMergeNamesOnlyAMovieWhoseLineComes() async throws {
        try await TestEngine.run(TestEngine.feeds("tmdb", "imdb")) { engine in
            try await engine.sync("tmdb", "tmdb_id,title\n603,Matrix\n9,Other")
            let before = try await engine.token
            try await engine.sync("imdb", "imdb_id,tmdb_id\ntt1,\ntt2,")
            try await engine.sync("imdb", "imdb_id,tmdb_id\ntt1,603\ntt2,")
            // This client has the merge, and stops before the line of the movie that it names.
            let early = try await engine.changes(since: before)
            try #require(lines(early).first == "merge 1 3")

            try await engine.sync("tmdb", "tmdb_id,title\n9,Other")
            try await engine.sync("imdb", "imdb_id,tmdb_id\ntt2,")
            #expect(
                try await lines(engine.changes(since: Token(parsing: early[0].token))) == ["delete 3 0", "upsert 4 0"])
            #expect(try await lines(engine.changes(since: before)).first == "delete 1 0")
        }
    }
}
