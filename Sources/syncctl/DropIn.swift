import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

/// A feed's file in `conf.d`.
struct DropIn {
    let path: String
    private let feed: String
    private let access: DaemonAccess

    init(feed: String, status: Status) {
        let folder = Configuration.dropInFolder(beside: status.configurationPath)
        self.feed = feed
        path = "\(folder)/\(feed).conf"
        access = DaemonAccess(status)
    }

    /// It is there for a list of an export whose feed was removed.
    var removalMark: String { "\(path.parentFolder)/\(feed).removed" }

    /// The file that defines the feed, if one does.
    func definition(in status: Status) -> String? {
        let running = status.feeds.first { $0.name == feed && !$0.definedIn.isEmpty }?.definedIn
        return running ?? (FileSystem.exists(path) ? path : nil)
    }

    func write(_ draft: FeedDraft) throws {
        try access.write(draft.text(), to: path)
    }

    var text: String { get throws { String(decoding: try FileSystem.contents(of: path), as: UTF8.self) } }

    /// Writes the file and reloads. If the daemon refuses that, the file is put back as it was.
    func apply(_ new: String, with daemon: DaemonClient) throws {
        let earlier = FileSystem.exists(path) ? try text : nil
        do {
            try access.write(new, to: path)
            try daemon.reload()
        } catch {
            if let earlier { try access.write(earlier, to: path) } else { try delete() }
            // The daemon may have taken the feed before it failed. The first error is the one to tell.
            _ = try? daemon.reload()
            throw error
        }
    }

    func delete() throws { try FileSystem.remove(path) }

    /// Whether the running feed is this file's, and nothing else is.
    func definesOnlyItsFeed(in status: Status) throws -> Bool {
        guard status.feeds.contains(where: { $0.name == feed && $0.definedIn == path }) else { return false }
        return try !FileSystem.exists(path) || Section.parse(FileSystem.contents(of: path), file: path).count <= 1
    }

    /// What a person has to do before the service can list a folder of films; nothing if it can already.
    func stepsToShare(folder: String) -> [String] {
        let place = FileSystem.resolve(folder) ?? folder
        guard access.isHidden(place) else { return [] }
        let user = access.userName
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

}
