/// A body of any number of rows. A short one is sent whole and with its length, and a long one as a stream.
struct ChunkedBody {
    private static var chunkSize: Int { 128 << 10 }

    private let call: Call
    private let type: ContentType
    private let separator: String
    private var waiting: [UInt8]
    private var hasRows: Bool = false

    init(_ call: Call, type: ContentType, opening: String, separator: String) {
        self.call = call
        self.type = type
        self.separator = separator
        waiting = Array(opening.utf8)
    }

    mutating func append(_ rows: [String]) async throws {
        if waiting.count >= Self.chunkSize { try await flush() }
        for row in rows {
            if hasRows { waiting += separator.utf8 }
            waiting += row.utf8
            hasRows = true
        }
    }

    mutating func finish(_ closing: String) async throws {
        waiting += closing.utf8
        guard call.exchange.hasResponded else { return call.reply(waiting, as: type) }
        try await flush()
        call.exchange.endStream()
    }

    private mutating func flush() async throws {
        call.beginStream(of: type)
        try await call.exchange.send(waiting)
        waiting = []
    }
}
