import Encodings
import FoundationEssentials
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// The finer points of HTTP.
@Suite struct ProtocolTests {
    private func withFeed(
        at url: String, _ keys: String = "", clock: ManualClock = ManualClock(),
        _ body: (TestEngine) async throws -> Void
    ) async throws {
        try await TestEngine.run("[feed a]\nurl = \(url)\nretries = 0\n\(keys)", clock: clock, body)
    }

    @Test func aValidatorGoesOnlyToTheAddressThatGaveIt() async throws {
        let server = LoopbackServer()
        try await withFeed(at: "\(server.url)/latest") { engine async throws in
            for (day, outcome) in [(1, Run.Outcome.imported), (1, .notModified), (2, .imported)] {
                server.answer { request in
                    if request.target == "/latest" { return .response(302, headers: ["Location": "/\(day)"]) }
                    if request.headers["if-none-match"] != nil { return .response(304) }
                    return .ok(films(1...day), headers: ["ETag": "\"same\""])
                }
                #expect(try await engine.sync("a").outcome == outcome)
            }
            let conditional = server.requests.filter { $0.headers["if-none-match"] != nil }
            #expect(conditional.map(\.target) == ["/1"])
        }
    }

    @Test(arguments: ["cat in", "gzip <in", "zip -q a.zip in; cat a.zip"]) func gzipIsAskedForAndUndone(packer: String)
        async throws
    {
        let folder = try Folder()
        try folder.write("in", films(1...3))
        let body = try shell("(\(packer)) | gzip", in: folder).bytes
        let server = LoopbackServer { _ in .response(200, headers: ["Content-Encoding": "gzip"], body: body) }
        try await withFeed(at: server.url) { engine async throws in
            #expect(try await engine.sync("a").counts.added == 3)
            #expect(server.requests[0].headers["accept-encoding"] == "gzip")
        }
    }

    @Test func anUnknownCodingIsNamed() async throws {
        let server = LoopbackServer { _ in .ok("\u{1B}xyz", headers: ["Content-Encoding": "br"]) }
        try await withFeed(at: server.url) { engine async throws in
            let message = try await engine.sync("a").error?.message
            #expect(message?.contains("Content-Encoding \"br\"") == true)
        }
    }

    @Test(arguments: [
        #"<?page=2>; title="a <b>; rel=prev, c"; rel="next""#, #"<?page=9>; title="; rel=next", <?page=2>; REL=Next"#,
        #"<?page=2>; title="say \"<\""; rel="last next""#,
    ]) func theNextLinkIsFoundAmongQuotedParameters(link: String) async throws {
        let server = LoopbackServer { .ok(films([$0.page]), headers: $0.page == 1 ? ["Link": link] : [:]) }
        try await withFeed(at: server.url) { engine async throws in
            try await engine.sync("a")
            #expect(server.requests.map(\.page) == [1, 2])
        }
    }

    @Test func aPasswordInTheURLStaysWithItsOrigin() async throws {
        let (server, other) = (LoopbackServer(), LoopbackServer { _ in .ok(films([3])) })
        server.answer { [home = server.url, away = other.url] request in
            switch request.target {
            case "/": .response(302, headers: ["Location": "\(home)/1"])
            case "/1": .ok(films([1]), headers: ["Link": "<\(home)/2>; rel=next"])
            default: .ok(films([2]), headers: ["Link": "<\(away)/3>; rel=next"])
            }
        }
        try await withFeed(at: server.url.replacing("//", with: "//me:p%40ssword@") + "/") { engine async throws in
            #expect(try await engine.sync("a").counts.added == 3)
            #expect(
                server.requests.map { $0.headers["authorization"] }
                    == Array(repeating: "Basic bWU6cEBzc3dvcmQ=", count: 3))
            #expect(other.requests.map { $0.headers["authorization"] } == [nil])
        }
    }

    @Test func aRetryAfterDateIsReadByTheServersClock() async throws {
        let headers = ["Date": "Sat, 01 Jan 2000 00:00:00 GMT", "Retry-After": "Sat, 01 Jan 2000 00:10:00 GMT"]
        let server = LoopbackServer { _ in .response(429, headers: headers) }
        try await withFeed(at: server.url) { engine async throws in
            let message = try await engine.sync("a").error?.message
            #expect(message?.contains("asks to wait 10 min") == true)
        }
    }

    @Test func aProxysStatus203IsASuccess() async throws {
        let server = LoopbackServer { _ in .response(203, body: Array(films(1...2).utf8)) }
        try await withFeed(at: server.url) { engine async throws in
            let run = try await engine.sync("a")
            #expect(run.counts.added == 2)
        }
    }

    @Test func aStuckETagIsPassedOverNowAndThen() async throws {
        let (server, clock) = (LoopbackServer(), ManualClock())
        try await withFeed(at: server.url, clock: clock) { engine async throws in
            var added: [Int] = []
            for count in 1...4 {
                server.answer { request in
                    if request.headers["if-none-match"] != nil { return .response(304) }
                    return .ok(films(1...count), headers: ["ETag": "\"stuck\""])
                }
                added.append(try await engine.sync("a").counts.added)
                clock.advance(to: clock.now + 4 * 86400)
            }
            #expect(added == [1, 0, 2, 0])
        }
    }

    @Test func aFetchThatDribblesOnEndsAtItsDeadline() async throws {
        let server = LoopbackServer { _ in .stall(after: Array("HTTP/1.1 200 OK\r\n\r\ntitle\n".utf8)) }
        try await withFeed(at: server.url, "stall-timeout = 1h\nfetch-timeout = 200ms") { engine async throws in
            let error = try #require(await engine.sync("a").error)
            #expect(error.code == .stalled)
            #expect(error.description.contains("fetch-timeout"))
        }
    }

    @Test(arguments: ["truncate -s 40", "sed -i s/Pier/Peer/"]) func aDamagedSpoolFileIsFetchedAgain(damage: String)
        async throws
    {
        let folder = try Folder()
        try IMDbFiles.write(to: folder)
        let server = LoopbackServer {
            .file((try? contents(of: folder["imdb\($0.target.dropLast(3))"])) ?? [], for: $0)
        }
        try await withFeed(at: server.url, "preset = imdb") { engine async throws in
            try await engine.sync("a")
            try shell("\(damage) state/spool/a/title.basics.tsv.gz", in: engine.folder)
            try IMDbFiles.write(to: folder) { $1.replacing("7.5|1200", with: "7.7|5000") }
            #expect(try await engine.sync("a").outcome == .imported)
            #expect(try await engine.list("min_votes=5000").map(\.title) == ["North Pier"])
        }
    }

    @Test func theTimeInAServersGzipDoesNotMakeAnAnswerNew() async throws {
        let packed = try shell("printf 'title\\nPier\\n' | gzip", in: Folder()).bytes
        let server = LoopbackServer()
        try await withFeed(at: server.url) { engine async throws in
            for (second, outcome) in [(1, Run.Outcome.imported), (2, .notModified)] {
                let body = packed.prefix(4) + [UInt8(second), 0, 0, 0] + packed.dropFirst(8)
                server.answer { _ in .response(200, headers: ["Content-Encoding": "gzip"], body: Array(body)) }
                #expect(try await engine.sync("a").outcome == outcome)
            }
        }
    }

    @Test func aCharacterSetThatIsSentAsACodingIsIgnored() async throws {
        let server = LoopbackServer { _ in .ok(films(1...2), headers: ["Content-Encoding": "ISO-8859-1"]) }
        try await withFeed(at: server.url) { engine async throws in
            #expect(try await engine.sync("a").counts.added == 2)
        }
    }
}
