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

    @Test func soDoesAnOldWorkbook() async {
        #expect(await failure { try preview([0xD0, 0xCF, 0x11, 0xE0, 0xA1]) }?.description.contains("as CSV") == true)
    }

    @Test func aSeriesOfFilmsAndIndentedRemarksAreNoLabels() throws {
        #expect(try preview("Star Piers: Ebb\nStar Piers: Flow\nTide: One\nTide: Two").listings == 4)
        let remarks = ["Pier", "Tide", "Salt"].map { "- \($0) (2003)\n  - Director: Ada Example\n  - Rating: 8\n" }
        #expect(try preview(remarks.joined()).rows("title") == "Pier; Tide; Salt")
    }

    @Test func titlesThatOnlyLookSoStay() throws {
        let list = try preview("title,year\nGull.avi,2009\nPier 2049,2017\nS.O.S.,1999")
        #expect(list.rows("title") == "Gull.avi; Pier 2049; S.O.S.")
    }
}
