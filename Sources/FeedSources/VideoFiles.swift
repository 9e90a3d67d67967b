import Encodings
import LinuxSystem
import MovieModel

/// The video files under a folder, less samples and extras. Their paths are relative to it, and sorted.
struct VideoFiles {
    private(set) var paths: [String] = []
    /// The folders that could not be listed and the links that lead nowhere, behind which there may be films.
    private(set) var unreadable: [String] = []

    /// The folders that have nothing in them, as a mount point has while its disk is away.
    private(set) var empty: [String] = []
    private let root: String
    /// Links can lead in a circle.
    private var visited: Set<String> = []

    init(in root: String) throws {
        self.root = root
        try visit([], names: FileSystem.names(in: root))
    }

    private mutating func visit(_ folder: [String], names: [String]) throws {
        try Task.checkCancellation()
        guard let place = FileSystem.resolve(([root] + folder).joined(separator: "/")), visited.insert(place).inserted
        else { return }
        if names.allSatisfy(Self.isHousekeeping) { empty.append(folder.joined(separator: "/")) }
        for name in names where !Self.isHousekeeping(name) {
            let path = (folder + [name]).joined(separator: "/")
            if FileSystem.isFolder("\(root)/\(path)") {
                guard !Self.holdsExtras(name, in: folder.last) else { continue }
                do {
                    try visit(folder + [name], names: FileSystem.names(in: "\(root)/\(path)"))
                } catch is Failure {
                    unreadable.append(path)
                }
            } else if FilmName.isVideo(name) {
                if !FilmName.isCompanion(name) { paths.append(path) }
            } else if !FileSystem.exists("\(root)/\(path)") {
                unreadable.append(path)
            }
        }
    }

    private static func isHousekeeping(_ name: String) -> Bool {
        name.hasPrefix(".")
            || ["@eaDir", "#recycle", "#snapshot", "lost+found", "$RECYCLE.BIN", "System Volume Information"].contains(
                name)
    }

    /// Some of the names are those of extras only within a film's own folder.
    private static func holdsExtras(_ name: String, in parent: String?) -> Bool {
        let always: Vocabulary =
            "extras, featurettes, behind the scenes, deleted scenes, trailers, sample, samples, bonus"
        let withinFilm: Vocabulary =
            "extra, interviews, scenes, shorts, clips, other, specials, backdrops, trailer, proof"
        let isInFilm = parent.map { FilmName($0).readings.first?.year != nil } ?? false
        return always.contains(name.plain) || (isInFilm && withinFilm.contains(name.plain))
    }
}
