import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let remove: Command = Command(
        Syntax(
            "remove", operands: "NAME...", completion: .feeds, summary: "Remove feeds and exactly their data",
            parameters: Parameter.removal, examples: ["syncctl remove cinema", "syncctl remove me-likes me-old-list"],
            details:
                "It deletes conf.d/NAME.conf, its links and the feed's listings. Movies that other feeds list stay, with those "
                + "feeds' values. For a feed that is defined elsewhere, it names the file to edit first. A list of an export "
                + "does not come back with the next export.")
    ) { invocation in
        let names = invocation.operands.distinct()
        try invocation.daemon.editingConfiguration { status in
            if names.count > 1 { try requireRemovable(names, status: status) }
            let own = try names.filter { try DropIn(feed: $0, status: status).definesOnlyItsFeed(in: status) }
            guard !own.isEmpty else { return }
            // A reload that is going to fail should do so while the drop-ins are still there.
            try invocation.daemon.reload()
            if try !invocation.flags.isOn("force") {
                let saved = try invocation.daemon.savedQueries()
                for name in names { try SavedQuery.requireNone(naming: name, among: saved) }
            }
            try deleteFiles(of: own, status: status)
            try invocation.daemon.reload()
        }
        let answers = try names.map {
            try invocation.daemon.request(
                "DELETE", "/v1/feeds/\($0.percentEncoded)", invocation.query(Parameter.removal))
        }
        invocation.present(answers.count == 1 ? answers[0] : answers.json) {
            answers.map { "Removed \($0["feed"].plain) and its \(($0["removed"].integer ?? 0).counting("listing"))." }
        }
    }

    /// With one bad name among several, none is removed. Of a single one the daemon says what is wrong.
    private static func requireRemovable(_ names: [String], status: Status) throws {
        let known = status.feeds.map(\.name) + status.unconfiguredFeeds.map(\.name)
        for name in names {
            guard known.contains(name) else { throw Failure.noSuchFeed(name, among: known) }
            let dropIn = DropIn(feed: name, status: status)
            if let place = dropIn.definition(in: status), try !dropIn.definesOnlyItsFeed(in: status) {
                throw Failure.stillDefined(name, in: place)
            }
        }
    }

    private static func deleteFiles(of names: [String], status: Status) throws {
        let feeds = try Configuration(loading: status.configurationPath).feeds
        for feed in feeds where names.contains(feed.name) {
            let dropIn = DropIn(feed: feed.name, status: status)
            if feed.export != nil { try DaemonAccess(status).write("", to: dropIn.removalMark) }
            try dropIn.delete()
            try CopyFolder(feed: feed.name, status: status).deleteCopies(
                of: feed, sparing: feeds.filter { !names.contains($0.name) })
            try LinkFile(feed: feed.name, beside: status.configurationPath).delete()
        }
    }
}
