import Encodings
import Testing

@testable import TestSupport

@Suite struct ProgramTests {
    private func daemon(_ settings: String = "") throws -> TestDaemon {
        let daemon = try TestDaemon("[daemon]\n\(settings)\n[feed films]\nurl = films.csv")
        try daemon.folder.write(
            "films.csv", "imdb_id,tmdb_id,title,year\ntt1,11,Pier,1999\ntt2,12,Tide,2001\ntt3,,Reef,2002")
        try daemon.sync()
        return daemon
    }

    @Test func manyMoviesComeInTheOrderOfTheirIDs() throws {
        let daemon = try daemon()
        let page = try #require(
            JSON(parsing: daemon.curl("/v1/movies?id=tt3&id=tt404&id=tmdb:11&id=tt2&fields=year,title").body))
        #expect(
            page["movies"].text
                == #"[{"year":2002,"title":"Reef"},{"year":1999,"title":"Pier"},{"year":2001,"title":"Tide"}]"#)
        #expect(page["missing"].strings == ["tt404"] && page["warnings"].elements.count == 1)
        #expect(
            try daemon.curl("/v1/movies?id=tt3&id=tt1&year=1999&fields=title").body.hasPrefix(
                #"{"movies":[{"title":"Pier"}],"#))
        #expect(try daemon.curl("/v1/movies?id=tt1&sort=year").status == 400)
        for (count, separator) in [(200, "&id="), (1000, ",")] {
            let ids = (1...count).map { "tt\($0.padded(to: 7))" }.joined(separator: separator)
            #expect(try JSON(parsing: daemon.curl("/v1/movies?id=\(ids)").body)?["missing"].elements.count == count - 3)
        }
    }

    @Test func fieldsAreChosenInEveryFormat() throws {
        let daemon = try daemon()
        #expect(
            try daemon.curl("/v1/movies/tt1?fields=title,credits").body.trimmed == #"{"title":"Pier","credits":[]}"#)
        #expect(try daemon.curl("/v1/search?q=pier&fields=titel").body.contains("Did you mean title?"))
        #expect(
            try daemon("list", "--year", "1999", "--fields", "title,tmdb_id", "--format", "csv").output
                == "title,tmdb_id\nPier,11\n")
        #expect(try daemon("search", "pier", "--fields", "title,year").output == "TITLE  YEAR\nPier   1999\n")
    }

    @Test func thePresentHasAToken() throws {
        let daemon = try daemon()
        let token = try daemon("changes", "--since", "now").output.trimmed
        try daemon.folder.write(
            "films.csv", "imdb_id,tmdb_id,title,year\ntt1,11,Pier,1999\ntt2,12,Tide,2001\ntt3,,Reef,2003")
        try daemon.sync()
        #expect(try daemon.json("changes", "--since", token)["movie"]["year"].integer == 2003)
    }

    @Test func onlyTheNamedOriginsMayCallThePort() throws {
        let daemon = try daemon(
            "listen = 127.0.0.1:0\nallow-origin = https://Films.example.org/, http://localhost:5173")
        let profile = try daemon.json("profile", "me")
        let url = try daemon.json("listen")["url"].plain
        func ask(_ method: String, _ path: String, from origin: String, withKey: Bool = true) throws -> String {
            let key = withKey ? ["-H", "Authorization: Bearer \(profile["key"].plain)"] : []
            return try Child(["curl", "-si", "-X", method, "-H", "Origin: \(origin)", url + path] + key).finish().output
        }
        let (named, other) = ("https://films.example.org", "https://films.example.org.example.com")
        let allowed = "Access-Control-Allow-Origin: \(named)"
        let preflight = try ask("OPTIONS", "/v1/movies", from: named, withKey: false)
        #expect(
            preflight.hasPrefix("HTTP/1.1 204") && preflight.contains(allowed) && preflight.contains("Authorization"))
        let refusal = try ask("GET", "/v1/movies", from: named, withKey: false)
        #expect(refusal.hasPrefix("HTTP/1.1 401") && refusal.contains(allowed))
        #expect(try ask("PUT", "/v1/profiles/me/wanted/tt1", from: named).hasPrefix("HTTP/1.1 200"))
        #expect(try ask("PUT", "/v1/profiles/me/wanted/tt1", from: other).hasPrefix("HTTP/1.1 403"))
        #expect(try !ask("GET", "/v1/movies", from: other).contains("Access-Control"))
        try daemon.configure("[daemon]\nlisten-token = none\nallow-origin = *")
        #expect(try daemon("reload").errors.contains("every web page"))
    }
}
