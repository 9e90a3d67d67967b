import Encodings
import Testing

@testable import TestSupport

@Suite struct RecommendTests {
    @Test func wordsAreOneFilmIfTheyNameOne() throws {
        let daemon = try TestDaemon(feed: "films.csv")
        try daemon.folder.write(
            "films.csv", "title,year,genres\nNorth Pier,1999,War\nNorth,2001,Comedy\nPier,2002,Comedy\nTide,2003,War")
        try daemon.sync()
        func titles(_ json: JSON) -> [String] { json.elements.map(\.["title"].plain) }
        #expect(titles(try daemon.json("similar", "north", "pier", "--limit", "1")) == ["Tide"])
        #expect(titles(try daemon.json("similar", "tide", "2003", "--limit", "1")) == ["North Pier"])
        #expect(titles(try daemon.json("similar", "tide", "pier")).sorted() == ["North", "North Pier"])
        try daemon("rate", "North 2001", "9")
        #expect(try daemon("recommend", "--limit", "1", "--fields", "title").output == "TITLE\nPier\n")
    }
}
