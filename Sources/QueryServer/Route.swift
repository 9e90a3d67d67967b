import Encodings
import LinuxSystem
import MovieModel
import Queries
import SyncAPI
import SyncEngine

/// One operation of the API. The router and the OpenAPI description are both made from these.
struct Route: Sendable {
    enum Access {
        /// Whoever can open the socket, and the port's clients.
        case anyone
        /// The socket's readers, and the port's clients.
        case published
        /// The socket's readers.
        case local
        /// Root and the daemon's own user.
        case owner
    }

    let method: String
    /// A segment in braces stands for any; at the end of the path it takes the rest, slashes and all.
    let path: String
    let summary: String
    /// A route is on the port only if it says so.
    var access: Access = .local
    var parameters: [Parameter] = []
    var requestSchema: String?
    let response: (type: ContentType, schema: JSON)
    let handle: @Sendable (Call) async throws -> Void

    var subjectName: String? {
        path.split(separator: "/").first { $0.hasPrefix("{") }.map { String($0.dropFirst().dropLast()) }
    }

    /// What stands for the braces in `requested`, or an empty string if there are none; nil if it is another path.
    func subject(in requested: String) -> String? {
        guard let open = path.firstIndex(of: "{"), let close = path.firstIndex(of: "}") else {
            return requested == path ? "" : nil
        }
        let head = path[..<open]
        let tail = path[close...].dropFirst()
        guard requested.hasPrefix(head), requested.hasSuffix(tail), requested.count > head.count + tail.count else {
            return nil
        }
        let subject = requested.dropFirst(head.count).dropLast(tail.count)
        return subjectName == "id" || !subject.contains("/") ? String(subject) : nil
    }
}

enum ContentType: String {
    case json = "application/json"
    case lines = "application/x-ndjson"
    case metrics = "text/plain; version=0.0.4; charset=utf-8"
    case text = "text/plain; charset=utf-8"
    case rss = "application/rss+xml; charset=utf-8"
    case database = "application/vnd.sqlite3"
}

/// A request that has found its route.
struct Call: Sendable {
    private static let heartbeat: Duration = .seconds(10)

    let engine: Engine
    /// Where it reads the store.
    let context: MainContext
    let exchange: Exchange
    /// The feed or movie in the path.
    let subject: String
    var arguments: Arguments
    /// Whether the client is one of the port's, or a user who may not read.
    let isOutsider: Bool

    func reply(_ value: some JSONRepresentable, status: Int = 200) { exchange.reply(value.json, status: status) }

    /// Reads one snapshot, with the movies as the profile in the request sees them.
    func read<Result: Sendable>(in lane: MainContext.Lane = .list, _ body: @Sendable (StoreReader) throws -> Result)
        async throws -> Result
    {
        try await context.read(in: lane) { store in try store.snapshot(for: arguments.profiles[0]) { try body(store) } }
    }

    /// For an answer that may name files and servers.
    func discreet(_ value: some JSONRepresentable, as disclosure: Disclosure) -> JSON {
        isOutsider ? disclosure.apply(to: value.json) : value.json
    }

    func reply(_ body: Exchange.Body, as type: ContentType) {
        exchange.respond(Exchange.Head(status: 200, contentType: type.rawValue), body)
    }

    func beginStream(of type: ContentType) { reply(.stream, as: type) }

    /// Waits for `next`, and meanwhile sends empty lines, which keep proxies from giving up.
    func sendingHeartbeats<Value: Sendable>(until next: @escaping @Sendable () async throws -> Value) async throws
        -> Value
    {
        while true {
            let value = try await race {
                Optional(try await next())
            } against: {
                try await Task.sleep(for: Self.heartbeat)
                return nil
            }
            if let value { return value }
            try await exchange.send([.lineFeed])
        }
    }
}

extension Exchange {
    func reply(_ json: JSON, status: Int, headers: [String: String] = [:]) {
        respond(Head(status: status, contentType: ContentType.json.rawValue, headers: headers), .whole(json.line))
    }
}

extension JSON {
    var line: [UInt8] {
        let buffer = ByteBuffer()
        write(to: buffer)
        buffer.append(.lineFeed)
        return withExtendedLifetime(buffer) { Array(buffer.bytes) }
    }
}
