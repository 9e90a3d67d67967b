import Encodings
import FoundationEssentials
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct FetchingTests {
    typealias Reply = LoopbackServer.Reply

    @Test(arguments: ["unchanged", "changed", "wrong offset", "no bytes"]) func aDownloadResumesOnlyWhereThatIsRight(
        twist: String
    ) throws {
        let (old, new) = (Array(films(1...200).utf8), Array(films(201...500).utf8))
        let server = LoopbackServer { .file(old, for: $0, cutAt: 3000) }
        let daemon = try TestDaemon(feed: server.url)
        #expect(try daemon.sync().error?.code == .cutShort)
        daemon.stop(with: SIGKILL)
        try daemon.start()
        server.answer { request in
            guard request.headers["range"] != nil, twist.contains(" ") else {
                return .file(twist == "changed" ? new : old, for: request)
            }
            let range = twist == "no bytes" ? [:] : ["Content-Range": "bytes 2000-\(old.count - 1001)/\(old.count)"]
            return .response(
                twist == "no bytes" ? 416 : 206, headers: range,
                body: twist == "no bytes" ? [] : Array(old[2000..<old.count - 1000]))
        }
        #expect(try daemon.sync().counts.added == (twist == "changed" ? 300 : 200))
        #expect(
            server.requests.map { $0.headers["range"] } == [nil, "bytes=3000-"] + (twist.contains(" ") ? [nil] : []))
    }

    @Test func maxDownloadRateHolds() throws {
        let server = LoopbackServer { _ in .ok(films(1...500)) }
        #expect(
            try TestDaemon(feed: server.url, "max-download-rate = \(films(1...500).utf8.count)").sync().seconds >= 1)
        extendLifetime(server)
    }

    static func page(_ number: Int, of total: Int, style: String) -> Reply {
        let list = films(number * 10..<number * 10 + 2)
        return switch style {
        case "tmdb":
            .ok(#"{"page":\#(number),"results":\#(list),"total_pages":\#(total)}"#, headers: ["ETag": "\"\(number)\""])
        case "trakt": .ok(list, headers: ["X-Pagination-Page": "\(number)", "X-Pagination-Page-Count": "\(total)"])
        default:
            .ok(
                list,
                headers: [
                    "Link": "</first>; rel=\"first\""
                        + (number < total ? ", <?kept=1&page=\(number + 1)>; rel=\"next\"" : "")
                ])
        }
    }

    @Test(arguments: ["tmdb", "trakt", "link"]) func nothingIsRemovedUnlessEveryPageArrives(style: String) throws {
        let server = LoopbackServer { Self.page($0.page, of: 3, style: style) }
        let daemon = try TestDaemon(feed: "\(server.url)/list?kept=1")
        #expect(try daemon.sync().counts.added == 6 && server.requests.last?.target == "/list?kept=1&page=3")
        #expect(try daemon.sync().outcome == .notModified && server.requests.count == 6)
        for bad in [Reply.response(500), .ok("<html></html>"), Self.page(1, of: 3, style: style)] {
            server.answer { $0.page == 2 ? bad : Self.page($0.page, of: 3, style: style) }
            #expect(try daemon.sync().error?.message.contains("page 2") == true && daemon.status.movies == 6)
        }
        server.answer { Self.page($0.page, of: 3, style: style) }
        try daemon.configure("[feed films]\nurl = \(server.url)/list?kept=1\nmax-pages = 2")
        try daemon("reload")
        #expect(try daemon.sync().counts.read == 4 && daemon.status.movies == 6)
        server.answer { Self.page($0.page, of: 2, style: style) }
        #expect(try daemon.sync().counts.removed == 2)
    }

    @Test(arguments: [
        (2, #"{"page":2,"total_pages":0,"results":[]}"#), (3, #"{"results":[]}"#),
        (2, #"{"page":2,"total_pages":3,"results":[]}"#),
    ]) func aPageThatComesEmptyRemovesNothing(number: Int, body: String) throws {
        let server = LoopbackServer { Self.page($0.page, of: 3, style: "tmdb") }
        let daemon = try TestDaemon(feed: server.url)
        try daemon.sync()
        server.answer { $0.page == number ? .ok(body) : Self.page($0.page, of: 3, style: "tmdb") }
        #expect(try daemon.sync().counts.removed == 0 && daemon.status.movies == 6)
    }

    @Test func anUnchangedFirstPageDoesNotHideANewSecondOne() throws {
        let server = LoopbackServer { _ in .ok(films(1...2), headers: ["ETag": "\"1\""]) }
        let daemon = try TestDaemon(feed: server.url)
        try daemon.sync()
        let headers = ["ETag": "\"1\"", "Link": "<?page=2>; rel=next"]
        server.answer { request in
            if request.page == 2 { return .ok(films(3...3)) }
            return request.headers["if-none-match"] == nil
                ? .ok(films(1...2), headers: headers) : .response(304, headers: headers)
        }
        #expect(try daemon.sync().counts.added == 1)
    }

    @Test func aDatedAddressFallsBackToYesterday() throws {
        let server = LoopbackServer()
        server.answer { [unowned server] _ in
            server.requests.count == 1 ? .response(403) : .ok("{\"id\":5,\"original_title\":\"Pier\"}\n{\"id\":6}\n")
        }
        let daemon = try TestDaemon(feed: "\(server.url)/{date:%Y-%m-%d}", "preset = tmdb-export")
        #expect(try daemon.sync().counts.added == 2 && daemon.json("show", "tmdb:5")["title"].string == "Pier")
        let days = server.requests.compactMap { "\($0.target.dropFirst())T00:00:00Z".json.date }
        #expect(days[0].timeIntervalSince(days[1]) == 86400 && (-86500...0).contains(days[0].timeIntervalSinceNow))
    }

    @Test func eachOfIMDbsFilesIsSkippedOnItsOwn() throws {
        let folder = try Folder()
        try IMDbFiles.write(to: folder)
        let server = LoopbackServer { request in
            .file((try? execute("gzip", "-nc", folder["imdb\(request.target.dropLast(3))"]).bytes) ?? [], for: request)
        }
        let daemon = try TestDaemon(feed: server.url, "preset = imdb")
        #expect(try daemon.sync().counts.added == 3 && daemon.sync().outcome == .notModified)
        try IMDbFiles.write(to: folder) { $1.replacing("7.5|1200", with: "7.7|5000") }
        #expect(
            try daemon.sync().parts.map(\.isModified) == [false, true]
                && daemon.json("show", "tt1")["votes"].integer == 5000)
        #expect(server.requests.dropFirst(2).allSatisfy { $0.headers["if-none-match"] != nil })
    }

    @Test func secretsReachOnlyTheirOrigin() throws {
        let secret = "hunter2-Zx9"
        let (server, other) = (LoopbackServer(), LoopbackServer { _ in .ok(films(1...2)) })
        let daemon = try TestDaemon(feed: "\(server.url)/list?k=${secret:key}", "header = X-Key: ${secret:key}")
        #expect(try daemon.sync().error?.code == .secret)
        try daemon.folder.write("secrets/key", "\(secret)\r\n")
        let answers: [(Reply, Run.Outcome)] = [
            (.response(302, headers: ["Location": other.url]), .imported),
            (.ok(films(3...3), headers: ["Link": "<\(other.url)/2>; rel=next"]), .imported),
            (.response(302, headers: ["Location": "\(other.url)/?k=\(secret)"]), .failed),
            (.ok(films(4...4), headers: ["Link": "<\(other.url)/?k=\(secret)>; rel=next"]), .failed),
            (.response(401, body: Array("{\"message\":\"bad key \(secret)\"}".utf8)), .failed),
            (.ok("{\"error\":\"bad key \(secret)\"}"), .failed),
        ]
        for (reply, outcome) in answers {
            server.answer { _ in reply }
            #expect(try daemon.sync().outcome == outcome)
        }
        #expect(server.requests.allSatisfy { $0.headers["x-key"] == secret && $0.target.hasSuffix(secret) })
        #expect(other.requests.count == 2 && !"\(other.requests)".contains(secret))
        var shown = try ["/v1/status", "/v1/runs", "/metrics", "/v1/feeds/films/problems"].map {
            try daemon.curl($0).body
        }.joined()
        daemon.stop()
        shown += try daemon.log.readToEnd().text
        #expect(shown.contains("bad key [secret]") && !shown.contains(secret))
        #expect(try execute("grep", "-rl", secret, daemon.folder["state"]).output == "")
    }
}
