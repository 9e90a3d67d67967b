import Configuration
import Encodings
import MovieModel

/// The XML files in a workbook's zip. Together they may unpack to no more than `max-size`.
final class WorkbookParts {
    /// Names come without their prefixes, which each program chooses for itself.
    enum Event {
        case start(String, Attributes)
        case text(Bytes)
        case end(String)
    }

    struct Attributes {
        fileprivate let pairs: [(name: String, value: String)]

        subscript(name: String) -> String? { pairs.first { $0.name.withoutPrefix == name }?.value }
    }

    private let files: [String: FeedFile]
    private let limit: Int
    private var bytesRead: Int = 0

    init(_ files: [FeedFile], limit: Int) {
        self.files = Dictionary(files.map { (($0.member ?? $0.name).lowercased(), $0) }) { first, _ in first }
        self.limit = limit
    }

    func has(_ path: String) -> Bool { files[path.lowercased()] != nil }

    func read(_ path: String, _ handle: @escaping (Event) throws -> Void) throws {
        guard let file = files[path.lowercased()] else { throw Failure.corrupt("it lacks \(path.quoted())") }
        let stream = try XMLStream(InputWindow(file.unpacked(limit: limit)), forgivesHTMLEntities: false)
        let listener = Listener(handle)
        defer { bytesRead += stream.bytesRead }
        var lastEvent = 0
        while !stream.isDone {
            do {
                try stream.parseMore(for: listener)
            } catch let failure as Failure where listener.error == nil {
                throw failure.located(at: path.printable)
            }
            if let error = listener.error { throw error }
            guard bytesRead + stream.bytesRead <= limit else { throw Failure.exceedsMaxSize(limit) }
            // Expat holds a tag in memory until its end.
            if exchange(&listener.hasHeard, with: false) { lastEvent = stream.bytesRead }
            guard stream.bytesRead - lastEvent <= InputWindow.maximumRecordSize else { throw Failure.recordTooLarge }
        }
    }

    /// Expat cannot pass an error on, so the first is kept and the rest of its block is ignored.
    private final class Listener: XMLListener {
        private let handle: (Event) throws -> Void
        private var openElements: [String] = []
        private(set) var error: (any Error)?
        var hasHeard: Bool = false

        init(_ handle: @escaping (Event) throws -> Void) { self.handle = handle }

        func start(_ name: String, attributes: [(name: String, value: String)], line: Int) {
            let bare = name.withoutPrefix
            openElements.append(bare)
            tell(.start(bare, Attributes(pairs: attributes)))
        }

        func characters(_ text: Bytes) { tell(.text(text)) }
        func end() { tell(.end(openElements.popLast() ?? "")) }

        private func tell(_ event: Event) {
            hasHeard = true
            guard error == nil else { return }
            do {
                try handle(event)
            } catch {
                self.error = error
            }
        }
    }
}

extension String {
    fileprivate var withoutPrefix: String {
        utf8.firstIndex(of: UInt8(ascii: ":")).map { String(self[utf8.index(after: $0)...]) } ?? self
    }
}
