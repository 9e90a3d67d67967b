import Encodings
import FeedFetching
import LinuxSystem
import MovieModel

/// The films in a folder, told by the names of its video files. No file is opened.
struct FolderSource: ListReadingSource {
    /// The key in the memo of the folders that had films at the last import.
    private static let shelvesKey: String = "shelves"

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let root = location.url
        let hint = "Nothing was removed. Check that it is mounted, and that the service may read it."
        guard FileSystem.isFolder(root) else {
            throw Failure(.fileUnreadable, "there is no folder \(root)", hint: hint)
        }
        var films = FolderFilms()
        var walk = VideoFiles(in: root)
        let list = try fetcher.keep(name: location.fileName) { write in
            try walk.run { try films.take($0, writingTo: write) }
            // A mount point with nothing mounted is an empty folder.
            guard !films.isEmpty else {
                throw Failure(.emptyResponse, "\(root) has no video files of films", hint: hint)
            }
            try films.finish(writingTo: write)
        }
        var snapshot = Snapshot(files: [list])
        snapshot.gap = walk.unreadable.first.map { Gap("\($0.quoted(limit: 200)) cannot be read", isLasting: true) }
        let known = last.memo[Self.shelvesKey].flatMap { JSON(parsing: $0) }?.strings ?? []
        let emptied = walk.empty.filter(Set(known).contains)
        if let shelf = emptied.first {
            let cause = "\(shelf.quoted(limit: 200)) had films and is now empty, as if its disk were not mounted"
            snapshot.gap = snapshot.gap ?? Gap(cause, isLasting: true)
        }
        snapshot.memo[Self.shelvesKey] = films.shelves.union(snapshot.gap == nil ? [] : known).sorted().json.text
        return snapshot
    }

}
