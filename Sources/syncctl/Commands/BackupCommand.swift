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
        let store = try invocation.daemon.status().databasePath
        guard !FileSystem.exists(path) || FileSystem.isRegularFile(path),
            !["", "-wal", "-shm"].contains(where: { FileSystem.resolve(path) ?? path == FileSystem.resolve(store + $0) }
            )
        else {
            throw Failure(
                .usage, "\(path) is the live store, or no ordinary file", hint: "Name another file for the copy.")
        }
        try FileSystem.replace(path) { try invocation.daemon.receive("GET", "/v1/backup", onBody: $0.write) }
        let size = FileSystem.size(path)
        invocation.present(["path": path, "bytes": size] as JSON) { ["Wrote \(path) (\(size.asByteSize))."] }
    }
}
