import Configuration
import Encodings
import FoundationEssentials
import MovieModel
import Notifying
import Testing

@testable import TestSupport

@Suite struct ReceiverTests {
    private let time = Date(timeIntervalSince1970: 1_800_000_000)

    private func event(titles: [String], count: Int? = nil) -> Event {
        let movies = titles.map { ["title": $0, "year": 2003] as JSON }
        let data: JSON = [
            "query": "good_ones", "count": count ?? titles.count, "movies": movies, "ids": Array(0..<(count ?? 1)),
        ]
        return Event(id: 7, kind: .entered, time: time, data: data)
    }

    private func send(
        _ event: Event, as service: ReceiverSettings.Service, signingSecret: String? = nil, status: Int = 200
    ) throws -> (
        request: LoopbackServer.Request, answer: Receiver.Answer
    ) {
        let server = LoopbackServer { _ in .response(status, headers: ["Location": "/elsewhere"]) }
        var settings = ReceiverSettings(name: "test")
        settings.service = service
        settings.url = "\(server.url)/hidden"
        settings.signingSecret = signingSecret
        let answer = try Receiver(settings).send(Notice(event), at: time)
        #expect(server.requests.count == 1)
        return (try #require(server.requests.first), answer)
    }

    @Test func titlesStayText() throws {
        let hostile = event(titles: ["@everyone *[x](http://a)* <!here> &\nMore"])
        let discord = try #require(JSON(parsing: send(hostile, as: .discord).request.body))
        #expect(discord["content"].string?.contains(#"\@everyone \*\[x\]\(http\://a\)\* \<!here\> &"#) == true)
        #expect(discord["content"].string?.split(separator: "\n").count == 2)
        #expect(discord["allowed_mentions"].text == #"{"parse":[]}"#)
        #expect(try send(hostile, as: .slack).request.body.contains("&lt;!here&gt; &amp;"))

        let plain = event(titles: ["Pier", "Tide"], count: 3)
        let ntfy = try send(plain, as: .ntfy).request
        #expect(ntfy.headers["title"] == "3 movies entered good_ones")
        #expect(ntfy.body == "Pier (2003)\nTide (2003)\nand 1 more")
        let gotify = try send(plain, as: .gotify).request
        #expect(gotify.target == "/hidden/message")
        #expect(JSON(parsing: gotify.body)?["message"].string == ntfy.body)
        #expect(try JSON(parsing: send(plain, as: .apprise).request.body)?["body"].string == ntfy.body)
    }

    @Test(arguments: ["*", "&", "映", "e\u{301}\u{301}"]) func aHugeEventStaysWithinEachLimit(letter: String) throws {
        let huge = event(titles: Array(repeating: String(repeating: letter, count: 900), count: 100), count: 90_000)
        let content = try JSON(parsing: send(huge, as: .discord).request.body)?["content"].string ?? ""
        #expect((300...2000).contains(content.utf16.count))
        #expect(content.hasSuffix(" more"))
        #expect(try send(huge, as: .ntfy).request.body.utf8.count <= 4096)
        let webhook = try send(huge, as: .webhook).request.body
        #expect(webhook.utf8.count <= 20_000)
        #expect(JSON(parsing: webhook)?["data"]["count"].integer == 90_000)
    }

    @Test(arguments: ["password", "whsec_c2VzYW1lLTQy", "whsec_", "not Base64, though it is long enough for a key"])
    func aWeakSigningSecretSendsNothing(secret: String) throws {
        let server = LoopbackServer { _ in .response(200) }
        var settings = ReceiverSettings(name: "test")
        settings.url = server.url
        settings.signingSecret = secret
        let answer = try Receiver(settings).send(Notice(event(titles: ["Pier"])), at: time)
        #expect(answer.failure?.code == .secret)
        #expect(server.requests.isEmpty)
    }

    @Test func aWebhookIsSignedAsOpenSSLWouldSignIt() throws {
        let secret = "whsec_c2VzYW1lLTQyLXNlc2FtZS00Mi1zZXNhbWU="
        let request = try send(event(titles: ["Pier"]), as: .webhook, signingSecret: secret).request
        let folder = try Folder()
        try folder.write("signed", "\(request.headers["webhook-id"] ?? "").1800000000.\(request.body)")
        let expected = try shell(
            "openssl dgst -sha256 -hmac sesame-42-sesame-42-sesame -binary signed | base64", in: folder
        ).output
            .trimmed
        #expect(request.headers["webhook-signature"] == "v1,\(expected)")
        #expect(request.headers["webhook-timestamp"] == "1800000000")
    }

    @Test func onlyASuccessIsOne() throws {
        let event = event(titles: ["Pier"])
        #expect(try send(event, as: .discord, status: 204).answer.failure == nil)
        #expect(try send(event, as: .apprise, status: 204).answer.failure?.code == .httpStatus)
        #expect(try send(event, as: .webhook, status: 302).answer.failure?.code == .httpStatus)
    }

    @Test func eachServiceIsAskedAsItWants() throws {
        let event = event(titles: ["Pier"])
        let discord = try send(event, as: .discord).request
        #expect(discord.target == "/hidden?wait=true")
        #expect(discord.headers["user-agent"]?.hasPrefix("DiscordBot (") == true)
        #expect(try send(event, as: .apprise).request.target == "/hidden?tag=all")
        #expect(try JSON(parsing: send(event, as: .gotify).request.body)?["priority"].integer == 5)
    }
}
