import Encodings
import LinuxSystem
import MovieModel

/// `written.jsonl`: a line for each note, which is on the disk before anyone is told so. Lines are only ever added.
struct NoteFile {
    let path: String
    /// As it was last left.
    private var size: Int = 0

    init(path: String) { self.path = path }

    /// Whether somebody has deleted or replaced it since.
    var isTamperedWith: Bool { FileSystem.size(path) != size }

    /// A line that does not read stays as it is. Mostly it is one that a power cut tore, and that nobody was told of.
    mutating func read() throws -> [Note] {
        let bytes = FileSystem.exists(path) ? try FileSystem.contents(of: path) : []
        size = bytes.count
        let text = bytes.dropFirst(bytes.starts(with: "\u{FEFF}".utf8) ? 3 : 0)
        return text.split(separator: .lineFeed, omittingEmptySubsequences: false).enumerated().compactMap {
            index, line in
            guard line.contains(where: { $0 > .space }) else { return nil }
            let note = Note(storedText: line).flatMap { (1..<1 << 53).contains($0.id) ? $0 : nil }
            if note == nil { Log().warning("\(path):\(index + 1): this line is damaged, and is passed over") }
            return note
        }
    }

    mutating func append(_ notes: [Note]) throws {
        guard !notes.isEmpty else { return }
        let file = try File(appending: path, mode: 0o600)
        let start = try file.size()
        let isTorn = try start > 0 && file.read(upTo: 1, at: start - 1) != [.lineFeed]
        do {
            try ((isTorn ? "\n" : "") + notes.map { try $0.storedText + "\n" }.joined()).withBytes(file.write)
            try file.synchronize()
            if start == 0 { try File.synchronize(folder: path.parentFolder) }
        } catch {
            // Whoever is told that it failed will write it again, so it must not turn up twice.
            try file.truncate(to: start)
            throw error
        }
        size = try file.size()
    }
}
