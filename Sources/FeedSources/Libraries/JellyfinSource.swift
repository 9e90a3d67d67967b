import Configuration
import Encodings
import FeedFetching
import MovieModel

/// The films of a Jellyfin server, as one account has played them.
struct JellyfinSource: ListReadingSource {
    private static let paging: LibraryServer.Paging = LibraryServer.Paging(
        start: "startIndex", size: "limit",
        read: { $0["Items"] == .null ? nil : ($0["Items"].elements, $0["TotalRecordCount"].integer) },
        identity: { $0["Id"].string ?? $0.text })

    /// Without `collapseBoxSetItems`, a collection can stand in for its films.
    private static let films: String =
        "recursive=true&includeItemTypes=Movie&collapseBoxSetItems=false&enableImages=false"
        + "&fields=ProviderIds,Genres,Overview,People,OriginalTitle"

    let settings: FeedSettings

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let server = try LibraryServer(at: location, settings: settings, fetcher: fetcher)
        let query = Self.films + (try account(on: server).map { "&userId=\($0.percentEncoded)" } ?? "")
        return try server.snapshot { try server.forEachRecord(of: "Items", query: query, paging: Self.paging, $0) }
    }

    /// A key is of no account. Taking the wrong one, or none, would offer films that were seen.
    private func account(on server: LibraryServer) throws -> String? {
        guard settings.user != "none" else { return nil }
        let accounts = try server.get("Users") { answer in
            answer[0]["Id"] == .null
                ? nil : answer.elements.map { (name: $0["Name"].string ?? "", id: $0["Id"].string ?? "") }
        }
        if let user = settings.user { return try LibraryServer.account(user, among: accounts) }
        let fitting = accounts.count == 1 ? accounts : accounts.filter { $0.name.lowercased() == settings.profile }
        guard let account = fitting.first else {
            throw Failure(
                .configuration, "the server has several accounts, and the feed does not say whose play state it reads",
                hint: LibraryServer.hint(choosingFrom: accounts))
        }
        return account.id
    }
}
