import Encodings

extension LoopbackServer.Request {
    var path: String { String(target.prefix { $0 != "?" }) }

    func parameter(_ name: String) -> String? {
        target.split { $0 == "?" || $0 == "&" }.first { $0.hasPrefix("\(name)=") }.map {
            String($0.dropFirst(name.count + 1))
        }
    }
}

/// A Jellyfin server with the key `sesame`, which gives at most two films in a page.
struct MockJellyfin {
    struct Film {
        let number: Int
        var minutes = 100
        var rating = 7.0
        var playedBy: [String] = []
    }

    let server = LoopbackServer()

    init(users: [String], films: [Film]) { serve(users: users, films: films) }

    func serve(users: [String], films: [Film], announcing total: Int? = nil) {
        server.answer { request in
            guard request.headers["authorization"] == #"MediaBrowser Token="sesame""# else { return .response(401) }
            if request.path == "/Users" { return .ok(users.map { ["Id": "id-\($0)", "Name": $0] as JSON }.json.text) }
            guard request.path == "/Items" else { return .response(404) }
            let page = films.dropFirst(request.parameter("startIndex").flatMap { Int($0) } ?? 0).prefix(2)
            let items = page.map { Self.item($0, for: request.parameter("userId")) }
            return .ok((["Items": items, "TotalRecordCount": total ?? films.count] as JSON).text)
        }
    }

    private static func item(_ film: Film, for user: String?) -> JSON {
        var item: JSON = [
            "Name": "Film \(film.number)", "Id": "f\(film.number)", "Type": "Movie", "CommunityRating": film.rating,
            "RunTimeTicks": film.minutes * 600_000_000,
            "ProviderIds": ["Imdb": "tt\(film.number.padded(to: 7))"] as JSON,
        ]
        if let user {
            let isPlayed = film.playedBy.contains { "id-\($0)" == user }
            item["UserData"] = ["Played": isPlayed, "PlayCount": 1, "LastPlayedDate": "2024-03-09T12:00:00.0000000Z"]
        }
        return item
    }
}
