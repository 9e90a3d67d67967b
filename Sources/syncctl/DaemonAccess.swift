import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

/// Which files the daemon can read, and how to write one for it.
struct DaemonAccess {
    private let user: uid_t
    private let configurationFolder: String

    init(user: uid_t, configuration: String) {
        self.user = user
        configurationFolder = configuration.parentFolder
    }

    init(_ status: Status) { self.init(user: uid_t(clamping: status.user), configuration: status.configurationPath) }

    var userName: String { getpwuid(user).map { String(cString: $0.pointee.pw_name) } ?? String(user) }

    func requireControl() throws {
        guard geteuid() == 0 || geteuid() == user else {
            throw Failure(
                .forbidden, "only root and the daemon's own user may do this",
                hint: "Try again with sudo.")
        }
    }

    func write(_ text: String, to path: String) throws { try write(to: path) { try text.withBytes($0.write) } }

    /// Only the daemon's user can read the file, whatever the umask. Its group is for readers, who get no keys.
    func write(to path: String, _ write: (File) throws -> Void) throws {
        try FileSystem.makeFolder(path.parentFolder)
        try FileSystem.replace(path, mode: 0o600) { file in
            try handOver(file.path)
            try file.setMode(0o600)
            try write(file)
        }
    }

    func handOver(_ path: String) throws {
        guard user == geteuid() || lchown(path, user, group ?? gid_t.max) == 0 else {
            throw Failure.system("cannot give \(path) to the daemon")
        }
    }

    /// The unit hides home folders and has a /tmp of its own. A user's own daemon sees what that user sees.
    func isHidden(_ path: String) -> Bool {
        func isIn(_ folders: [String]) -> Bool { folders.contains { path.hasPrefix("\($0)/") } }
        guard !isIn([configurationFolder]), user != geteuid() || user == 0 else { return false }
        if isIn(["/home", "/root", "/run/user"]) { return true }
        guard user != 0 else { return false }
        let ancestors = sequence(first: path.parentFolder) { $0 == "/" ? nil : $0.parentFolder }
        return isIn(["/tmp", "/var/tmp"]) || !permits(S_IROTH, on: path)
            || !ancestors.allSatisfy { permits(S_IXOTH, on: $0) }
    }

    private var group: gid_t? { getpwuid(user)?.pointee.pw_gid }

    /// `permission` is a bit for others; the bits for the group and the owner lie above it.
    private func permits(_ permission: mode_t, on path: String) -> Bool {
        guard let status = FileSystem.status(path) else { return false }
        let shift: mode_t = status.st_uid == user ? 6 : status.st_gid == group ? 3 : 0
        return status.st_mode & (permission << shift) != 0
    }
}
