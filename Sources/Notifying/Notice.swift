import Configuration
import Encodings
import FoundationEssentials
import MovieModel

/// One thing to tell, in the form that each service takes.
package struct Notice: Sendable {
    /// The same at every try, and another for every event of any store.
    let id: String
    let isTest: Bool
    private let message: Message
    private let payload: JSON

    package init(_ event: Event) {
        id = "msg_\(event.id)_\(Digest.of(event.json.text).prefix(16))"
        isTest = false
        message = Message(event)
        payload = Self.trimmed(event)
    }

    package init(testing receiver: String, at time: Date) {
        id = "msg_test_\(UInt64.random(in: 0 ... .max))"
        isTest = true
        message = Message(title: "A test from moviesync", text: "Notifications for \(receiver) will arrive like this.")
        payload = ["id": 0, "type": "test", "timestamp": time, "data": ["receiver": receiver] as JSON]
    }

    func request(for service: ReceiverSettings.Service) -> (body: String, headers: [String]) {
        let body: JSON
        var headers = ["Content-Type: application/json"]
        switch service {
        case .ntfy:
            // The title has only our own words and a name from the configuration, so it is safe in a header.
            return (message.body(within: 4096), ["Content-Type: text/plain; charset=utf-8", "Title: \(message.title)"])
        case .webhook:
            body = payload
        case .discord:
            let title = "**\(Self.withoutMarkdown(message.title))**\n"
            let text = message.body(within: 2000 - title.utf8.count, escaping: Self.withoutMarkdown)
            body = ["content": title + text, "allowed_mentions": ["parse": [String]()] as JSON]
            headers.append("User-Agent: DiscordBot (moviesync, \(Product.version))")
        case .slack:
            let text = message.body(within: 3000) {
                $0.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(">", with: "&gt;")
            }
            body = ["text": "\(message.title)\n\(text)", "mrkdwn": false, "unfurl_links": false]
        case .gotify:
            // At the default of 0, Android shows no alert.
            body = ["title": message.title, "message": message.body(within: 4096), "priority": 5]
        case .apprise:
            body = ["title": message.title, "body": message.body(within: 4096), "format": "text"]
        }
        return (body.text, headers)
    }

    /// The colon is escaped too, so that an address in a title is no link.
    private static func withoutMarkdown(_ text: String) -> String {
        text.unicodeScalars.map { #"\*_~`|>#-[]()<@:"#.unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
    }

    /// Receivers expect under 20 kB. The count stays whole, and `/v1/events` has the rest.
    private static func trimmed(_ event: Event) -> JSON {
        var event = event
        guard event.data["movies"] != .null else { return event.json }
        var movies = event.data["movies"].elements[...]
        event.data["ids"] = Array(event.data["ids"].elements.prefix(500)).json
        event.data["movies"] = .array([])
        var room = 20_000 - event.json.text.utf8.count
        var kept: [JSON] = []
        while let movie = movies.popFirst(), case let size = movie.text.utf8.count + 1, size < room {
            room -= size
            kept.append(movie)
        }
        event.data["movies"] = .array(kept)
        return event.json
    }
}
