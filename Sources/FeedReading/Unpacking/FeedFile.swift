import Configuration
import Encodings
import LinuxSystem
import MovieModel

enum Packing {
    case plain, gzip, zip, stream

    init(of head: [UInt8]) {
        let magics: [([UInt8], Packing)] = [
            ([0x1F, 0x8B], .gzip), ([0x50, 0x4B, 3, 4], .zip), ([0x50, 0x4B, 5, 6], .zip),
            ([0xFD, 0x37, 0x7A, 0x58, 0x5A, 0], .stream), ([0x28, 0xB5, 0x2F, 0xFD], .stream),
            ([0x50, 0x2A, 0x4D, 0x18], .stream), (Array("BZh".utf8), .stream),
        ]
        self = magics.first { head.starts(with: $0.0) }?.1 ?? .plain
    }
}

/// A fetched file, or one member of it.
package struct FeedFile: Sendable {
    package private(set) var path: String
    /// Keeps a file that has no name in any folder, and which `path` then leads to.
    private var temporary: File?
    /// What messages call it.
    package private(set) var name: String
    /// Its path within a zip.
    package private(set) var member: String?
    private var isUTF8: Bool = false

    package init(path: String, name: String) {
        self.path = path
        self.name = name
    }

    /// Of text that is UTF-8, whatever the feed's `encoding` says.
    init(utf8 file: File, name: String) {
        self.init(temporary: file, name: name)
        isUTF8 = true
    }

    private init(temporary file: File, name: String) {
        self.init(path: "/proc/self/fd/\(file.descriptor)", name: name)
        temporary = file
    }

    /// The file without a server's gzip around its own packing, or else the file itself.
    package func unwrapped(in scratchFolder: String, settings: FeedSettings) throws -> FeedFile {
        let file = try File(reading: path)
        guard Packing(of: try file.read(upTo: 8)) == .gzip else { return self }
        let gzip = GzipSource(FileSource(file, range: 0..<(try file.size())))
        let window = InputWindow(LimitedSource(gzip, limit: settings.maxSize))
        guard Packing(of: Array(try window.peek(8))) != .plain else { return self }
        let inner = try File.temporary(in: scratchFolder)
        repeat {
            try inner.write(window.bytes)
            window.consume(window.bytes.count)
        } while try window.extend()
        return FeedFile(temporary: inner, name: name)
    }

    /// Opens it as UTF-8 text without a byte-order mark, whatever its packing. XML in Unicode is left to expat.
    func open(_ settings: FeedSettings, onProgress: @escaping @Sendable (Double) -> Void = { _ in }) throws
        -> InputWindow
    {
        var text = InputWindow(try listMember(settings).unpacked(limit: settings.maxSize, onProgress: onProgress))
        let head = try text.peek(512)
        let encoding = isUTF8 ? nil : settings.encoding ?? XMLStream.legacyEncoding(declaredIn: head)
        if encoding != nil || !FileLayout.isXML(head, settings: settings) {
            text = InputWindow(TextSource(text, encoding: encoding))
        }
        if try text.peek(3).equals("\u{FEFF}") { text.consume(3) }
        return text
    }

    func unpacked(limit: Int, onProgress: @escaping @Sendable (Double) -> Void = { _ in }) throws -> any ByteSource {
        let file = try File(reading: path)
        let size = try file.size()
        let report = { @Sendable (offset: Int) in onProgress(Double(offset) / Double(max(1, size))) }
        guard try file.read(upTo: 4) != [0xD0, 0xCF, 0x11, 0xE0] else {
            throw Failure(
                .notAFeed, "this is a workbook in Excel's old format, or one with a password", hint: Failure.saveAsCSV)
        }
        var unpacked: any ByteSource
        switch Packing(of: try file.read(upTo: 8)) {
        case .plain: unpacked = FileSource(file, range: 0..<size, onProgress: report)
        case .gzip: unpacked = GzipSource(FileSource(file, range: 0..<size, onProgress: report))
        case let packing:
            let archive = try ArchiveSource(path: path, packing: packing, onProgress: report)
            while let found = try archive.nextMember(), member != nil, found != member {}
            unpacked = archive
        }
        if size > 1 << 20, !(unpacked is FileSource) { unpacked = ReadAhead(unpacked) }
        return LimitedSource(unpacked, limit: limit)
    }

    /// Hands over all its text, a piece at a time.
    package func forEachChunk(_ settings: FeedSettings, _ body: (Bytes) throws -> Void) throws {
        let window = try open(settings)
        repeat {
            try body(window.bytes)
            window.consume(window.bytes.count)
        } while try window.extend()
    }

    /// The files in a zip, nearest the top first; none for any other packing.
    package func members() throws -> [FeedFile] {
        guard try isZip else { return [] }
        let archive = try ArchiveSource(path: path, packing: .zip)
        var members: [FeedFile] = []
        while let member = try archive.nextMember() {
            guard members.count < 10_000 else { throw Failure(.tooLarge, "the zip has more than 10,000 members") }
            guard !member.hasSuffix("/"), !member.fileName.hasPrefix(".") else { continue }
            var file = self
            file.member = member
            file.name = member.fileName
            members.append(file)
        }
        return members.sorted { $0.depth < $1.depth }
    }

    /// The member that holds the films; the file itself if it is no zip.
    func listMember(_ settings: FeedSettings) throws -> FeedFile {
        guard member == nil, try isZip else { return self }
        let all = try members()
        func files(endingIn endings: [String]) -> [FeedFile] {
            all.filter { file in endings.contains { file.name.lowercased().hasSuffix(".\($0)") } }
        }
        let structured = files(endingIn: ["csv", "tsv", "json", "jsonl", "ndjson", "xml", "rss"])
        let lists = structured.isEmpty ? files(endingIn: ["dat", "txt"]) : structured
        let chosen: FeedFile? =
            if let wanted = settings.member {
                all.first { $0.member == wanted } ?? all.first { $0.name == wanted }
            } else if all.contains(where: { $0.name == "[Content_Types].xml" || $0.name == "mimetype" }) {
                throw Failure.notAWorkbook
            } else if all.count == 1 || lists.count == 1 {
                lists.first ?? all.first
            } else {
                lists.first { file in
                    ["movies.", "films.", "watched."].contains(where: file.name.lowercased().hasPrefix)
                }
            }
        guard let chosen else {
            let cause = settings.member.map { "has no member \($0.quoted())" } ?? "has no one list of films"
            let names = all.prefix(20).compactMap(\.member).joined(separator: ", ").printable
            throw Failure(.notAFeed, "the zip \(cause); it holds: \(names)", hint: "Name the file with member = NAME.")
        }
        return chosen
    }

    private var isZip: Bool {
        get throws { Packing(of: try File(reading: path).read(upTo: 8)) == .zip }
    }

    private var depth: Int { member?.count { $0 == "/" } ?? 0 }
}
