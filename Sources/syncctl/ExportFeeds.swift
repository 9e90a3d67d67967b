import Configuration
import Encodings
import FeedSources
import LinuxSystem
import MovieModel
import SyncAPI

/// Gives each list of an account's export a feed, with a copy of the list, so that the download may be deleted.
struct ExportFeeds {
    struct Outcome: JSONRepresentable {
        enum Action: String {
            case added, updated
            /// The list has no films, and no feed yet.
            case skipped
            /// An earlier export had the list, and this one does not.
            case kept
            /// Its feed was removed, and so does not come back.
            case removed
        }

        let feed: String
        let action: Action

        var json: JSON { ["feed": feed, "action": action.rawValue] }
    }

    let prefix: String
    let flags: Arguments
    let daemon: DaemonClient
    let status: Status

    func add(from path: String) throws -> [Outcome] {
        let settings = try FeedDraft(name: prefix, url: path, flags: flags).checked()
        guard !settings.isRemote else {
            throw Failure(
                .usage, "--all-lists reads an export on this machine", hint: "Download it, and give its path.")
        }
        let lists = try AccountExport(at: settings.url, settings: settings).lists
        let earlier = status.feeds.filter { $0.export == prefix }.map(\.name)
        // Whoever has removed all of an export's feeds starts afresh.
        if earlier.isEmpty {
            for list in lists { try FileSystem.remove(DropIn(feed: name(of: list), status: status).removalMark) }
        }
        let outcomes = try lists.map { Outcome(feed: name(of: $0), action: try action(for: $0)) }
        // A reload that is going to fail should do so before anything is written.
        try daemon.reload()
        for (list, outcome) in zip(lists, outcomes) where [.added, .updated].contains(outcome.action) {
            try write(list, as: outcome)
        }

        let feeds = try daemon.reload().feeds
        for outcome in outcomes {
            guard let feed = feeds.first(where: { $0.name == outcome.feed }), feed.state != .paused else { continue }
            let startsByItself = outcome.action == .added && (feed.state != .idle || feed.nextRun != nil)
            if !startsByItself { _ = try daemon.request("POST", "/v1/feeds/\(feed.name)/sync") }
        }
        let lacking = earlier.filter { feed in !outcomes.contains { $0.feed == feed } }
        return outcomes + lacking.map { Outcome(feed: $0, action: .kept) }
    }

    private func name(of list: AccountExport.List) -> String { "\(prefix)-\(list.name)" }

    private func action(for list: AccountExport.List) throws -> Outcome.Action {
        let feed = name(of: list)
        let dropIn = DropIn(feed: feed, status: status)
        let copies = CopyFolder(feed: feed, status: status)
        guard let place = dropIn.definition(in: status) else {
            guard !list.isEmpty else { return .skipped }
            guard !FileSystem.exists(dropIn.removalMark) else { return .removed }
            try copies.requireFree(list.fileName)
            return .added
        }
        guard place == dropIn.path, FileSystem.exists(copies[list.fileName]) else {
            throw Failure(
                .conflict, "the feed \(feed) is already defined in \(place), and not from such an export",
                hint: "Choose another name than \(prefix), or remove that feed.")
        }
        return .updated
    }

    /// A feed that is there keeps its drop-in, which a person may have edited, unless keys are given for it.
    private func write(_ list: AccountExport.List, as outcome: Outcome) throws {
        let dropIn = DropIn(feed: outcome.feed, status: status)
        let copies = CopyFolder(feed: outcome.feed, status: status)
        var keys = flags
        keys.pairs = list.keys.map { (FeedDraft.parameter.name, $0) } + flags.pairs
        let draft = try FeedDraft(name: outcome.feed, url: copies[list.fileName], flags: keys)
        _ = try draft.checked()
        let isImported = status.feeds.contains {
            $0.name == outcome.feed && $0.state == .idle && $0.lastRun?.outcome.isSuccess == true
        }
        try copies.update(list.fileName, isImported: isImported, list.write)
        let hasKeys = [FeedDraft.parameter, FeedDraft.owner].contains { flags[$0.name] != nil }
        if outcome.action == .added || hasKeys { try dropIn.write(draft) }
    }
}
