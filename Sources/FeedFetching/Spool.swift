import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// One feed's folder of downloads. It holds one copy of each file, and at most one more on its way.
package struct Spool: Sendable {
    /// What the server said of a file, kept beside it.
    struct Note: Codable {
        enum CodingKeys: String, CodingKey {
            case source, coding, length, digest
            case fetchedAt = "fetched_at"
            case entityTag = "etag"
            case lastModified = "last_modified"
            case isWholeFeed = "whole_feed"
        }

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

    /// A whole fetch, and the settings that it was made with.
    private struct Manifest: Codable {
        let fingerprint: String
        let snapshot: Snapshot
    }

    /// The place of one file.
    struct Slot {
        let path: String

        var partial: Slot { Slot(path: "\(path).partial") }
        var note: Note? { Spool.read("\(path).note") }

        func write(_ note: Note) throws { try FileSystem.replace("\(path).note", with: note.storedText) }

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
        try FileSystem.replace(manifest, with: Manifest(fingerprint: fingerprint, snapshot: snapshot).storedText)
    }

    /// The fetch of a run that never ended, if its files are still as they came.
    package func interruptedSnapshot(fingerprint: String) throws -> Snapshot? {
        guard let kept: Manifest = Self.read(manifest), kept.fingerprint == fingerprint else { return nil }
        return try kept.snapshot.files.allSatisfy { try $0.path.parentFolder == folder && isIntact($0) }
            ? kept.snapshot : nil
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
    private static func read<Value: Decodable>(_ path: String) -> Value? {
        (try? FileSystem.contents(of: path)).flatMap { Value(storedText: $0) }
    }
}
