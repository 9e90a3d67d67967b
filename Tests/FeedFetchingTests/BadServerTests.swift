import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel
import SyncAPI
import Synchronization
import Testing

@testable import TestSupport

@Suite struct BadServerTests {
    typealias Reply = LoopbackServer.Reply

    @Test func noBadAnswerRemovesAnythingOrHidesTheNextGoodOne() throws {
        let folder = try Folder()
        try folder.write("in", "title\n" + (1...3000).map { "Other \($0)\n" }.joined())
        let gzip = try shell("gzip <in", in: folder).bytes
        let tag = ["ETag": "\"same\""]
        let answers: [(Reply, Failure.Code)] = [
            (.reset, .connection), (.stall(), .stalled),
            (.stall(after: Array("HTTP/1.1 200 OK\r\n\r\ntitle\nOther\n".utf8)), .stalled),
            (.response(404), .httpStatus), (.response(401), .httpStatus),
            (.response(500, body: Array("title\nOther".utf8)), .httpStatus),
            (.response(429), .rateLimited), (.response(202, body: Array("title\nOther".utf8)), .emptyResponse),
            (.ok(""), .emptyResponse),
            (.response(204), .emptyResponse), (.ok("<html><body>Sign in</body></html>", headers: tag), .notAFeed),
            (.ok(#"{"success":false,"status_message":"No"}"#, headers: tag), .notAFeed),
            (.ok("[{\"title\":\"Other\"},", headers: tag), .cutShort),
            (.response(302, headers: ["Location": "/again"]), .redirect),
            (.response(302, headers: ["Location": "file://\(folder["in"])"]), .redirect),
            (.ok("title\nOther", headers: ["Link": "<file://\(folder["in"])>; rel=\"next\""]), .redirect),
            (.response(200, body: Array("title\nOther\nMore\n".utf8), cutAt: 12), .cutShort),
            (.response(206, headers: ["Content-Range": "bytes 0-10/99"], body: Array("title\nOther".utf8)), .cutShort),
            (.response(200, headers: tag, body: gzip.dropLast(4)), .corruptArchive),
            (.response(200, headers: tag, body: gzip.dropLast(8) + [1, 2, 3, 4] + gzip.suffix(4)), .corruptArchive),
            (.ok(String(repeating: "title\n", count: 20_000)), .tooLarge),
        ]
        let server = LoopbackServer { _ in .ok(films(1...3)) }
        let daemon = try TestDaemon(feed: server.url, "stall-timeout = 2s\nbatch-size = 10\nmax-size = 100K")
        try daemon.sync()
        for (index, (reply, code)) in answers.enumerated() {
            let before = try daemon.status.token
            server.answer { _ in reply }
            let error = try #require(daemon.sync().error)
            #expect(error.code == code && error.hint != nil, "answer \(index): \(error)")
            let status = try daemon.status
            #expect(status.token == before && !status.isHealthy && status.feeds[0].lastRun?.error == error)
            try daemon.log.read(through: error.message)

            server.answer { request in
                request.headers["if-none-match"] == "\"same\"" ? .response(304) : .ok(films(1...3, edition: index + 1))
            }
            #expect(try daemon.sync().counts.updated == 3, "after answer \(index)")
        }
    }

    @Test func aRefusedConnectionFails() throws {
        let (socket, port) = LoopbackServer.bound()
        #expect(
            try TestDaemon(feed: "http://127.0.0.1:\(port)/").sync().error?.message.contains("cannot connect") == true)
        extendLifetime(socket)
    }

    @Test(
        arguments: [
            ("2", true, "films", nil), ("2", false, "films", .tls), ("-1", true, "films", .tls),
            ("2", true, "down", .redirect),
        ] as [(String, Bool, String, Failure.Code?)])
    func tlsIsVerifiedAndNeverGivenUp(days: String, isTrusted: Bool, path: String, code: Failure.Code?) throws {
        let (folder, plain) = (try Folder(), LoopbackServer { _ in .ok(films(1...2)) })
        try folder.write(
            "films", "HTTP/1.0 200 OK\r\nContent-Length: \(films(1...2).utf8.count)\r\n\r\n\(films(1...2))")
        try folder.write("down", "HTTP/1.0 302 Found\r\nContent-Length: 0\r\nLocation: \(plain.url)/\r\n\r\n")
        try shell(
            """
            openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -subj /CN=test -addext subjectAltName=IP:127.0.0.1 |
            openssl x509 -req -signkey key -days \(days) -copy_extensions copy -out cert
            """, in: folder)
        let server = try Child([
            "sh", "-c", "cd \(folder.path); exec openssl s_server -accept 127.0.0.1:0 -key key -cert cert -HTTP",
        ])
        try server.output.read(through: "ACCEPT ")
        let daemon = try TestDaemon(
            feed: "https://\(server.output.read(through: "\n"))/\(path)", isTrusted ? "ca-file = \(folder["cert"])" : ""
        )
        #expect(
            try daemon.sync().error?.code == code && daemon.status.movies == (code == nil ? 2 : 0)
                && plain.requests.isEmpty)
        server.stop()
    }

