import Encodings
import FeedFetching
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

/// The daemon's API, over its socket.
struct DaemonClient: Sendable {
    typealias Query = [(name: String, value: String)]

    let socket: String

    func status() throws -> Status { try get("/v1/status") }
    func port() throws -> PortAccess { try get("/v1/port") }
    func savedQueries() throws -> [SavedQuery] { try get("/v1/queries", [("brief", "true")]) }
    func card(of reference: String, _ query: Query = []) throws -> MovieCard {
        try get("/v1/movies/\(reference.percentEncoded)", query)
    }

    @discardableResult
    func reload() throws -> Status { try Status(decoding: request("POST", "/v1/reload")) }

    func get<Value: WireValue>(_ path: String, _ query: Query = []) throws -> Value {
        try Value(decoding: request("GET", path, query))
    }

    func request(_ method: String, _ path: String, _ query: Query = [], body: JSON? = nil) throws -> JSON {
        // If the daemon stops in the middle of a read, systemd's socket holds the second try for the next one.
        for _ in 0..<(method == "GET" ? 2 : 1) {
            var answer: [UInt8] = []
            do {
                try receive(method, path, query, body: body) { answer += $0 }
            } catch let failure as Failure
                where failure == Self.lost || (failure.code == .interrupted && method == "GET")
            {
                continue
            }
            guard let json = JSON(parsing: answer) else { throw notADaemon }
            return json
        }
        throw Self.lost
    }

    /// Calls `body` with each line of a stream. If the stream breaks off, `query` is asked for a new one.
    func forEachLine(of path: String, query: () -> Query, _ body: (JSON) throws -> Void) throws {
        var lastBreak: ContinuousClock.Instant?
        while true {
            var pending: [UInt8] = []
            do {
                return try receive("GET", path, query()) { bytes in
                    var rest = bytes
                    while let end = rest.find(.lineFeed) {
                        pending += rest.slice(0, end)
                        if let line = JSON(parsing: pending) { try body(line) }
                        pending = []
                        rest = rest.slice(from: end + 1)
                    }
                    pending += rest
                    Console.flush()
                }
            } catch let failure as Failure where failure == Self.lost {
                if let lastBreak, .now - lastBreak < .seconds(1) { try blockingSleep(for: .seconds(1)) }
                lastBreak = .now
            }
        }
    }

    func receive(
        _ method: String, _ path: String, _ query: Query = [], body: JSON? = nil, onBody: (Bytes) throws -> Void
    ) throws {
        let parameters = query.map { "\($0.name)=\($0.value.percentEncoded)" }.joined(separator: "&")
        var request = HTTPClient.Request(url: "http://localhost\(path)\(query.isEmpty ? "" : "?")\(parameters)")
        request.method = method
        request.unixSocket = socket
        request.body = body?.text
        request.headers = body == nil ? [] : ["Content-Type: application/json"]
        var errorBody: [UInt8] = []
        do {
            let response = try HTTPClient().perform(request) { response, bytes in
                if response.status == 200 { try onBody(bytes) } else { errorBody += bytes }
            }
            if [414, 431].contains(response.status) {
                throw Failure(.usage, "the request is too long", hint: "Shorten it.")
            }
            guard response.status == 200 else {
                throw JSON(parsing: errorBody).flatMap(Failure.init(json:)) ?? notADaemon
            }
        } catch let error as HTTPClient.TransferError {
            throw error.cause == .cutShort || error.cause == .broken ? Self.lost : try unreachable()
        }
    }

    private static let lost: Failure = Failure(
        .unreachable, "the daemon stopped answering", hint: "See why with: journalctl -u moviesync")

    private func unreachable() throws -> Failure {
        guard try UnixSocket.connectionError(to: socket) != EACCES else {
            return Failure(
                .forbidden, "you may not open \(socket)", hint: "Try again with sudo, or join the socket's group.")
        }
        let start = socket == Product.defaultSocket ? "sudo systemctl start moviesync" : "moviesyncd --socket \(socket)"
        return Failure(
            .unreachable, "no daemon answers on \(socket)",
            hint: "Start it with: \(start)\nIf it listens elsewhere, give --socket PATH or set MOVIESYNC_SOCKET.")
    }

    private var notADaemon: Failure {
        Failure(
            .unreachable, "what answers on \(socket) is not moviesyncd", hint: "Check --socket and MOVIESYNC_SOCKET.")
    }
}
