import Backups
import CommandLineSyntax
import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let restore: Command = Command(
        Syntax(
            "restore", operands: "FILE", completion: .files, summary: "Check a backup, and put it in the store's place",
            parameters: [
                Parameter(
                    "state_dir", "PATH", "For a daemon that is not running: its folder (\(Product.defaultStateFolder))"),
                Parameter("config", "FILE", "And its configuration (\(Configuration.defaultPath))"),
            ],
            examples: ["syncctl restore /var/backups/moviesync.tar"],
            details:
                "Nothing is replaced unless all of FILE is sound. A tar brings its configuration too. What it replaces is "
                + "kept, with .before-restore added to its name, and what was logged since the backup stays. A running "
                + "daemon starts again with it, and any other takes it at its next start.")
    ) { invocation in
        let path = invocation.operands[0].absolutePath()
        guard (invocation.flags["state_dir"] == nil) == (invocation.flags["config"] == nil) else {
            throw Failure(
                .usage, "--state-dir and --config go together", hint: "Give both, as the daemon is given them.")
        }
        let status = try statusIfRunning(for: invocation)
        let folder = status?.databasePath.parentFolder ?? invocation.flags["state_dir"] ?? Product.defaultStateFolder
        let configuration = status?.configurationPath ?? invocation.flags["config"] ?? Configuration.defaultPath
        try stage(path, in: StateFolder(folder.absolutePath()), configuration: configuration.absolutePath())
        let after = try status.map { try restart(invocation.daemon, in: StateFolder($0.databasePath.parentFolder)) }
        invocation.present(["path": path, "movies": after?.movies] as JSON) {
            [
                after.map { "Restored \(path): \($0.movies.counting("movie"))." }
                    ?? "\(path) is sound and in place. Start the daemon."
            ]
        }
    }

    /// Nil if no daemon answers, or the flags are about another.
    private static func statusIfRunning(for invocation: Invocation) throws -> Status? {
        do {
            let status = try invocation.daemon.status()
            let own = FileSystem.resolve(status.databasePath.parentFolder)
            if let named = invocation.flags["state_dir"], FileSystem.resolve(named) != own { return nil }
            try DaemonAccess(status).requireControl()
            return status
        } catch let failure as Failure where failure.code == .unreachable {
            // A mistyped socket must not send the backup to the default folder.
            let isDefault = invocation.daemon.socket == Product.defaultSocket
            guard isDefault || invocation.flags["state_dir"] != nil else {
                throw Failure(.unreachable, failure.message, hint: "Start it, or give its --state-dir and --config.")
            }
            return nil
        }
    }

    private static func stage(_ path: String, in state: StateFolder, configuration: String) throws {
        try FileSystem.makeFolder(state.path)
        let access = DaemonAccess(
            user: FileSystem.status(state.path)?.st_uid ?? geteuid(), configuration: configuration)
        try access.requireControl()
        let scratch = "\(state.restored.path).new"
        try FileSystem.remove(scratch)
        try FileSystem.makeFolder(scratch, mode: 0o700)
        defer { try? FileSystem.remove(scratch) }
        let backup = try UnpackedBackup(path, in: scratch, for: configuration)

        // Drop-ins that the backup lacks could define its feeds a second time.
        if !backup.configurationFiles.isEmpty { try setAside(Configuration.dropInFolder(beside: configuration)) }
        for (source, target) in backup.configurationFiles {
            try setAside(target)
            try access.write(to: target) { try File(reading: source).forEachChunk($0.write) }
        }
        for name in try FileSystem.names(in: backup.state.path) + ["."] {
            try access.handOver("\(backup.state.path)/\(name)")
        }
        try FileSystem.remove(state.restored.path)
        try FileSystem.move(backup.state.path, to: state.restored.path)
        try File.synchronize(folder: state.path)
    }

    private static func setAside(_ path: String) throws {
        guard FileSystem.exists(path) else { return }
        try FileSystem.remove("\(path).before-restore")
        try FileSystem.move(path, to: "\(path).before-restore")
    }

    private static func restart(_ daemon: DaemonClient, in state: StateFolder) throws -> Status {
        _ = try daemon.request("POST", "/v1/restore")
        let end = ContinuousClock.now + .seconds(120)
        while .now < end {
            // No daemon answers while it starts again.
            if !FileSystem.exists(state.restored.path), let status = try? daemon.status() { return status }
            try blockingSleep(for: .milliseconds(50))
        }
        throw Failure(
            .unreachable, "the daemon has not come back yet", hint: "See how far it is: journalctl -u moviesync")
    }
}
