import Encodings
import FoundationEssentials
import Glibc
import Testing

@testable import TestSupport

@Suite struct NotificationTests {
    private func ratings(_ pier: Int, _ tide: Int = 5) -> String {
        "imdb_id,title,imdb_rating\ntt1,Pier,\(pier)\ntt2,Tide,\(tide)"
    }

    private func titles(_ request: LoopbackServer.Request) -> [String?] {
        JSON(parsing: request.body)?["data"]["movies"].elements.map { $0["title"].string } ?? []
    }

    @Test func anEventOutlastsADeadReceiverAndAKill() throws {
        let server = LoopbackServer { _ in .reset }
        let daemon = try TestDaemon(feed: "films.csv")
        try daemon.folder.write("films.csv", ratings(6))
        try daemon.sync()
        try daemon("save", "good", "--min-rating", "7")
        try daemon("notify", "hook", "\(server.url)/hidden", "--query", "good")
        try daemon.folder.write("films.csv", ratings(8))
        try daemon.sync()

        try daemon.waitForStatus { $0.receivers[0].error != nil }
        #expect(try daemon("status", "--check").output.contains("notify hook, with 1 waiting"))
        #expect(try daemon.curl("/metrics").body.contains("moviesync_notify_healthy{receiver=\"hook\"} 0"))
        #expect(try !daemon("status", "--json").output.contains(":\(server.port)"))
        daemon.stop(with: SIGKILL)
        #expect(try !daemon.log.readToEnd().text.contains("hidden"))
        let failed = server.requests

        server.answer { _ in .response(204) }
        try daemon.start()
        try daemon.waitForStatus { $0.receivers[0].delivered == 1 && $0.isHealthy }
        daemon.stop()
        try daemon.start()
        // Events go in order, so once this one has come, nothing before it is going to.
        try daemon.folder.write("films.csv", ratings(8, 9))
        try daemon.sync()
        server.waitForRequests(failed.count + 2)
        let delivered = Array(server.requests.dropFirst(failed.count))
        #expect(delivered.map(titles) == [["Pier"], ["Tide"]])
        #expect(delivered[0].headers["webhook-id"] == failed[0].headers["webhook-id"])
        #expect(try daemon("events", "--json").lines.count == 2)
    }

    @Test func aReceiverThatHangsHoldsUpNeitherImportsNorOthers() throws {
        let hanging = LoopbackServer { _ in .stall() }
        let phone = LoopbackServer { _ in .ok("thanks") }
        let receivers =
            "[notify slow]\nurl = \(hanging.url)\nfeeds = yes\n[notify phone]\ntype = ntfy\nurl = ${secret:phone}\nfeeds = yes"
        let daemon = try TestDaemon(feed: "films.csv", receivers)
        try daemon.folder.write("secrets/phone", "\(phone.url)/topic")
        try daemon.sync()
        hanging.waitForRequests(1)
        try daemon.folder.write("films.csv", ratings(6))
        #expect(try daemon.sync().outcome == .imported)
        phone.waitForRequests(2)
        #expect(
            phone.requests.map { $0.headers["title"] } == ["The feed films is failing", "The feed films works again"])
        #expect(try daemon("test-notify", "phone").output == "Delivered, with HTTP 200.\nthanks\n")
        #expect(daemon.stop() == 0)
    }

    @Test(arguments: [
        (404, "Check the url and the type."), (503, "Check that it runs and can be reached from here, and test again."),
    ])
    func aFailedTestPromisesNoOtherTry(status: Int, hint: String) throws {
        let server = LoopbackServer { _ in .response(status) }
        let daemon = try TestDaemon(feed: "films.csv", "[notify hook]\nurl = \(server.url)\nfeeds = yes")
        let answer = try JSON(parsing: daemon("test-notify", "hook", "--json").output)
        #expect(answer?["error"]["hint"].string == hint)
    }

    @Test func itBacksOffAndObeysRetryAfter() async throws {
        let server = LoopbackServer { _ in .response(500) }
        let clock = ManualClock()
        try await TestEngine.run(
            "[notify hook]\nurl = \(server.url)\nfeeds = yes\n" + TestEngine.feeds("a"), clock: clock
        ) { test async throws in
            try await test.sync("a")
            var waits: [Double] = []
            while waits.count < 4 {
                let seen = test.engine.scheduler.activity.generation
                guard let next = try await test.engine.status().receivers[0].nextTry, next > clock.now else {
                    try await test.engine.scheduler.activity.wait(after: seen)
                    continue
                }
                waits.append(next.timeIntervalSince(clock.now))
                if waits.count == 3 { server.answer { _ in .response(429, headers: ["Retry-After": "600"]) } }
                clock.advance(to: next)
            }
            #expect(waits == [2, 4, 8, 600])
        }
    }

    @Test func aMessageThatWaitsOutlastsAnyNumberOfEvents() throws {
        let hook = LoopbackServer { _ in .response(500) }
        let daemon = try TestDaemon(feed: "films.json", "[notify hook]\nurl = \(hook.url)\nfeeds = yes")
        try daemon.sync()
        daemon.stop()
        let flood = "INSERT INTO event (type, subject, time, bytes, data) VALUES ('query.left', 'q', 0, 40000000, '{}')"
        try shell("sqlite3 state/movies.db \"\(flood)\"", in: daemon.folder)
        try daemon.start()
        try daemon.folder.write("films.json", films(1...2))
        try daemon.sync()
        #expect(try daemon.status.receivers[0].waiting == 2)
    }

    @Test func whatAppriseHasPartlyDeliveredIsNotSentAgain() throws {
        let server = LoopbackServer { _ in .response(424) }
        let daemon = try TestDaemon(feed: "films.csv")
        for (number, rows) in [ratings(6), ratings(8), ratings(8, 9)].enumerated() {
            try daemon.folder.write("films.csv", rows)
            try daemon.sync()
            guard number == 0 else { continue }
            try daemon("save", "good", "--min-rating", "7")
            try daemon("notify", "all", server.url, "--type", "apprise", "--query", "good")
        }
        server.waitForRequests(2)
        try #require(server.requests.map { $0.body.contains("Tide") } == [false, true])
        try daemon.waitForStatus { $0.receivers[0].waiting == 0 && !$0.isHealthy }
        server.answer { _ in .ok("") }
        try daemon("test-notify", "all")
        #expect(try daemon.status.isHealthy)
    }

    @Test func aDiscordWebhookThatIsGoneIsLeftAlone() throws {
        let server = LoopbackServer { _ in .response(404) }
        let daemon = try TestDaemon(
            feed: "missing.csv", "[notify chat]\ntype = discord\nurl = \(server.url)\nfeeds = yes")
        try daemon.sync()
        try daemon.waitForStatus { $0.receivers[0].error != nil }
        #expect(try #require(daemon.status.receivers[0].nextTry) > Date.now + 86400)
    }
}
