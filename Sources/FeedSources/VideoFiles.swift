import Encodings
import LinuxSystem
import MovieModel

/// A walk through the video files under a folder, less samples and extras. Their paths are relative to it, and sorted.
struct VideoFiles {
    enum Step {
        case file(String)
        /// After all that is in it.
        case endOfFolder(String)
    }

    /// The folders that could not be listed and the links that lead nowhere, behind which there may be films.
    private(set) var unreadable: [String] = []

    /// The folders that have nothing in them, as a mount point has while its disk is away.
    private(set) var empty: [String] = []
    private let root: String
    /// Links can lead in a circle.
    private var visited: Set<UInt64> = []

    init(in root: String) { self.root = root }

    mutating func run(_ take: (Step) throws -> Void) throws {
        try visit([], names: FileSystem.names(in: root), take)
    }

    private mutating func visit(_ folder: [String], names: [String], _ take: (Step) throws -> Void) throws {
        try Task.checkCancellation()
        guard let place = FileSystem.resolve(([root] + folder).joined(separator: "/")),
            visited.insert(place.withBytes(\.stableHash)).inserted
        else { return }
        if names.allSatisfy(Self.isHousekeeping) { empty.append(folder.joined(separator: "/")) }
        for name in names where !Self.isHousekeeping(name) {
            let path = (folder + [name]).joined(separator: "/")
            if FileSystem.isFolder("\(root)/\(path)") {
                guard !Self.holdsExtras(name, in: folder.last) else { continue }
                guard let inner = try? FileSystem.names(in: "\(root)/\(path)") else {
                    unreadable.append(path)
                    continue
                }
                try visit(folder + [name], names: inner, take)
            } else if FilmName.isVideo(name) {
                if !FilmName.isCompanion(name) { try take(.file(path)) }
            } else if !FileSystem.exists("\(root)/\(path)") {
                unreadable.append(path)
            }
        }
        try take(.endOfFolder(folder.isEmpty ? "." : folder.joined(separator: "/")))
    }

    private static func isHousekeeping(_ name: String) -> Bool {
        name.hasPrefix(".")
            || ["@eaDir", "#recycle", "#snapshot", "lost+found", "$RECYCLE.BIN", "System Volume Information"].contains(
                name)
    }

    /// Some of the names are those of extras only within a film's own folder.
    private static func holdsExtras(_ name: String, in parent: String?) -> Bool {
        let plain = name.plain
        guard extrasWithinFilm.contains(plain) else { return extras.contains(plain) }
        return parent.map { FilmName($0).readings.first?.year != nil } ?? false
    }

    private static let extras: Vocabulary =
        "extras, featurettes, behind the scenes, deleted scenes, trailers, sample, samples, bonus"
    private static let extrasWithinFilm: Vocabulary =
        "extra, interviews, scenes, shorts, clips, other, specials, backdrops, trailer, proof"
}
