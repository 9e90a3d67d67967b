import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let link: Command = Command(
        Syntax(
            "link", operands: "FEED KEY ID", completion: .feeds, summary: "Decide by hand which movie a listing is",
            examples: ["syncctl link watched 'Heat|1995|1' tt0113277", "syncctl link watched 'Home|2017|1' none"],
            details:
                "KEY is as unmatched and show give it. ID is whatever show takes, or none for a listing that is to join no "
                + "movie. The decision is kept in conf.d/FEED.links, so it outlasts the store.")
    ) { invocation in
        let feed = invocation.operands[0]
        let key = invocation.operands[1]
        let ids =
            invocation.operands[2] == "none"
            ? ExternalIDs() : try ids(of: invocation.operands[2], daemon: invocation.daemon)
        let after = try invocation.daemon.editingConfiguration { _ in
            try link(key, in: feed, to: ids, daemon: invocation.daemon)
        }
        invocation.present(["feed": feed, "key": key, "link": ids.foremost ?? "none", "movie": after] as JSON) {
            let joined = ids.isEmpty ? nil : after?.movie
            let outcome = joined.map { "is \($0.shownID), \($0.titleAndYear)" } ?? "joins no movie by its title"
            return ["\(key.quoted()) \(outcome).".printable]
        }
    }

    static let unlink: Command = Command(
        Syntax(
            "unlink", operands: "FEED KEY", completion: .feeds,
            summary: "Take back a link, so that match decides again",
            examples: ["syncctl unlink watched 'Heat|1995|1'"])
    ) { invocation in
        let feed = invocation.operands[0]
        let key = invocation.operands[1]
        let earlier = try invocation.daemon.editingConfiguration { _ in
            try changeLink(of: key, in: feed, to: nil, daemon: invocation.daemon)
        }
        guard earlier != nil else {
            throw Failure(
                .notFound, "\(feed) has no link for \(key.quoted())", hint: "Its links are in conf.d/\(feed).links.")
        }
        invocation.present(["feed": feed, "key": key, "link": JSON.null] as JSON) {
            ["\(key.quoted()) is no longer linked."]
        }
    }

    /// Returns the listing's movie. A link that has no effect is taken back.
    private static func link(_ key: String, in feed: String, to ids: ExternalIDs, daemon: DaemonClient) throws
        -> MovieCard?
    {
        let before = try movie(of: key, in: feed, daemon: daemon)
        let earlier = try changeLink(of: key, in: feed, to: ids, daemon: daemon)
        let after = try movie(of: key, in: feed, daemon: daemon)
        if let wanted = ids.foremost, try daemon.card(of: wanted).movie.id != after?.movie.id {
            try changeLink(of: key, in: feed, to: earlier, daemon: daemon)
            throw Failure(
                .conflict,
                "the listing's own ids make it \(before?.movie.shownID ?? ""), or it has no title, so it cannot be linked",
                hint: "Correct it in the feed.")
        }
        return after
    }

    private static func ids(of reference: String, daemon: DaemonClient) throws -> ExternalIDs {
        let movie = try daemon.card(of: reference).movie
        guard let ids = movie.ids.foremost.flatMap(ExternalIDs.init(parsing:)) else {
            throw Failure(
                .usage,
                "\(movie.titleAndYear.printable) has no IMDb, TMDB or Wikidata id, and a link needs one that lasts",
                hint: "Link to a movie that has one.")
        }
        return ids
    }

    /// Nil for a listing that is in no movie, since its feed adds none.
    private static func movie(of key: String, in feed: String, daemon: DaemonClient) throws -> MovieCard? {
        do {
            return try daemon.card(of: "feed:\(feed):\(key)")
        } catch let failure as Failure where failure.code == .notFound {
            let unmatched: [Unmatched] = try daemon.get("/v1/feeds/\(feed.percentEncoded)/unmatched")
            let isLinked = try LinkFile(feed: feed, beside: daemon.status().configurationPath).read()[key] != nil
            if isLinked || unmatched.contains(where: { $0.key == key }) { return nil }
            throw Failure(
                .notFound, "\(feed) has no listing \(key.quoted())",
                hint: "syncctl unmatched and syncctl show give the keys.")
        }
    }

    /// Returns the link that there was.
    @discardableResult
    private static func changeLink(of key: String, in feed: String, to ids: ExternalIDs?, daemon: DaemonClient) throws
        -> ExternalIDs?
    {
        let status = try daemon.status()
        let feeds = status.feeds.map(\.name)
        guard feeds.contains(feed) else { throw Failure.noSuchFeed(feed, among: feeds) }
        // A reload that is going to fail should do so before anything is written.
        try daemon.reload()
        let file = LinkFile(feed: feed, beside: status.configurationPath)
        let earlier = try file.read()[key]
        guard earlier != ids else { return earlier }
        try DaemonAccess(status).write(file.text(setting: ids, for: key), to: file.path)
        try daemon.reload()
        return earlier
    }
}
