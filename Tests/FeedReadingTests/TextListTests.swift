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

    @Test func titlesThatOnlyLookSoStay() throws {
        let list = try preview("title,year\nGull.avi,2009\nPier 2049,2017\nS.O.S.,1999")
        #expect(list.rows("title") == "Gull.avi; Pier 2049; S.O.S.")
    }
}
