import CommandLineSyntax
import Configuration
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let set: Command = Command(
        Syntax(
            "set", operands: "FEED KEY=VALUE...", completion: .feeds, summary: "Edit a feed that add made",
            examples: [
                "syncctl set imdb interval=1w at=03:30", "syncctl set ratings profile=anna",
                "syncctl set imdb min-votes=",
            ],
            details:
                "It changes those keys in conf.d/FEED.conf, leaves the other lines, and reloads. An empty value takes the key "
                + #"away, and "" sets it to nothing, which undoes a preset's."#)
    ) { invocation in
        let feed = invocation.operands[0]
        let changes = try Arguments.settings(in: invocation.operands.dropFirst()).map(FeedDraft.setting)
        let (path, copy) = try invocation.daemon.editingConfiguration { status in
            let dropIn = try ownDropIn(of: feed, status: status)
            var text = try changes.reduce(dropIn.text, editing)
            let settings = try check(text, of: feed, at: dropIn.path)
            guard changes.contains(where: { $0.key == "url" }) else {
                try dropIn.apply(text, with: invocation.daemon)
                return (dropIn.path, String?.none)
            }
            let copy = try CopyFolder(feed: feed, status: status).withCopyIfHidden(of: settings) { copy in
                if let copy { text = try editing(text, FeedDraft.setting("url", copy)) }
                try dropIn.apply(text, with: invocation.daemon)
            }
            return (dropIn.path, copy)
        }
        if let copy { Console.note("The service cannot read that file, so it was copied to \(copy).".printable) }
        invocation.present(["feed": feed, "file": path, "copied_to": copy] as JSON) { ["Changed \(feed) in \(path)."] }
    }

    private static func ownDropIn(of feed: String, status: Status) throws -> DropIn {
        let dropIn = DropIn(feed: feed, status: status)
        guard let place = dropIn.definition(in: status) else {
            throw Failure.noSuchFeed(feed, among: status.feeds.map(\.name))
        }
        guard try dropIn.definesOnlyItsFeed(in: status) else {
            throw Failure(
                .conflict, "the feed \(feed) is defined in \(place)", hint: "Edit that file, and run: syncctl reload")
        }
        return dropIn
    }

    /// A header takes the place of only the one that has its name.
    private static func editing(_ text: String, _ change: Setting) throws -> String {
        func subject(_ setting: Setting) -> String {
            setting.key == "header" && !change.value.isEmpty
                ? "header \(setting.value.prefix { $0 != ":" }.lowercased())" : setting.key
        }
        var lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map(String.init)
        if lines.last == "" { lines.removeLast() }
        lines.removeAll { Setting(ownLine: $0).map(subject) == subject(change) }
        if !change.value.isEmpty {
            lines.append(try FeedDraft.line(for: change.value == "\"\"" ? FeedDraft.setting(change.key, "") : change))
        }
        return lines.map { "\($0)\n" }.joined()
    }

    private static func check(_ text: String, of feed: String, at path: String) throws -> FeedSettings {
        do {
            let own = try Section.parse(Array(text.utf8), file: path).flatMap(\.settings)
            return try FeedSettings(name: feed, place: path, own: own)
        } catch let failure as Failure {
            throw Failure(.usage, failure.message, hint: failure.hint)
        }
    }
}
