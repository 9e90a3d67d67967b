import Configuration
import Encodings
import FeedFetching
import FoundationEssentials
import LinuxSystem
import MovieModel

/// Asks TMDB's API for films and for its changes, on a thread and a connection of its own.
package actor TMDBConnection {
    /// As a `FeedSource`'s: it goes up whenever the same answers would be read better.
    static let revision: Int = 2

    private let executor: ThreadExecutor = ThreadExecutor(name: "feed", priority: .background)
    private let api: APIConnection
    private let settings: DetailSettings
    /// TMDB takes an IMDb id in place of its own, but does not promise to.
    private var takesIMDbIDs: Bool = true

    package init(settings: FeedSettings, secrets: Secrets, pace: RequestPace, embargoes: Embargoes) {
        api = APIConnection(settings: settings, secrets: secrets, pace: pace, embargoes: embargoes)
        self.settings = settings.details
    }

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    package func details(of film: WantedFilm, at now: Date) throws -> DetailAnswer {
        // An id can die while TMDB still has the film, so its word on a missing one is the search by IMDb id.
        if let id = film.ids.tmdb.map(String.init) ?? (takesIMDbIDs ? film.ids.imdb?.description : nil) {
            let answer = try details(at: id, of: film, at: now)
            guard case .missing = answer else { return answer }
        }
        guard let imdb = film.ids.imdb else { return .missing }
        let (status, body) = try get("find/\(imdb)", query: "external_source=imdb_id")
        guard status == 200, case .array(let results)? = JSON(parsing: body)?["movie_results"] else {
            return Self.withoutFilm(status: status, body: body)
        }
        guard let id = results.first?["id"].integer, id != film.ids.tmdb else { return .missing }
        if film.ids.tmdb == nil { takesIMDbIDs = false }
        return try details(
            at: String(id), of: WantedFilm(key: film.key, ids: ExternalIDs(imdb: imdb, tmdb: id)), at: now)
    }

    /// The ids of the films that changed on a day; nil if the list could not be read to its end.
    package func changes(on day: String) throws -> [Int]? {
        var ids: [Int] = []
        for page in 1...500 {
            let (status, body) = try get("movie/changes", query: "start_date=\(day)&end_date=\(day)&page=\(page)")
            guard status == 200, let answer = JSON(parsing: body), case .array(let results) = answer["results"] else {
                return nil
            }
            ids += results.compactMap { $0["id"].integer }
            let lastPage = answer["total_pages"].integer ?? 1
            if page >= lastPage || results.isEmpty { break }
        }
        return ids
    }

    private func details(at id: String, of film: WantedFilm, at now: Date) throws -> DetailAnswer {
        let query = "append_to_response=release_dates,watch/providers,external_ids&language=\(settings.language)"
        let (status, body) = try get("movie/\(id)", query: query)
        guard status == 200, let found = JSON(parsing: body).flatMap({ TMDBFilm($0, region: settings.region) }) else {
            return Self.withoutFilm(status: status, body: body)
        }
        return found.answer(for: film, at: now)
    }

    private func get(_ path: String, query: String) throws -> (status: Int, body: [UInt8]) {
        do {
            return try api.get(path, query: query)
        } catch var failure as Failure where failure.code == .httpStatus {
            failure.hint = "TMDB wants its API Read Access Token. Give it with: sudo syncctl secret tmdb"
            throw failure
        }
    }

    /// A web page that says 404 is not TMDB's word on the film, but that of a wrong address or of a proxy.
    private static func withoutFilm(status: Int, body: [UInt8]) -> DetailAnswer {
        if body.first(where: { $0 > .space }) == UInt8(ascii: "<") {
            return .unusable(cause: "the answer is a web page")
        }
        if status == 404 { return .missing }
        return .unusable(cause: status == 200 ? "the answer has no film" : "the answer is HTTP \(status)")
    }
}
