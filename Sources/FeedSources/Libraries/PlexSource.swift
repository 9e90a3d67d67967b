import Configuration
import Encodings
import FeedFetching
import MovieModel

/// The films in all of a Plex server's libraries, with a record for each viewing of one account.
struct PlexSource: ListReadingSource {
    private static let ownersAccount: String = "1"

    /// These are about the token's own user, whoever is asked for.
    private static let playState: Set<String> = ["viewCount", "lastViewedAt", "userRating"]

    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let server = try LibraryServer(at: location, settings: settings, fetcher: fetcher)
        let libraries = try server.get("library/sections") { Self.page($0, of: "Directory")?.records }
        let account = try account(on: server)
        let history = try account.map { try viewings(of: $0, on: server) } ?? [:]
        // Only the owner's token is shown other accounts.
        let isTokensOwn = settings.user == nil || account == Self.ownersAccount
        return try server.snapshot { add in
            for library in libraries where library["type"].string == "movie" {
                let path = "library/sections/\(Self.id(library["key"]).percentEncoded)/all"
                try server.forEachRecord(of: path, query: "includeGuids=1", paging: Self.paging(by: "ratingKey")) {
                    item in
                    let film = isTokensOwn ? item : .object(item.members.filter { !Self.playState.contains($0.key) })
                    try Self.records(of: film, seenAt: history[Self.id(item["ratingKey"])] ?? []).forEach(add)
                }
            }
        }
    }

    private func account(on server: LibraryServer) throws -> String? {
        guard let user = settings.user, user != "none" else { return nil }
        let accounts = try server.get("accounts") { Self.page($0, of: "Account")?.records }
        return try LibraryServer.account(user, among: accounts.map { ($0["name"].string ?? "", Self.id($0["id"])) })
    }

    /// In Unix seconds, by the key of the film. The history has no outside ids.
    private func viewings(of account: String, on server: LibraryServer) throws -> [String: [Int]] {
        var times: [String: [Int]] = [:]
        let query = "accountID=\(account.percentEncoded)&sort=viewedAt:asc"
        try server.forEachRecord(of: "status/sessions/history/all", query: query, paging: Self.paging(by: "historyKey"))
        { row in
            if let time = row["viewedAt"].integer { times[Self.id(row["ratingKey"]), default: []].append(time) }
        }
        return times
    }

    /// The rating is of the film, so only the last viewing has it.
    private static func records(of film: JSON, seenAt times: [Int]) -> [JSON] {
        guard !times.isEmpty else { return [film] }
        return times.sorted().enumerated().map { index, time in
            var record = film
            record["viewCount"] = times.count.json
            record["lastViewedAt"] = time.json
            if index < times.count - 1 { record["userRating"] = .null }
            return record
        }
    }

    private static func paging(by key: String) -> LibraryServer.Paging {
        LibraryServer.Paging(
            start: "X-Plex-Container-Start", size: "X-Plex-Container-Size", read: { page($0, of: "Metadata") },
            identity: { $0[key].string ?? $0.text })
    }

    /// An empty page leaves its list out.
    private static func page(_ answer: JSON, of list: String) -> (records: [JSON], total: Int?)? {
        answer["MediaContainer"].nonNull.map { ($0[list].elements, $0["totalSize"].integer) }
    }

    /// Some of its ids are numbers, and others texts.
    private static func id(_ value: JSON) -> String { value.string ?? value.text }
}
