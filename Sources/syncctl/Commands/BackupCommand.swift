import CommandLineSyntax
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let backup: Command = Command(
        Syntax(
            "backup", operands: "FILE", completion: .files,
            summary: "Write a consistent copy of the store, while it runs",
            examples: ["syncctl backup /var/backups/movies.db"],
            details: "FILE is replaced only once the copy is whole and has passed SQLite's integrity check.")
    ) { invocation in
        let path = invocation.operands[0].absolutePath()
        let status = try invocation.daemon.status()
        try DaemonAccess(status).requireControl()
        let store = status.databasePath
        let liveFiles = ["", "-wal", "-shm"].map { FileSystem.resolve(store + $0) ?? store + $0 }
        let isLive = liveFiles.contains(FileSystem.resolve(path) ?? path)
        let isSpecial = FileSystem.exists(path) && !FileSystem.isRegularFile(path)
        if isLive || isSpecial {
            throw Failure(
                .usage, "\(path) is the live store, or no ordinary file", hint: "Name another file for the copy.")
        }
        try FileSystem.replace(path, mode: 0o600) {
            try invocation.daemon.receive("GET", "/v1/backup", onBody: $0.write)
        }
        let size = FileSystem.size(path)
        invocation.present(["path": path, "bytes": size] as JSON) { ["Wrote \(path) (\(size.asByteSize))."] }
    }
}
