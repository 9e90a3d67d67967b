import Encodings
import FeedReading
import LinuxSystem

/// The files that one fetch brought.
package struct Snapshot: Sendable {
    package fileprivate(set) var files: [FeedFile] = []
    private var fileDigests: [String: String] = [:]
    /// False if `max-pages` cut it off.
    package internal(set) var isComplete: Bool

    init(isComplete: Bool = true) { self.isComplete = isComplete }

    /// By file name. The same pages with no more to come are another snapshot, since that one can remove listings.
    package var digests: [String: String] { isComplete ? fileDigests : fileDigests.merging(["": "cut off"]) { $1 } }

    mutating func add(_ slot: Spool.Slot, name: String, digest: String) {
        files.append(FeedFile(path: slot.path, name: name))
        fileDigests[name] = digest
    }
}

/// One feed's folder of downloads. It holds one copy of each file, and at most one more on its way.
package struct Spool: Sendable {
    /// What the server said of a file, kept beside it.
    struct Note: JSONRepresentable {
        /// A digest of the request, which may hold secrets itself.
        let source: String
        var entityTag: String?
        var lastModified: String?
        var length: Int?
        var digest: String?
        /// Only then does a 304 speak for the whole feed.
        var isOnlyPage: Bool = false

        var json: JSON {
            [
                "source": source, "etag": entityTag, "last_modified": lastModified, "length": length, "digest": digest,
                "only_page": isOnlyPage,
            ]
        }
    }

    /// The place of one file.
    struct Slot {
        let path: String

        var partial: Slot { Slot(path: "\(path).partial") }

        /// Nil also if it is about another request.
        func note(for source: String) -> Note? {
            guard let json = Spool.read("\(path).note"), json["source"].string == source else { return nil }
            return Note(
                source: source, entityTag: json["etag"].string, lastModified: json["last_modified"].string,
                length: json["length"].integer, digest: json["digest"].string,
                isOnlyPage: json["only_page"].boolean ?? false)
        }

        func write(_ note: Note) throws { try FileSystem.replace("\(path).note", with: note.json.text) }

        func markAsOnlyPage() throws {
            guard var note = Spool.read("\(path).note")?["source"].string.flatMap(note) else { return }
            note.isOnlyPage = true
            try write(note)
        }

        /// The note goes first, so that none ever describes other bytes.
        func discard() throws {
            try FileSystem.remove("\(path).note")
            try FileSystem.remove(path)
        }

        func completePartial(as note: Note) throws {
            try discard()
            try FileSystem.move(partial.path, to: path)
            try partial.discard()
            try write(note)
        }
    }

    package let folder: String

    package init(folder: String) { self.folder = folder }

    package var ledger: String { "\(folder)/ledger" }
    private var manifest: String { "\(folder)/manifest" }

    func slot(_ name: String) -> Slot { Slot(path: "\(folder)/\(name)") }

    /// Records that a fetch is whole, so that an interrupted run can go on from it, and drops what it does not use.
    package func keep(_ snapshot: Snapshot, fingerprint: String) throws {
        let used = Set(snapshot.files.flatMap { [$0.path.fileName, "\($0.path.fileName).note"] } + [ledger.fileName])
        for name in try FileSystem.names(in: folder) where !used.contains(name) {
            try FileSystem.remove("\(folder)/\(name)")
        }
        guard snapshot.files.allSatisfy({ FileSystem.exists($0.path) }) else { return }
        let digests = snapshot.digests
        let files = snapshot.files.map { [$0.path.fileName, $0.name, digests[$0.name]] }
        let json: JSON = ["fingerprint": fingerprint, "complete": snapshot.isComplete, "files": files]
        try FileSystem.replace(manifest, with: json.text)
    }

    /// The fetch of a run that never ended.
    package func interruptedSnapshot(fingerprint: String) -> Snapshot? {
        guard let json = Self.read(manifest), json["fingerprint"].string == fingerprint else { return nil }
        var snapshot = Snapshot(isComplete: json["complete"].boolean ?? false)
        for file in json["files"].elements.map(\.strings) where file.count == 3 {
            snapshot.add(slot(file[0]), name: file[1], digest: file[2])
        }
        return snapshot.files.allSatisfy { FileSystem.exists($0.path) } ? snapshot : nil
    }

    package func forgetSnapshot() throws { try FileSystem.remove(manifest) }

    /// Frees the bytes of files that are imported, and keeps their validators.
    package func release(_ files: [FeedFile]) throws {
        for file in files { try FileSystem.remove(file.path) }
    }

    /// Forgets files and their validators, so that a bad answer cannot hide behind a 304.
    package func discard(_ files: [FeedFile]) throws {
        for file in files { try Slot(path: file.path).discard() }
    }

    /// A missing or damaged note only costs a download.
    private static func read(_ path: String) -> JSON? {
        (try? File(reading: path).read(upTo: FileSystem.size(path))).flatMap { JSON(parsing: $0) }
    }
}
