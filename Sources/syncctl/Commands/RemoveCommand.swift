import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let remove: Command = Command(
        Syntax(
            "remove", operands: "NAME", completion: .feeds, summary: "Remove a feed and exactly its data",
            parameters: Parameter.removal, examples: ["syncctl remove cinema"],
            details:
                "It deletes conf.d/NAME.conf, its links and the feed's listings. Movies that other feeds list stay, with those "
                + "feeds' values. For a feed that is defined elsewhere, it names the file to edit first.")
    ) { invocation in
        let name = invocation.operands[0]
        try invocation.daemon.editingConfiguration { status in
            let dropIn = DropIn(feed: name, status: status)
            guard status.feeds.contains(where: { $0.name == name && $0.definedIn == dropIn.path }),
                try dropIn.holdsOnlyItsFeed()
            else { return }
            // A reload that is going to fail should do so while the drop-in is still there.
            try invocation.daemon.reload()
            if try !invocation.flags.isOn("force") {
                try SavedQuery.requireNone(naming: name, among: invocation.daemon.savedQueries())
            }
            let feeds = try Configuration(loading: status.configurationPath).feeds
            try dropIn.delete()
            for feed in feeds where feed.name == name {
                try CopyFolder(feed: name, status: status).deleteCopies(
                    of: feed, sparing: feeds.filter { $0.name != name })
            }
            try LinkFile(feed: name, beside: status.configurationPath).delete()
            try invocation.daemon.reload()
        }
        let answer = try invocation.daemon.request(
            "DELETE", "/v1/feeds/\(name.percentEncoded)", invocation.query(Parameter.removal))
        invocation.present(answer) {
            ["Removed \(name) and its \((answer["removed"].integer ?? 0).counting("listing"))."]
        }
    }
}
