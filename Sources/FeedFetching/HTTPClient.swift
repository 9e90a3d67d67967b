import CCurl
import Encodings
import Glibc
import MovieModel

/// Blocking HTTP with libcurl. It follows no redirect and decodes nothing: its callers decide both.
package final class HTTPClient {
    package struct Request {
        package var url: String
        package var method: String = "GET"
        package var headers: [String] = []
        package var body: String?
        package var caFile: String?
        package var unixSocket: String?
        package var stallTimeout: Duration?
        package var deadline: ContinuousClock.Instant?

        package init(url: String) { self.url = url }
    }

    package struct Response: Sendable {
        package fileprivate(set) var status: Int = 0
        fileprivate var headers: [String: String] = [:]

        /// By a name in lower case.
        package subscript(name: String) -> String? { headers[name] }
    }

    /// A transfer that did not bring a whole response.
    package struct TransferError: Error {
        package enum Cause: Sendable {
            case refused, unresolved, stalled, late, cutShort, handshake, certificate, broken, other
        }

        package let cause: Cause
        package let detail: String
    }

    /// The state of one request, which the C callbacks share.
    private final class Call {
        var response: Response = Response()
        var error: (any Error)?
        var lastProgress: ContinuousClock.Instant = .now
        let handle: UnsafeMutableRawPointer?
        let request: Request
        let onBody: (Response, Bytes) throws -> Void

        init(
            _ request: Request, on handle: UnsafeMutableRawPointer?, onBody: @escaping (Response, Bytes) throws -> Void
        ) {
            self.handle = handle
            self.request = request
            self.onBody = onBody
        }

        /// Runs `body` for a callback, and returns whether the transfer may go on.
        static func with(_ context: UnsafeMutableRawPointer?, _ body: (Call) throws -> Void) -> Bool {
            guard let call = context.map({ Unmanaged<Call>.fromOpaque($0).takeUnretainedValue() }) else { return false }
            do {
                try Task.checkCancellation()
                try body(call)
            } catch {
                call.error = error
            }
            return call.error == nil
        }

        func checkTimeLimits() throws {
            if let deadline = request.deadline, .now > deadline {
                throw TransferError(cause: .late, detail: "it took longer than fetch-timeout")
            }
            if let limit = request.stallTimeout, .now - lastProgress > limit {
                throw TransferError(cause: .stalled, detail: "nothing arrived for \(limit.seconds.asTimeSpan)")
            }
        }

        /// libcurl has parsed a head by the time of its empty line.
        func take(headerLine line: Bytes) {
            lastProgress = .now
            guard line.trimmed.isEmpty else { return }
            response = Response(status: curl_status(handle))
            var last: UnsafeMutablePointer<curl_header>?
            for _ in 0..<500 {
                last = curl_easy_nextheader(handle, UInt32(CURLH_HEADER), -1, last)
                guard let header = last?.pointee else { return }
                let name = String(cString: header.name).lowercased()
                let earlier = name == "link" ? response[name].map { "\($0.suffix(20_000)), " } : nil
                response.headers[name] = (earlier ?? "") + String(cString: header.value).trimmed
            }
        }
    }

    private static let isInitialized: Bool = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK
    private let handle: UnsafeMutableRawPointer? = isInitialized ? curl_easy_init() : nil

    package init() {}

    deinit { curl_easy_cleanup(handle) }

    package func perform(_ request: Request, onBody: (Response, Bytes) throws -> Void) throws -> Response {
        try withoutActuallyEscaping(onBody) { onBody in
            let call = Call(request, on: handle, onBody: onBody)
            let headers = request.headers.reduce(nil) { curl_slist_append($0, $1) }
            let detail = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
            detail.pointee = 0
            defer {
                curl_easy_reset(handle)
                curl_slist_free_all(headers)
                detail.deallocate()
            }
            configure(for: request)
            connectCallbacks(to: call)
            curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
            curl_set_pointer(handle, CURLOPT_ERRORBUFFER, detail)
            let code = curl_easy_perform(handle)
            if let error = call.error { throw error }
            guard code == CURLE_OK else {
                let text = detail.pointee == 0 ? String(cString: curl_easy_strerror(code)) : String(cString: detail)
                throw TransferError(cause: Self.cause(of: code), detail: text.trimmed)
            }
            return call.response
        }
    }

    private func configure(for request: Request) {
        func set(_ option: CURLoption, _ text: String) { _ = text.withCString { curl_set_pointer(handle, option, $0) } }
        set(CURLOPT_URL, request.url)
        set(CURLOPT_PROTOCOLS_STR, "http,https")
        set(CURLOPT_USERAGENT, "moviesync/\(Product.version)")
        set(CURLOPT_CUSTOMREQUEST, request.method)
        curl_set_long(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_long(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
        curl_set_long(handle, CURLOPT_BUFFERSIZE, 256 << 10)
        if let body = request.body { set(CURLOPT_COPYPOSTFIELDS, body) }
        if let caFile = request.caFile {
            set(CURLOPT_CAINFO, caFile)
            curl_set_pointer(handle, CURLOPT_CAPATH, nil)
        }
        if let socket = request.unixSocket {
            set(CURLOPT_UNIX_SOCKET_PATH, socket)
            set(CURLOPT_NOPROXY, "*")
        }
    }

    private func connectCallbacks(to call: Call) {
        for option in [CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA] {
            curl_set_pointer(handle, option, Unmanaged.passUnretained(call).toOpaque())
        }
        curl_set_writer(handle, CURLOPT_HEADERFUNCTION) { data, _, count, context in
            Call.with(context) { $0.take(headerLine: Bytes(data, count: count)) } ? count : 0
        }
        curl_set_writer(handle, CURLOPT_WRITEFUNCTION) { data, _, count, context in
            let goesOn = Call.with(context) { call in
                try call.onBody(call.response, Bytes(data, count: count))
                call.lastProgress = .now
            }
            return goesOn ? count : 0
        }
        curl_set_long(handle, CURLOPT_NOPROGRESS, 0)
        curl_set_progress(handle) { context, _, _, _, _ in
            Call.with(context) { try $0.checkTimeLimits() } ? 0 : 1
        }
    }

    private static func cause(of code: CURLcode) -> TransferError.Cause {
        switch code {
        case CURLE_COULDNT_CONNECT: .refused
        case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY: .unresolved
        case CURLE_OPERATION_TIMEDOUT: .stalled
        case CURLE_PARTIAL_FILE: .cutShort
        case CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CACERT_BADFILE: .certificate
        case CURLE_SSL_CONNECT_ERROR: .handshake
        case CURLE_GOT_NOTHING, CURLE_RECV_ERROR, CURLE_SEND_ERROR, CURLE_HTTP2, CURLE_HTTP2_STREAM: .broken
        default: .other
        }
    }
}
