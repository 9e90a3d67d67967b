import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

/// A feed's file in `conf.d`, and the copy of its data that may lie beside it.
struct DropIn {
    let path: String
    private let feed: String
    private let copyFolder: String
    private let daemonUser: uid_t
    private let configurationFolder: String

    init(feed: String, status: Status) {
        let folder = Configuration.dropInFolder(beside: status.configurationPath)
        self.feed = feed
        path = "\(folder)/\(feed).conf"
        copyFolder = "\(folder)/\(feed).files"
        daemonUser = uid_t(clamping: status.user)
        configurationFolder = status.configurationPath.parentFolder
    }

    /// The file that defines the feed, if one does.
    func definition(in status: Status) -> String? {
        let running = status.feeds.first { $0.name == feed && !$0.definedIn.isEmpty }?.definedIn
        return running ?? (FileSystem.exists(path) ? path : nil)
    }

    func requireControl() throws {
        guard geteuid() == 0 || geteuid() == daemonUser else {
            throw Failure(
                .forbidden, "only root and the daemon's own user may change its feeds", hint: "Try again with sudo.")
        }
    }

    func write(_ draft: FeedDraft) throws {
        let text = try draft.text()
        try FileSystem.makeFolder(path.parentFolder)
        try FileSystem.replace(path) { file in
            try share(file, withEveryone: !draft.isSensitive)
            try text.withBytes(file.write)
        }
    }

    func delete() throws {
        try FileSystem.remove(path)
        try FileSystem.remove(copyFolder)
    }

    func holdsOnlyItsFeed() throws -> Bool {
        try !FileSystem.exists(path)
            || Section.parse(File(reading: path).read(upTo: FileSystem.size(path)), file: path).count <= 1
    }

    /// Copies a file, or a folder's files, that the daemon could not read where they are; returns the copy's path.
    func copyIfUnreadable(_ source: String) throws -> String? {
        guard let resolved = FileSystem.resolve(source) else { throw Failure.system("cannot read \(source)") }
        guard [source, resolved].contains(where: isHiddenFromDaemon) else { return nil }
        let isFolder = FileSystem.isFolder(source)
        let files =
            isFolder
            ? try FileSystem.names(in: source).map { "\(source)/\($0)" }.filter(Self.belongsToFolderFeed) : [source]
        for file in files { try writeCopy(named: file.fileName) { try File(reading: file).forEachChunk($0.write) } }
        return isFolder ? copyFolder : copy(named: source.fileName)
    }

    func copy(named name: String) -> String { "\(copyFolder)/\(name)" }

    func writeCopy(named name: String, _ write: (File) throws -> Void) throws {
        try FileSystem.makeFolder(copyFolder)
        try FileSystem.replace(copy(named: name)) { file in
            try share(file, withEveryone: false)
            try write(file)
        }
    }

    /// What a person has to do before the service can list a folder of films; nothing if it can already.
    func stepsToShare(folder: String) -> [String] {
        let place = FileSystem.resolve(folder) ?? folder
        guard isHiddenFromDaemon(place) else { return [] }
        let user = getpwuid(daemonUser).map { String(cString: $0.pointee.pw_name) } ?? String(daemonUser)
        let isSandboxed = ["/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"].contains(where: place.hasPrefix)
        let mount = [
            "Its sandbox also hides that folder. With sudo systemctl edit moviesync, add these lines, and then restart it:",
            "  [Service]", "  ProtectHome=tmpfs", "  BindReadOnlyPaths=\"\(place)\"",
        ]
        return [
            "The service may not be able to read \(place). It needs to list that folder, and to pass those above it:",
            "  sudo setfacl -R -m u:\(user):rX -m d:u:\(user):rX '\(place)'",
        ] + (isSandboxed ? mount : [])
    }

    private static func belongsToFolderFeed(_ path: String) -> Bool {
        ["movies.csv", "links.csv"].contains(path.fileName)
            || IMDbPart.allCases.contains { [path.fileName, "\(path.fileName).gz"].contains($0.fileName) }
    }

    /// The unit hides home folders and has a /tmp of its own. A user's own daemon sees what that user sees.
    private func isHiddenFromDaemon(_ path: String) -> Bool {
        func isIn(_ folders: [String]) -> Bool { folders.contains { path.hasPrefix("\($0)/") } }
        guard !isIn([configurationFolder]), daemonUser != geteuid() || daemonUser == 0 else { return false }
        if isIn(["/home", "/root", "/run/user"]) { return true }
        guard daemonUser != 0 else { return false }
        let ancestors = sequence(first: path.parentFolder) { $0 == "/" ? nil : $0.parentFolder }
        return isIn(["/tmp", "/var/tmp"]) || !permits(S_IROTH, on: path)
            || !ancestors.allSatisfy { permits(S_IXOTH, on: $0) }
    }

    private var daemonGroup: gid_t? { getpwuid(daemonUser)?.pointee.pw_gid }

    /// `permission` is a bit for others; the bits for the group and the owner lie above it.
    private func permits(_ permission: mode_t, on path: String) -> Bool {
        guard let status = FileSystem.status(path) else { return false }
        return status.st_mode & permission << (status.st_uid == daemonUser ? 6 : status.st_gid == daemonGroup ? 3 : 0)
            != 0
    }

    /// Whatever the umask, the daemon must be able to read the file.
    private func share(_ file: File, withEveryone: Bool) throws {
        let isForAnother = daemonUser != geteuid() && !withEveryone
        let (owner, group) = daemonGroup.map { (uid_t.max, $0) } ?? (daemonUser, gid_t.max)
        guard fchmod(file.descriptor, withEveryone ? 0o644 : 0o640) == 0,
            !isForAnother || fchown(file.descriptor, owner, group) == 0
        else { throw Failure.system("cannot share \(file.path) with the daemon") }
    }
}
