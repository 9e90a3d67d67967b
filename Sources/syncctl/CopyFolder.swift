import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

/// `conf.d/NAME.files`: copies of a feed's data. People put files there too, so each is deleted by name.
struct CopyFolder {
    let path: String
    private let access: DaemonAccess

    init(feed: String, status: Status) {
        path = "\(Configuration.dropInFolder(beside: status.configurationPath))/\(feed).files"
        access = DaemonAccess(status)
    }

    subscript(name: String) -> String { "\(path)/\(name)" }

    /// Runs `install` with the path of a copy, if the daemon could not read the feed where it is, and else with nil.
    ///
    /// The copy is deleted again if that fails.
    func withCopyIfHidden(of feed: FeedSettings, _ install: (_ copy: String?) throws -> Void) throws -> String? {
        let isOneSource = !feed.isRemote && feed.reader != .folder && !feed.url.contains("{")
        let files = isOneSource ? try filesToCopy(from: feed.url) : []
        let copy = files.first.map { FileSystem.isFolder(feed.url) ? path : self[$0.fileName] }
        do {
            for file in files { try write(file.fileName) { try File(reading: file).forEachChunk($0.write) } }
            try install(copy)
        } catch {
            try delete(files.map(\.fileName))
            throw error
        }
        return copy
    }

    /// The files to copy for a feed that the daemon could not read at `source`; none if it can.
    private func filesToCopy(from source: String) throws -> [String] {
        guard let resolved = FileSystem.resolve(source) else { throw Failure.system("cannot read \(source)") }
        guard [source, resolved].contains(where: access.isHidden) else { return [] }
        let files = try Self.files(readAt: source)
        for file in files { try requireFree(file.fileName) }
        return files
    }

    func requireFree(_ name: String) throws {
        guard FileSystem.exists(self[name]) else { return }
        throw Failure(
            .conflict, "\(self[name]) is in the way of the copy", hint: "Move it away, or choose another name.")
    }

    func write(_ name: String, _ write: (File) throws -> Void) throws {
        try access.write(to: self[name], write)
    }

    /// Writes a copy, and keeps the one that it had as `NAME.earlier`.
    /// One that was never imported, as when it was held, does not push out an earlier one.
    func update(_ name: String, isImported: Bool, _ write: (File) throws -> Void) throws {
        let incoming = "\(name).incoming"
        try self.write(incoming, write)
        let isWorthKeeping =
            FileSystem.exists(self[name]) && (isImported || !FileSystem.exists(self[Self.earlier(name)]))
        if isWorthKeeping, try Self.digest(of: self[incoming]) != Self.digest(of: self[name]) {
            try self.write(Self.earlier(name)) { try File(reading: self[name]).forEachChunk($0.write) }
        }
        try FileSystem.move(self[incoming], to: self[name])
    }

    /// Deletes the copies that `feed` reads, unless one of `others` reads them too.
    func deleteCopies(of feed: FeedSettings, sparing others: [FeedSettings]) throws {
        guard let folder = FileSystem.resolve(path), !feed.isRemote, feed.reader != .folder else { return }
        let needed = try others.filter { !$0.isRemote }.flatMap { try Self.files(readAt: $0.url) }
            .compactMap(FileSystem.resolve)
        let own = try Self.files(readAt: feed.url).filter { FileSystem.resolve($0.parentFolder) == folder }
        try delete(own.filter { FileSystem.resolve($0).map(needed.contains) != true }.map(\.fileName))
    }

    /// The folder goes with its last file.
    func delete(_ names: [String]) throws {
        for name in names + names.map(Self.earlier) { try FileSystem.remove(self[name]) }
        if !names.isEmpty, try FileSystem.names(in: path).isEmpty { try FileSystem.remove(path) }
    }

    /// The file itself, or those of MovieLens or IMDb in a folder.
    private static func files(readAt source: String) throws -> [String] {
        guard FileSystem.isFolder(source) else { return [source] }
        let parts = IMDbPart.allCases.flatMap { [$0.fileName, String($0.fileName.dropLast(".gz".count))] }
        return
            (["movies.csv", "links.csv"] + (FileSystem.exists("\(source)/links.csv") ? ["ratings.csv"] : []) + parts)
            .map { "\(source)/\($0)" }.filter(FileSystem.exists)
    }

    private static func earlier(_ name: String) -> String { "\(name).earlier" }

    private static func digest(of path: String) throws -> String {
        let digest = Digest()
        try File(reading: path).forEachChunk(digest.update)
        return digest.text
    }
}
