import FoundationEssentials
import LinuxSystem
import MovieModel

/// Remembers that the daemon found its store gone and began a new one, until a person has dealt with that.
struct StoreLoss: Sendable {
    private let folder: String

    private var marker: String { Self.marker(in: folder) }

    static func marker(in folder: String) -> String { "\(folder)/store-was-lost" }

    /// Call it before the store is opened.
    init(checking stateFolder: String) throws {
        folder = stateFolder
        let store = "\(folder)/movies.db"
        let signs = ["\(store)-wal", "\(folder)/spool", "\(folder)/last-event"]
        guard FileSystem.size(store) == 0, signs.contains(where: FileSystem.exists) else { return }
        try FileSystem.replace(marker, with: "")
        // SQLite would delete it, and it has the last changes of the store that is gone.
        if FileSystem.size("\(store)-wal") > 0 { try FileSystem.move("\(store)-wal", to: "\(folder)/lost.db-wal") }
    }

    var failure: Failure? {
        guard FileSystem.exists(marker) else { return nil }
        return Failure(
            .storeRefused, "movies.db was missing from \(folder), which has had a store, so a new one was begun",
            hint:
                "What was logged has come back. Run sudo syncctl restore FILE, or to go on from the feeds: sudo rm \(marker)"
        )
    }

    /// A store with runs from before the loss is the old one, or its backup.
    func forgetIfRestored(oldestRun: Date?) throws {
        guard let time = FileSystem.status(marker)?.st_mtim, let oldestRun else { return }
        if oldestRun.timeIntervalSince1970 < Double(time.tv_sec) + Double(time.tv_nsec) / 1e9 {
            try FileSystem.remove(marker)
        }
    }
}
