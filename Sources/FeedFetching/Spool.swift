import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// One feed's folder of downloads. It holds one copy of each file, and at most one more on its way.
package struct Spool: Sendable {
    /// What the server said of a file, kept beside it.
    struct Note {
        /// A digest of the request that the server answered.
        let source: String
        let fetchedAt: Date
        var entityTag: String?
        var lastModified: String?
        var coding: String?
        var length: Int?
        var digest: String?
        /// Only then does a 304 speak for the whole feed.
        var isWholeFeed: Bool = false
    }

    /// The place of one file.
    struct Slot {
        let path: String

        var partial: Slot { Slot(path: "\(path).partial") }
        var note: Note? { Spool.read("\(path).note").flatMap(Note.init(json:)) }

        func write(_ note: Note) throws { try FileSystem.replace("\(path).note", with: note.json.text) }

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

    /// A file in which the feed's source may keep what makes its next read quicker.
    package var ledger: String { "\(folder)/ledger" }
    private var manifest: String { "\(folder)/manifest" }

    func slot(_ name: String) -> Slot { Slot(path: "\(folder)/\(name)") }

    /// Notes that a downloaded file has no further pages.
    package func markAsWholeFeed(_ file: FetchedFile) throws {
        let slot = Slot(path: file.path)
        guard var note = slot.note else { return }
        note.isWholeFeed = true
        try slot.write(note)
    }

    /// Records that a fetch is whole, so that an interrupted run can go on from it, and drops what it does not use.
    package func keep(_ snapshot: Snapshot, fingerprint: String) throws {
        let used = Set(snapshot.files.flatMap { [$0.path.fileName, "\($0.path.fileName).note"] } + [ledger.fileName])
        for name in try FileSystem.names(in: folder) where !used.contains(name) {
            try FileSystem.remove("\(folder)/\(name)")
        }
        guard snapshot.files.allSatisfy({ FileSystem.exists($0.path) }) else { return }
        let json: JSON = [
            "settings": fingerprint, "files": snapshot.files.map { [$0.path.fileName, $0.name, $0.digest] },
            "gap": snapshot.gap?.cause, "gap_lasts": snapshot.gap?.isLasting, "memo": snapshot.memo,
        ]
        try FileSystem.replace(manifest, with: json.text)
    }

    /// The fetch of a run that never ended, if its files are still as they came.
    package func interruptedSnapshot(fingerprint: String) throws -> Snapshot? {
        guard let json = Self.read(manifest), json["settings"].string == fingerprint else { return nil }
        var snapshot = Snapshot()
        for entry in json["files"].elements.map(\.strings) {
            guard entry.count == 3 else { return nil }
            let file = FetchedFile(path: slot(entry[0]).path, name: entry[1], digest: entry[2])
            guard try isIntact(file) else { return nil }
            snapshot.files.append(file)
        }
        snapshot.gap = json["gap"].string.map { Gap($0, isLasting: json["gap_lasts"].boolean ?? true) }
        snapshot.memo = json["memo"].dictionary(of: \.string)
        return snapshot
    }

    package func forgetSnapshot() throws { try FileSystem.remove(manifest) }

    /// Frees the bytes of files that are imported, and keeps their validators.
    package func release(_ files: [FetchedFile]) throws {
        for file in files { try FileSystem.remove(file.path) }
    }

    /// Forgets files and their validators, so that a bad answer cannot hide behind a 304.
    package func discard(_ files: [FetchedFile]) throws {
        for file in files { try Slot(path: file.path).discard() }
    }

    /// Whether a file can be read, and still has its digest.
    func isIntact(_ file: FetchedFile) throws -> Bool {
        let digest = Digest()
        do {
            try File(reading: file.path).forEachChunk { bytes in
                try Task.checkCancellation()
                digest.update(bytes)
            }
        } catch is Failure {
            return false
        }
        return digest.text == file.digest
    }

    /// A missing or damaged note only costs a download.
    private static func read(_ path: String) -> JSON? {
        (try? File(reading: path).read(upTo: FileSystem.size(path))).flatMap { JSON(parsing: $0) }
    }
}

extension Spool.Note: JSONRepresentable {
    init?(json: JSON) {
        guard let source = json["source"].string, let fetchedAt = json["fetched_at"].date else { return nil }
        self.init(
            source: source, fetchedAt: fetchedAt, entityTag: json["etag"].string,
            lastModified: json["last_modified"].string, coding: json["coding"].string, length: json["length"].integer,
            digest: json["digest"].string, isWholeFeed: json["whole_feed"].boolean ?? false)
    }

    var json: JSON {
        [
            "source": source, "fetched_at": fetchedAt, "etag": entityTag, "last_modified": lastModified,
            "coding": coding, "length": length, "digest": digest, "whole_feed": isWholeFeed,
        ]
    }
}
