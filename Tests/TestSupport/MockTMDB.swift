import Encodings
import Synchronization

/// TMDB's API on loopback. The film with the IMDb number N has the TMDB id 5000 + N.
final class MockTMDB: Sendable {
    struct State {
        var services: [Int: [String]] = [:]
        var changes: [Int] = []
        /// By film. Each is given once, in place of the film.
        var faults: [Int: [LoopbackServer.Reply]] = [:]
        var missing: Set<Int> = []
        var takesIMDbIDs = true
        var sendsProviders = true
        /// After so many answers, requests hang.
        var stallsAfter = Int.max
        /// The films that were asked for and got a final answer, in order.
        var answered: [Int] = []
        var times: [ContinuousClock.Instant] = []
    }

    static let key = "sesame-read-token"
    static let notFound = #"{"success":false,"status_code":34,"status_message":"Not found."}"#

    let server = LoopbackServer()
    private let state = Mutex(State())

    init() {
        server.answer { [weak self] request in self?.state.withLock { Self.reply(to: request, state: &$0) } ?? .reset }
    }

    func feed(query: String, _ keys: String = "") -> String {
        "[feed details]\npreset = tmdb-details\nurl = \(server.url)/3/\nquery = \(query)\ninterval = manual\nmax-requests = 2000\n\(keys)\n"
    }

    func change<Result: Sendable>(_ body: (inout State) -> Result) -> Result { state.withLock { body(&$0) } }

    /// Since the last call.
    func takeAnswered() -> [Int] { change { exchange(&$0.answered, with: []) } }

    static func film(_ number: Int, language: String = "en-US", services: [String] = []) -> JSON {
        func offers(_ names: [String]) -> JSON { names.map { ["provider_name": $0] as JSON }.json }
        func release(_ type: Int, _ day: String, _ rating: String) -> JSON {
            ["type": type, "release_date": "\(day)T00:00:00.000Z", "certification": rating]
        }
        let releases: [JSON] = [
            ["iso_3166_1": "DE", "release_dates": [release(3, "2003-05-01", "12")]],
            [
                "iso_3166_1": "US",
                "release_dates": [
                    release(1, "2003-01-01", ""), release(4, "2004-02-03", ""), release(3, "2003-04-01", "R"),
                ],
            ],
        ]
        let regions: JSON = [
            "US": ["flatrate": offers(services), "rent": offers(["Shop"])] as JSON,
            "DE": ["free": offers(["Mediathek"])] as JSON,
        ]
        return [
            "id": 5000 + number, "imdb_id": "tt\(number.padded(to: 7))", "title": "Their title \(number)",
            "original_language": "ko",
            "overview": "A plot in \(language).", "poster_path": "/\(number).jpg", "release_date": "2003-04-01",
            "runtime": 0,
            "origin_country": ["KR"], "belongs_to_collection": JSON.null, "vote_average": 1.5, "vote_count": 9_000_000,
            "release_dates": ["results": releases] as JSON, "watch/providers": ["results": regions] as JSON,
        ]
    }

    private static func reply(to request: LoopbackServer.Request, state: inout State) -> LoopbackServer.Reply {
        state.times.append(.now)
        guard request.headers["authorization"] == "Bearer \(key)" else {
            let echo = request.headers["authorization"] ?? ""
            return .keptAlive(
                401,
                body: (["success": false, "status_code": 7, "status_message": "Invalid API key: \(echo)"] as JSON).text)
        }
        let path = request.target.prefix { $0 != "?" }.split(separator: "/")
        let id = path.last ?? ""
        if id == "changes" {
            let results = state.changes.dropFirst(request.page - 1).prefix(1).map { ["id": 5000 + $0] as JSON }
            return .keptAlive(
                200,
                body: (["results": results, "page": request.page, "total_pages": state.changes.count] as JSON).text)
        }
        let number = id.hasPrefix("tt") ? Int(id.dropFirst(2)) ?? 0 : (Int(id) ?? 0) - 5000
        if path.contains("find") {
            return .keptAlive(
                200,
                body: state.missing.contains(number)
                    ? #"{"movie_results":[]}"# : #"{"movie_results":[{"id":\#(5000 + number)}]}"#)
        }
        if id.hasPrefix("tt"), !state.takesIMDbIDs { return .keptAlive(404, body: notFound) }
        if state.answered.count >= state.stallsAfter { return .stall() }
        if let fault = state.faults[number]?.popLast() { return fault }
        state.answered.append(number)
        guard !state.missing.contains(number) else { return .keptAlive(404, body: notFound) }
        let language = request.target.split(separator: "language=").last.map(String.init) ?? ""
        var answer = film(number, language: language, services: state.services[number] ?? [])
        if !state.sendsProviders { answer["watch/providers"] = .null }
        return .keptAlive(200, body: answer.text)
    }
}

/// A CSV of "Film N" for each number, which is better known the higher it is.
func ratedFilms(_ numbers: some Sequence<Int>) -> String {
    (["imdb_id,title,year,imdb_rating,votes"] + numbers.map { "tt\($0),Film \($0),2003,7.5,\($0)" }).joined(
        separator: "\n")
}
