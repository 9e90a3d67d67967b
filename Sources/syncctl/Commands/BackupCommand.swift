import Backups
import CommandLineSyntax
import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let backup: Command = Command(
        Syntax(
            "backup", operands: "FILE", completion: .files,
            summary: "Write a copy of the store, or as FILE.tar of everything, while it runs",
            parameters: [
                Parameter("secrets", nil, "Put the secrets, the token and the profiles' keys into the tar too")
            ],
            examples: ["syncctl backup /var/backups/moviesync.tar", "syncctl backup /var/backups/movies.db"],
            details:
                "A tar has the store, what was written and the configuration. FILE is replaced only once the copy is whole "
                + "and has passed SQLite's integrity check.")
    ) { invocation in
        let path = invocation.operands[0].absolutePath()
        let isWhole = path.lowercased().hasSuffix(".tar")
        let withSecrets = try invocation.flags.isOn("secrets")
        guard isWhole || !withSecrets else {
            throw Failure(.usage, "only a whole backup can have the secrets", hint: "End its name with .tar.")
        }
        let status = try invocation.daemon.status()
        try DaemonAccess(status).requireControl()
        let store = status.databasePath
        let state = StateFolder(store.parentFolder)
        let liveFiles = [store, "\(store)-wal", "\(store)-shm", state.notes].map { FileSystem.resolve($0) ?? $0 }
        let isLive = liveFiles.contains(FileSystem.resolve(path) ?? path)
        let isSpecial = FileSystem.exists(path) && !FileSystem.isRegularFile(path)
        if isLive || isSpecial {
            throw Failure(
                .usage, "\(path) is the live store, or no ordinary file", hint: "Name another file for the copy.")
        }
        try FileSystem.replace(path, mode: 0o600) { output in
            guard isWhole else { return try invocation.daemon.receive("GET", "/v1/backup", onBody: output.write) }
            try invocation.daemon.editingConfiguration { status in
                let copy = try File.temporary(in: path.parentFolder)
                try invocation.daemon.receive("GET", "/v1/backup", onBody: copy.write)
                try WholeBackup(state: state, configuration: status.configurationPath, withSecrets: withSecrets)
                    .write(with: copy, to: output)
            }
        }
        let size = FileSystem.size(path)
        invocation.present(["path": path, "bytes": size] as JSON) { ["Wrote \(path) (\(size.asByteSize))."] }
    }
}