    @Test func httpsToAPlainServerSaysWhatToChange() throws {
        let plain = try TestDaemon("[daemon]\nlisten = 127.0.0.1:0")
        let url = try #require(plain.status.port?.url).replacing("http:", with: "https:")
        let daemon = try TestDaemon(feed: url, "[notify hook]\nurl = \(url)\nfeeds = yes")
        #expect(try daemon.sync().error?.hint?.contains("plain HTTP") == true)
        #expect(try daemon("test-notify", "hook").output.contains("plain HTTP"))
        plain.stop()
    }

    @Test func passingFaultsAreRetriedAndRetryAfterIsObeyed() throws {
        let times = Mutex<[ContinuousClock.Instant]>([])
        let server = LoopbackServer { _ in
            let count = times.withLock { times in
                times.append(.now)
                return times.count
            }
            return count == 1
                ? .response(503, headers: ["Retry-After": "-5"])
                : count == 2 ? .response(429, headers: ["Retry-After": "2"]) : .ok(films(1...2))
        }
        let daemon = try TestDaemon(feed: server.url, "retries = 3")
        #expect(try daemon.sync().outcome == .imported)
        #expect(times.withLock { $0.count == 3 && $0[2] - $0[1] >= .seconds(2) })
        server.answer { _ in .response(404) }
        #expect(try daemon.sync().outcome == .failed && server.requests.count == 4)
    }

    @Test func aLongRetryAfterEndsTheRunAndDefersTheWholeHostWithinACap() throws {
        let server = LoopbackServer { _ in .response(429, headers: ["Retry-After": "99999999999"]) }
        let first = "[feed a]\nurl = \(server.url)/a\ninterval = 1min\nretries = 3\n"
        let daemon = try TestDaemon(first)
        try daemon.log.read(through: "run 1 failed")
        try daemon.configure(first + "[feed b]\nurl = \(server.url)/b\ninterval = 1min")
        try daemon("reload")
        for feed in try daemon.status.feeds {
            #expect((20_000...21_600).contains(try #require(feed.nextRun).timeIntervalSinceNow))
        }
        #expect(server.requests.count == 1)
    }

    @Test(arguments: [("Fri, 01 Jan 2100 00:00:00 GMT", false), ("Sat, 01 Jan 2000 00:00:00 GMT", true)])
    func onlyAPastLastModifiedIsAValidator(date: String, isSent: Bool) throws {
        let server = LoopbackServer { _ in .ok(films(1...2), headers: ["Last-Modified": date]) }
        let daemon = try TestDaemon(feed: server.url)
        try daemon.sync()
        server.answer { _ in .ok(films(1...3), headers: ["Last-Modified": date]) }
        #expect(
            try daemon.sync().counts.added == 1 && (server.requests[1].headers["if-modified-since"] != nil) == isSent)
    }

    @Test func aHeldRunsAdditionsDoNotReleaseItsRemovals() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", films(1...100))
            for _ in 0..<2 { #expect(try await engine.sync("a", films(101...500)).counts.held == 100) }
        }
    }

    @Test func suspiciousSnapshotsAreHeldUntilAccepted() throws {
        let server = LoopbackServer()
        let daemon = try TestDaemon(feed: server.url)
        func sync(_ text: String, _ flag: String = "--wait") throws -> [Int] {
            server.serve(text)
            let run = try daemon.sync(flag)
            #expect((run.outcome == .held) == (run.counts.held > 0))
            return [run.counts.held, try daemon.status.movies]
        }
        #expect(try sync(films(1...100)) == [0, 100])
        #expect(try sync(films(1...75)) == [0, 75])
        #expect(try sync("[]") == [75, 75] && daemon.status.feeds[0].lastRun?.error?.code == .emptySnapshot)
        #expect(
            try sync(films(Array(1...40) + [200], edition: 1)) == [35, 76]
                && daemon.status.feeds[0].lastRun?.counts.updated == 40)
        #expect(try daemon("status").output.contains("35 of its 75") && daemon("status", "--check").status == 1)
        #expect(try sync(films(1...2), "--accept-removals") == [74, 76], "an approval does not cover a worse answer")
        #expect(try sync(films(1...2)) == [74, 76])
        #expect(
            try sync(films(1...2), "--accept-removals") == [0, 2]
                && server.requests.last?.headers["if-none-match"] != nil)
        #expect(try sync(films(1...1)) == [0, 1] && daemon.status.isHealthy)
    }
}
