import Configuration
import Encodings
import FeedFetching
import FeedReading
import MovieModel

/// One fetch from a media server, whose lists come in pages that are asked for by their first record.
final class LibraryServer {
    /// How a server's pages are asked for and read.
    struct Paging {
        let start: String
        let size: String
        /// Nil for an answer that is no page.
        let read: @Sendable (JSON) -> (records: [JSON], total: Int?)?
        let identity: @Sendable (JSON) -> String
    }

    private static var pageSize: Int { 200 }

    private let base: Address
    private let name: String
    private let fetcher: Fetcher
    private var settings: FeedSettings
    private var gap: Gap?

    init(at location: Location, settings: FeedSettings, fetcher: Fetcher) throws {
        base = try fetcher.address(location.url)
        name = location.fileName
        self.fetcher = fetcher
        self.settings = settings
        // An answer is parsed in memory.
        self.settings.maxSize = min(settings.maxSize, 64 << 20)
    }

    /// The records that `gather` hands over, as one list.
    func snapshot(_ gather: @escaping (_ add: (JSON) throws -> Void) throws -> Void) throws -> Snapshot {
        let file = try fetcher.keep(name: name) { write in
            var separator = ""
            try write("[")
            try gather { try write(exchange(&separator, with: ",\n") + $0.text) }
            try write("]")
        }
        var snapshot = Snapshot(files: [file])
        snapshot.gap = gap
        return snapshot
    }

    func get<Value>(_ path: String, query: String? = nil, headers: [String] = [], read: (JSON) -> Value?) throws
        -> Value
    {
        var request = Fetcher.Request(base.appending(path, query: query), name: name, slot: "answer")
        request.headers = headers
        let file = try fetcher.download(request).file
        var text: [UInt8] = []
        try FeedFile(path: file.path, name: name).forEachChunk(settings) { text += $0 }
        try fetcher.spool.discard([file])
        guard let value = JSON(parsing: text).flatMap(read) else {
            throw Failure(
                .notAFeed, "the answer to /\(path) is not that of \(settings.reader?.rawValue ?? "a server")",
                hint: "Check the url, which is the server's base, such as http://localhost:8096.")
        }
        return value
    }

    func forEachRecord(of path: String, query: String, paging: Paging, _ body: (JSON) throws -> Void) throws {
        var seen: Set<String> = []
        var start = 0
        var announced: Int?
        for _ in 0..<settings.maxPages {
            let (records, total) = try page(of: path, query: query, from: start, paging: paging)
            let new = records.filter { seen.insert(paging.identity($0)).inserted }
            guard records.isEmpty || !new.isEmpty else {
                throw Failure(.paging, "the server repeats a page", hint: Failure.triedAgainLater)
            }
            try new.forEach(body)
            if start > 0, total != announced { gap = gap ?? Gap("the list's size changed between its pages") }
            announced = total
            start += records.count
            let isAtEnd = total.map { start >= $0 || records.isEmpty } ?? (records.count != Self.pageSize)
            guard isAtEnd else { continue }
            if let total, seen.count < total { gap = gap ?? Gap(seen.count, ofAnnounced: total) }
            return
        }
        gap = Gap(beyondPages: settings.maxPages)
    }

    /// The id of the account that has this name.
    static func account(_ user: String, among accounts: [(name: String, id: String)]) throws -> String {
        guard let account = accounts.first(where: { $0.name.lowercased() == user.lowercased() }) else {
            throw Failure(
                .configuration, "the server has no account \(user.quoted())", hint: hint(choosingFrom: accounts))
        }
        return account.id
    }

    static func hint(choosingFrom accounts: [(name: String, id: String)]) -> String {
        let names = accounts.map(\.name).filter { !$0.isEmpty }.prefix(20).map { $0.quoted() }
        return "Set user to one of \(names.joined(separator: ", ")), or to none for only the films."
    }

    private func page(of path: String, query: String, from start: Int, paging: Paging) throws -> (
        records: [JSON], total: Int?
    ) {
        let place = [(paging.start, start), (paging.size, Self.pageSize)]
        // Plex has moved these between the query and the headers.
        let headers = place.filter { $0.0.hasPrefix("X-") }.map { "\($0): \($1)" }
        let whole = ([query] + place.map { "\($0)=\($1)" }).joined(separator: "&")
        return try get(path, query: whole, headers: headers, read: paging.read)
    }
}
