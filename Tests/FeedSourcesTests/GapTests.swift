import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Pages that arrive whole and still do not add up to the list.
@Suite struct GapTests {
    typealias Reply = LoopbackServer.Reply

    static func trakt(_ numbers: [Int], page: Int?, of count: Int?, items: Int? = nil, edition: Int = 0) -> Reply {
        let headers = ["X-Pagination-Page": page, "X-Pagination-Page-Count": count, "X-Pagination-Item-Count": items]
        return .ok(films(numbers, edition: edition), headers: headers.compactMapValues { $0.map(String.init) })
    }

    static func tmdb(_ numbers: [Int], page: Int, of count: Int?) -> Reply {
        let total = count.map { #","total_pages":\#($0)"# } ?? ""
        return .ok(#"{"page":\#(page),"results":\#(films(numbers))\#(total)}"#)
    }

    static let whole: [[Int]] = [[1, 2], [3, 4], [5, 6]]

    /// In each of these the film 7 is new, and at least one of the first six is missing.
    static let flawed: [String: [Reply]] = [
        "overlap": [trakt([7, 1], page: 1, of: 3), trakt([1, 4], page: 2, of: 3), trakt([5, 6], page: 3, of: 3)],
        "no count": [trakt([7, 1], page: 1, of: nil), trakt([3, 4], page: 2, of: nil), trakt([], page: 3, of: nil)],
        "no count in the body": [tmdb([7, 1], page: 1, of: nil), tmdb([3, 4], page: 2, of: nil)],
        "no numbers at all": [trakt([7, 1], page: nil, of: nil), trakt([7, 1], page: nil, of: nil)],
        "count too high": (1...9).map { trakt($0 == 1 ? [7, 1] : [], page: $0, of: 9) },
        "last page empty": [tmdb([7, 1], page: 1, of: 2), tmdb([], page: 2, of: 2)],
        "last page missing": [tmdb([7, 1], page: 1, of: 2)],
        "count changes": [tmdb([7, 1], page: 1, of: 3), tmdb([3, 4], page: 2, of: 2)],
        "total changes": [trakt([7, 1], page: 1, of: 2, items: 3), trakt([3, 4], page: 2, of: 2, items: 4)],
        "link lost": [.ok(#"{"results":\#(films([7, 1])),"total_results":6}"#)],
        "total not reached": [trakt([7, 1], page: 1, of: 2, items: 4), trakt([3], page: 2, of: 2, items: 4)],
    ]

    private func withList(_ keys: String = "", _ body: (TestEngine, LoopbackServer) async throws -> Void) async throws {
        let server = LoopbackServer { Self.trakt(Self.whole[$0.page - 1], page: $0.page, of: 3) }
        try await TestEngine.run("[feed a]\nurl = \(server.url)\nretries = 0\n\(keys)") { engine in
            #expect(try await engine.sync("a").counts.added == 6)
            try await body(engine, server)
        }
    }

    @Test(arguments: flawed.keys.sorted()) func aGapImportsRemovesNothingAndSaysSo(name: String) async throws {
        let pages = try #require(Self.flawed[name])
        try await withList { engine, server async throws in
            server.answer { $0.page <= pages.count ? pages[$0.page - 1] : .response(404) }
            let run = try await engine.sync("a")
            #expect(run.outcome == .imported)
            #expect(run.counts.added == 1)
            #expect(run.counts.removed == 0)
            #expect(run.summary.contains("not removed"))
            #expect(try await engine.problems("a").first?.message.contains("not removed") == true)

            server.answer { Self.trakt($0.page == 1 ? [1, 7] : [3], page: $0.page, of: 2) }
            #expect(try await engine.sync("a").counts.removed == 4)
        }
    }

    @Test func aGapStillShowsWhenTheSameAnswerComesAgain() async throws {
        try await withList { engine, server async throws in
            server.answer { Self.trakt([1, $0.page + 1], page: $0.page, of: 2) }
            try await engine.sync("a")
            let again = try await engine.sync("a")
            #expect(again.outcome == .notModified)
            #expect(again.gap?.contains("overlap") == true)
        }
    }

    @Test func pagesThatAnnounceFilmsAndHaveNoneFail() async throws {
        try await withList { engine, server async throws in
            server.answer { Self.tmdb([], page: $0.page, of: 3) }
            #expect(try await engine.sync("a").error?.code == .paging)
        }
    }

    @Test(arguments: [Reply.response(403), .response(500), .response(204), .ok("<html>"), .ok(#"{"error":"no"}"#)])
    func aFileThatOnlyCallsItselfPageOneImports(second: Reply) async throws {
        let server = LoopbackServer { $0.page == 1 ? Self.tmdb([1, 2], page: 1, of: nil) : second }
        try await TestEngine.run("[feed a]\nurl = \(server.url)\nretries = 0") { engine async throws in
            #expect(try await engine.sync("a").counts.added == 2)
        }
    }

    @Test func linksAreFollowedThroughEmptyPagesWhateverTheirNumbers() async throws {
        let server = LoopbackServer { request in
            let body = #"{"page":1,"results":\#(films([1, 4].filter { $0 == request.page }))}"#
            return .ok(body, headers: request.page < 4 ? ["Link": "<?page=\(request.page + 1)>; rel=next"] : [:])
        }
        try await TestEngine.run("[feed a]\nurl = \(server.url)") { engine async throws in
            #expect(try await engine.sync("a").counts.added == 2)
        }
    }

    @Test func aFilmGoesOnceThreeAnswersInARowHaveLackedIt() async throws {
        try await withList { engine, server async throws in
            var removed: [Int] = []
            // The film 3 is always missing, and the film 4 comes back once. The same answer again counts for nothing.
            for (edition, second) in [(1, [2]), (1, [2]), (2, [2, 4]), (3, [2]), (4, [2]), (5, [2])] {
                let pages = [[1, 2], second + [5], [6]]
                server.answer { Self.trakt(pages[$0.page - 1], page: $0.page, of: 3, edition: edition) }
                removed.append(try await engine.sync("a", options: SyncOptions(force: true)).counts.removed)
            }
            #expect(removed == [0, 0, 0, 1, 0, 1])
        }
    }

    @Test func aListThatIsCutOffNeverLosesAFilm() async throws {
        try await withList("max-pages = 3") { engine, server async throws in
            for edition in 1...4 {
                server.answer { Self.trakt([$0.page + 10], page: $0.page, of: 9, edition: edition) }
                #expect(try await engine.sync("a").counts.removed == 0)
            }
        }
    }

    @Test(arguments: ["reader = tmdb", ""]) func tmdbsPagesEndAt500(key: String) async throws {
        let server = LoopbackServer { $0.page > 500 ? .response(422) : Self.tmdb([$0.page], page: $0.page, of: 900) }
        try await TestEngine.run("[feed a]\nurl = \(server.url)/?page=499\nretries = 0\n\(key)") { engine in
            let run = try await engine.sync("a")
            #expect(run.counts.added == 2)
            #expect(run.summary.contains("page 500"))
            #expect(server.requests.count == (key.isEmpty ? 3 : 2))
        }
    }
}
