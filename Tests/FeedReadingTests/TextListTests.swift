import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct TextListTests {
    @Test(arguments: [
        "North.Pier.2003.720p.x264-GRP\nTide.2014.German.1080p.BluRay\nHarbour.S01E02.720p.HDTV",
        "North Pier (2003).mkv\nposter.jpg\nNorth Pier (2003).en.srt\nTide.2014\nTide (2014)-trailer.mp4",
        ".\n./North Pier (2003)\n./North Pier (2003)/movie.mkv\n./North Pier (2003)/folder.jpg\n./Tide/Tide.2014.avi",
        "name,size\nNorth.Pier.2003.1080p.mkv,7\n[GRP] Tide 2014 720p,8",
    ]) func filesAndReleasesGiveTheirFilms(text: String) throws {
        let list = try preview(text)
        #expect(list.rows("title", "year") == "North Pier|2003; Tide|2014")
        #expect(list.summary.counts.rejected == 0)
    }

    @Test(arguments: [
        ("films:\n  - title: Pier\n    year: 2003\n  - title: Tide\n    year: 2014", "YAML"),
        ("Pier:\n  seen: 2024-03-09\nTide:\n  seen: 2024-03-10", "YAML"),
        ("Title: Pier (2003)\nRating: 8\n\nTitle: Tide (2014)\nRating: 6", "labels"),
        ("Films\n|-- Pier (2003)\n|   `-- poster.jpg\n`-- Tide (2014)", "listing"),
        ("total 8\n-rw-r--r-- 1 a a 7 Mar  9  2024 Pier.mkv\ndrwxr-xr-x 2 a a 7 Mar  9  2024 Tide", "listing"),
        ("<table><tr><td>Title</td></tr><tr><td>Pier</td></tr></table>", "save it as CSV"),
    ]) func otherTextMakesNoMovies(text: String, phrase: String) async {
        #expect(await failure { try preview(text) }?.description.contains(phrase) == true)
    }

    @Test(arguments: [
        "2024-03-09 Pier (2003) 9/10\n2024-01-25 Tide (2014) 3.5/5",
        "- 09/03/2024: Pier (2003) ★★★★½\n- 25/01/2024: Tide (2014) ★★★½",
        "9 March 2024 - Pier (2003) - 9/10\n25 January 2024 - Tide (2014) - 7/10",
        "Pier (2003) 9/10 (2024-03-09)\nTide (2014) 7/10 (2024-01-25)",
    ]) func aDiaryInTextKeepsItsDaysAndRatings(text: String) throws {
        let rows = try preview(text).rows("title", "year", "last_watched", "my_rating")
        #expect(rows == "Pier|2003|2024-03-09|9.0; Tide|2014|2024-01-25|7.0")
    }

    @Test func daysWithNoYearsAreViewingsOnlyInAPersonsList() throws {
        let text = "2024-03-09 Pier\n2024-01-25 Tide"
        #expect(try preview(text).rows("title", "last_watched") == "Pier|-; Tide|-")
        let own = try preview(text, "profile = me").rows("title", "year", "last_watched")
        #expect(own == "Pier|-|2024-03-09; Tide|-|2024-01-25")
    }

    @Test(arguments: ["- [x] Pier\n- [ ] Tide", "✅ Pier\n❌ Tide", "1. Pier (2003) ✔️\n2. Tide (2014)"])
    func aTickMarksAFilmAsSeen(text: String) throws {
        let list = try preview(text)
        #expect(list.rows("title") == "Pier; Tide")
        #expect(list.movies.map { $0[.seen].boolean } == [true, false])
    }

    @Test func theFirstTickMayComeLate() throws {
        let lines = (1...1500).map { "- [ ] Film \($0) (2003)\n" }.joined() + "- [x] Tide (2014)"
        #expect(try preview(lines).movies.filter { $0[.seen].boolean == true }.map(\.title) == ["Tide"])
    }

    @Test func aTitleKeepsADateOrAFractionOfItsOwn() throws {
        let titles = ["Harbour 9/11", "11-11-11", "Pier 22 July 2011", "Tide", "Salt"]
        #expect(try preview(titles.joined(separator: "\n")).movies.map(\.title) == titles)
    }

    @Test func soDoesAnOldWorkbook() async {
        #expect(await failure { try preview([0xD0, 0xCF, 0x11, 0xE0, 0xA1]) }?.description.contains("as CSV") == true)
    }

    @Test func aSeriesOfFilmsAndIndentedRemarksAreNoLabels() throws {
        #expect(try preview("Star Piers: Ebb\nStar Piers: Flow\nTide: One\nTide: Two").listings == 4)
        let remarks = ["Pier", "Tide", "Salt"].map { "- \($0) (2003)\n  - Director: Ada Example\n  - Rating: 8\n" }
        #expect(try preview(remarks.joined()).rows("title") == "Pier; Tide; Salt")
    }

    @Test func titlesThatOnlyLookSoStay() throws {
        #expect(try preview("imdb_id,title\ntt1,Gull.avi").rows("title") == "Gull.avi")
        let list = try preview("title,year\nGull.avi,2009\nPier 2049,2017\nS.O.S.,1999")
        #expect(list.rows("title") == "Gull.avi; Pier 2049; S.O.S.")
    }
}
