import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct SharedKeyTests {
    @Test(arguments: ["", "key = id"]) func anIDThatStartsAgainLosesNoFilm(keys: String) throws {
        let rows = (0..<60).map { "\($0 % 18),Film \($0 + 2),\(1950 + $0 % 2),\($0 % 10 + 1)\n" }
        let list = try preview("id,title,year,my rating\n" + rows.joined(), keys)
        #expect(list.movies.map { $0[.myRating].number } == (0..<60).map { Double($0 % 10 + 1) })
        #expect(list.summary.counts.warnings == 42)
        #expect(list.problem(about: nil).contains(#""Film 20" has "0", as "Film 2" has"#))
    }

    @Test(
        arguments: [
            "Pier,2003|Salt Road,2003", "Pier,2003|Pier II,2004", "Pier: Vol. 1,2003|Pier: Vol. 2,2004",
            "Pier,|Salt Road,",
            "Pier,2003|Pier: The Return,2008",
        ], ["", "key = n"])
    func anotherFilmLosesTheSharedID(rows: String, keys: String) throws {
        let rows = rows.split(separator: "|").enumerated().map { "\($0),\($1),tt0000001\n" }
        let list = try preview("n,title,year,imdb\n" + rows.joined(), keys)
        #expect(list.rows("imdb_id") == "tt0000001; -")
        #expect(list.problem(about: nil).contains("tt0000001"))
    }

    @Test(arguments: [
        "The Pier,2003|pier,2012", "Pier,2003|Pier: Director's Cut,2004", "Northern Pier,2003|Nothern Pier,2003",
        "Pier,2003|Пирс,2003", "Pier 2,2003|Pier II,2003", "Pier,2003|,2003", "Pier,2003|Pier: Part 1,2003",
    ]) func otherSpellingsAreOneFilm(rows: String) throws {
        let rows = rows.split(separator: "|").map { "\($0),tt0000001\n" }
        let list = try preview("title,year,imdb\n" + rows.joined())
        #expect(list.listings == 1)
        #expect(list.problems == [])
    }

    @Test func soAreTheRowsOfAFileWithOneForEachLanguage() throws {
        let titles = ["Pier", "Mole", "Tide", "Flut", "Salt", "Sel gris"]
        let list = try preview("imdb,title\n" + titles.enumerated().map { "tt000000\($0 / 2 + 1),\($1)\n" }.joined())
        #expect(list.rows("title") == "Pier; Tide; Salt")
    }
}
