import Encodings
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct LibraryServerTests {
    private func daemon(secret: String) throws -> TestDaemon {
        let daemon = try TestDaemon()
        try daemon.folder.write("secrets/\(secret)", "sesame")
        return daemon
    }

    private func titles(_ answer: JSON) -> [String] { answer.elements.compactMap { $0["title"].string } }

    @Test func whatNeitherOfUsHasSeenIsOneCommand() throws {
        let jellyfin = MockJellyfin(
            users: ["Sam", "Anna"],
            films: [
                .init(number: 1, rating: 9, playedBy: ["Sam"]), .init(number: 2, rating: 9, playedBy: ["Anna"]),
                .init(number: 3, minutes: 150, rating: 9), .init(number: 4, rating: 6), .init(number: 5, rating: 8),
            ])
        let daemon = try daemon(secret: "jellyfin")
        try daemon("add", "jellyfin", jellyfin.server.url, "--set", "user=sam")
        try daemon("add", "jellyfin-anna", jellyfin.server.url, "--set", "preset=jellyfin", "--profile", "anna")
        try daemon.folder.write("site.csv", "imdb_id,title,imdb rating,runtime\ntt6,Not Ours,9.9,90")
        try daemon("add", "site", daemon.folder["site.csv"])
        try daemon.sync()

        let command = "list --feed jellyfin --profile me,anna --unwatched --max-runtime 119 --sort rating"
        let answer = try daemon.spawn(command.split(separator: " ").map(String.init) + ["--json"]).finish()
        #expect(titles(answer.json) == ["Film 5", "Film 4"])
        #expect(try contents(of: "\(Folder.repository)/docs/profiles.md").text.contains("syncctl \(command)"))
        #expect(try daemon.json("show", "tt2", "--profile", "anna")["last_watched"].string == "2024-03-09")
        #expect(try daemon.sync("jellyfin").outcome == .notModified)
    }

    @Test func amongSeveralAccountsNoneIsGuessed() throws {
        let jellyfin = MockJellyfin(users: ["Sam", "Anna"], films: [.init(number: 1)])
        let daemon = try daemon(secret: "jellyfin")
        try daemon("add", "jellyfin", jellyfin.server.url)
        #expect(try daemon.sync().error?.hint?.contains(#""Sam", "Anna""#) == true)
        try daemon("add", "shelf", jellyfin.server.url, "--set", "preset=jellyfin", "--set", "user=none")
        #expect(try daemon.sync("shelf").counts.added == 1)
    }

    @Test func pagesThatFallShortOfTheirTotalRemoveNothing() throws {
        let jellyfin = MockJellyfin(users: ["Sam"], films: (1...5).map { .init(number: $0) })
        let daemon = try daemon(secret: "jellyfin")
        try daemon("add", "jellyfin", jellyfin.server.url)
        try daemon.sync()
        jellyfin.serve(users: ["Sam"], films: (1...3).map { .init(number: $0) }, announcing: 5)
        #expect(try daemon.sync().gap?.contains("3 of the 5") == true)
        #expect(try daemon.movies.count == 5)
        jellyfin.server.serve("<html>Sign in</html>")
        #expect(try daemon.sync().error?.code == .notAFeed)
    }

    @Test func plexGivesEachAccountItsOwnHistory() throws {
        let films: [JSON] = (1...3).map { number in
            var film: JSON = [
                "ratingKey": "\(number)", "type": "movie", "title": "Film \(number)",
                "Guid": [["id": "imdb://tt000000\(number)"] as JSON],
            ]
            if number == 1 { (film["viewCount"], film["userRating"]) = (1.json, 9.0.json) }
            return film
        }
        let server = LoopbackServer { request in
            guard request.headers["x-plex-token"] == "sesame" else { return .response(401) }
            let history: [JSON] = [1_709_985_600, 1_680_004_800].map { ["ratingKey": "3", "viewedAt": $0] }
            let lists: [String: (String, [JSON])] = [
                "/library/sections": (
                    "Directory", [("4", "movie"), ("5", "show"), ("6", "movie")].map { ["key": $0, "type": $1] }
                ),
                "/accounts": ("Account", [["id": 1, "name": "sam"], ["id": 77, "name": "Anna"]]),
                "/library/sections/4/all": ("Metadata", Array(films[..<2])),
                "/library/sections/6/all": ("Metadata", [films[2]]),
                "/status/sessions/history/all": ("Metadata", request.parameter("accountID") == "77" ? history : []),
            ]
            guard let (name, all) = lists[request.path] else { return .response(404) }
            let start = request.headers["x-plex-container-start"].flatMap { Int($0) }
            let page = start.map { Array(all.dropFirst($0).prefix(1)) } ?? all
            return .ok((["MediaContainer": ["totalSize": all.count, name: page] as JSON] as JSON).text)
        }
        let daemon = try daemon(secret: "plex")
        try daemon("add", "plex", server.url)
        try daemon("add", "hers", server.url, "--set", "preset=plex", "--set", "user=anna", "--profile", "anna")
        #expect(try daemon.sync().outcome == .imported)
        #expect(try titles(daemon.json("list", "--unwatched", "--sort", "title")) == ["Film 2", "Film 3"])
        #expect(try daemon.json("show", "tt1")["my_rating"].number == 9)
        #expect(
            try titles(daemon.json("list", "--unwatched", "--sort", "title", "--profile", "anna")) == [
                "Film 1", "Film 2",
            ])
        let days = try daemon.json("show", "tt3", "--profile", "anna")["entries"].elements.map { $0["watched"].string }
        #expect(days == ["2023-03-28", "2024-03-09"])
    }

    @Test(arguments: ["", "/api/v3/movie"]) func radarrTakesItsBaseOrItsList(path: String) throws {
        let server = LoopbackServer { request in
            request.path == "/radarr/api/v3/movie" && request.headers["x-api-key"] == "sesame"
                ? .ok(#"[{"title":"Pier","year":2003,"tmdbId":5,"hasFile":true}]"#) : .response(404)
        }
        let daemon = try daemon(secret: "radarr")
        try daemon("add", "radarr", "\(server.url)/radarr\(path)")
        try daemon.sync()
        #expect(try daemon.json("show", "tmdb:5")["extra"]["has_file"] == .boolean(true))
    }
}
