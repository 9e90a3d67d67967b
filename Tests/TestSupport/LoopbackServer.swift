import Encodings
import Glibc
import LinuxSystem
import Synchronization

/// An HTTP server on loopback that answers, or misbehaves, as a test tells it to.
final class LoopbackServer: Sendable {
    struct Request: Sendable {
        let target: String
        let headers: [String: String]
        var body = ""
        var page: Int {
            target.split(separator: "page=").dropFirst().first.flatMap { Int($0.prefix(while: \.isNumber)) } ?? 1
        }
    }

    enum Reply: Sendable {
        /// `cutAt` ends the connection after so many bytes of the body.
        case response(Int, headers: [String: String] = [:], body: [UInt8] = [], cutAt: Int? = nil)
        /// Sends these bytes, then nothing until the client leaves.
        case stall(after: [UInt8] = [])
        case reset
        /// A whole answer, after which the connection stays open for the next request.
        case keptAlive(Int, headers: [String: String] = [:], body: String)

        static func ok(_ text: String, headers: [String: String] = [:]) -> Reply {
            .response(200, headers: headers, body: Array(text.utf8))
        }

        /// As a well-behaved server would: with an ETag, 304 and ranges.
        static func file(_ body: [UInt8], for request: Request, cutAt: Int? = nil) -> Reply {
            let tag = "\"\(body.withUnsafeBufferPointer(\.stableHash))\""
            if request.headers["if-none-match"] == tag { return .response(304) }
            guard request.headers["if-range"] == tag,
                let start = request.headers["range"].flatMap({ Int($0.filter(\.isNumber)) })
            else {
                return .response(200, headers: ["ETag": tag], body: body, cutAt: cutAt)
            }
            let range = "bytes \(start)-\(body.count - 1)/\(body.count)"
            return .response(
                206, headers: ["ETag": tag, "Content-Range": range], body: Array(body[start...]), cutAt: cutAt)
        }
    }

    private final class Shared: Sendable {
        let handler = Mutex<@Sendable (Request) -> Reply>({ _ in .response(404) })
        let requests = Mutex<[Request]>([])
        let connections = Mutex(0)
        let arrivals = BlockingQueue<Int>()
    }

    let port: Int
    private let listener: File
    private let shared = Shared()

    init(_ handler: @escaping @Sendable (Request) -> Reply = { _ in .response(404) }) {
        (listener, port) = Self.bound()
        listen(listener.descriptor, 64)
        answer(handler)
        onThread { [listener, shared] in
            while case let client = accept(listener.descriptor, nil, nil), client >= 0 {
                shared.connections.withLock { $0 += 1 }
                _ = fcntl(client, F_SETFD, FD_CLOEXEC)
                onThread {
                    let channel = Channel(File(owning: client, path: "client"))
                    while (try? Self.serve(channel, shared: shared)) == true {}
                }
            }
        }
    }

    deinit { shutdown(listener.descriptor, Int32(SHUT_RDWR)) }

    /// A port that is held and refuses every connection.
    static func bound() -> (socket: File, port: Int) {
        let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        var address = sockaddr_in()
        (address.sin_family, address.sin_addr.s_addr) = (sa_family_t(AF_INET), inet_addr("127.0.0.1"))
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        withUnsafeMutablePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                _ = bind(descriptor, $0, length) + getsockname(descriptor, $0, &length)
            }
        }
        return (File(owning: descriptor, path: "listener"), Int(UInt16(bigEndian: address.sin_port)))
    }

    var url: String { "http://127.0.0.1:\(port)" }
    var requests: [Request] { shared.requests.withLock { $0 } }

    var connections: Int { shared.connections.withLock { $0 } }
    func answer(_ handler: @escaping @Sendable (Request) -> Reply) { shared.handler.withLock { $0 = handler } }
    func waitForRequests(_ count: Int) { while requests.count < count { _ = shared.arrivals.take() } }
    func serve(_ text: String) { answer { .file(Array(text.utf8), for: $0) } }

    /// Returns whether the connection stays open.
    private static func serve(_ client: Channel, shared: Shared) throws -> Bool {
        let lines = try client.read(through: "\r\n\r\n").split(separator: "\r\n")
        let headers = lines.dropFirst().map { line in
            (line.prefix { $0 != ":" }.lowercased(), line.drop { $0 != ":" }.dropFirst().trimmed)
        }
        var request = Request(target: String(lines[0].split(separator: " ")[1]), headers: Dictionary(headers) { $1 })
        request.body = try client.read(count: request.headers["content-length"].flatMap { Int($0) } ?? 0)
        shared.requests.withLock { $0.append(request) }
        shared.arrivals.add(1)
        switch shared.handler.withLock({ $0 })(request) {
        case .response(let status, let headers, let body, let cutAt):
            let head = headers.merging(["Content-Length": "\(body.count)", "Connection": "close"]) { own, _ in own }
            let text = "HTTP/1.1 \(status) Reply\r\n" + head.map { "\($0): \($1)\r\n" }.joined() + "\r\n"
            try (Array(text.utf8) + body.prefix(cutAt ?? .max)).withUnsafeBufferPointer(client.file.write)
            shutdown(client.file.descriptor, Int32(SHUT_WR))
        case .keptAlive(let status, let headers, let body):
            let head = headers.map { "\($0): \($1)\r\n" }.joined() + "Content-Length: \(body.utf8.count)\r\n\r\n"
            try "HTTP/1.1 \(status) Reply\r\n\(head)\(body)".withBytes(client.file.write)
            return true
        case .stall(let start):
            try start.withUnsafeBufferPointer(client.file.write)
            _ = try client.readToEnd()
        case .reset:
            var abort = linger(l_onoff: 1, l_linger: 0)
            setsockopt(client.file.descriptor, SOL_SOCKET, SO_LINGER, &abort, socklen_t(MemoryLayout<linger>.size))
        }
        return false
    }
}

private final class Work {
    let run: () -> Void

    init(_ run: @escaping () -> Void) { self.run = run }
}

private func onThread(_ work: @escaping @Sendable () -> Void) {
    var thread = pthread_t()
    pthread_create(
        &thread, nil,
        { context in
            context.map { Unmanaged<Work>.fromOpaque($0).takeRetainedValue() }?.run()
            return nil
        }, Unmanaged.passRetained(Work(work)).toOpaque())
    pthread_detach(thread)
}
