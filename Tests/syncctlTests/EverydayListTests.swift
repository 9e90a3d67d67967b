import Encodings
import FoundationEssentials
import Testing

@testable import TestSupport

@Suite struct EverydayListTests {
    private static let nominations = """
        Year|CanonicalCategory|Category|Film|FilmId|Name|Winner|Note
        1927/28|ACTOR|ACTOR|Pier+Tide|tt0000001+tt0000002|Cy Model|True|He said: \\"So.\\"
        1927/28|WRITING|WRITING|||Di Dummy|True
        1984|BEST PICTURE|BEST PICTURE|Reef|tt0000003|Bo Sample
        1984|BEST PICTURE|BEST PICTURE|Pier|tt0000001|Ada Example|True
        1985|SHORT FILM|SHORT FILM|Buoy|tt0000009|Ada Example
        """.replacing("|", with: "\t").replacing("+", with: "|")

    @Test func theOscarsHaveEachFilmOfEachNomination() throws {
        let daemon = try TestDaemon()
        let path = try daemon.folder.write("oscars.csv", Self.nominations)
        func films(_ keys: String...) throws -> [String] {
            let preview = try daemon.spawn(
                ["preview", path, "--set", "preset=oscars", "--all", "--json"] + keys.flatMap { ["--set", $0] }
            ).finish()
            let json = try #require(JSON(parsing: preview.output))
            #expect(
                json["rejected"].integer == 0
                    && json["movies"].elements.allSatisfy { $0["genres"] == .array([]) })
            return json["movies"].elements.map(\.["title"].plain).sorted()
        }
        #expect(try films() == ["Buoy", "Pier", "Reef", "Tide"])
        #expect(try films("only=Winner: True") == ["Pier", "Tide"])
        #expect(try films("only=Winner: True", "only=CanonicalCategory: best picture") == ["Pier"])
    }

    /// The commands are the manual's own.
    @Test func eachListOfTheManualIsOneSavedQuery() throws {
        let feeds = TestEngine.feeds(
            "films", "owned", "me-watchlist\nwanted = yes", "anna-watchlist\nwanted = yes\nprofile = anna",
            "oscars\npreset = oscars\nonly = Winner: True", "radarr\npreset = radarr")
        let daemon = try TestDaemon("[defaults]\ninterval = manual\n" + feeds)
        let files = [
            "films": """
            imdb_id,title,genres,director,release_date
            tt0000001,Pier,Comedy,Jane Campion,1993-05-15
            tt0000002,Tide,Romance,Jane Campion,\(Date.now.localDay)
            tt0000003,Reef,War,Bo Sample,\(Date.now.localDay)
            """,
            "owned": "tt0000001", "me-watchlist": "tt0000001\ntt0000002", "anna-watchlist": "tt0000003",
            "oscars": Self.nominations,
            "radarr":
                #"[{"title":"Pier","imdbId":"tt0000001","hasFile":false},{"title":"Reef","imdbId":"tt0000003","hasFile":true}]"#,
        ]
        for (name, content) in files { try daemon.folder.write(name, content) }
        for name in files.keys { #expect(try daemon.sync(name).error == nil) }
        try daemon.folder.write("owned", "tt0000001\ntt0000003")
        try daemon.sync("owned")
        try daemon("log", "tt0000001")
        let expected = [
            "to-get": ["Tide"], "light": ["Pier", "Tide"], "my-directors": ["Tide"], "oscar-gaps": ["Tide"],
            "on-disk": ["Reef"],
            "this-week": ["Reef"],
        ]
        let manual = try contents(of: "\(Folder.repository)/docs/lists.md").text.split(separator: "\n")
        for (name, titles) in expected {
            let command = try #require(manual.first { $0.hasPrefix("sudo syncctl save \(name) --where '") })
            #expect(try daemon("save", name, "--where", String(command.split(separator: "'")[1])).status == 0)
            #expect(
                try daemon.json("list", "--query", name, "--sort", "title").elements.map(\.["title"].plain) == titles,
                "\(name)")
        }
        try daemon("save", "slip", "--where", "feed = radarr and not extra.hasfile = yes")
        #expect(try daemon.curl("/v1/queries/slip?format=stevenlu").status == 503)
        #expect(try daemon.json("list", "--where", "extra.has_file = no")[0]["title"].string == "Pier")
        #expect(try daemon.json("list", "--query", "this-week", "--feed", "films").elements.count == 1)
        try daemon.configure(String(feeds[..<(try #require(feeds.firstRange(of: "[feed radarr]"))).lowerBound]))
        try daemon("reload")
        #expect(try daemon("remove", "radarr").errors.contains("on-disk names the feed radarr"))
    }
}
