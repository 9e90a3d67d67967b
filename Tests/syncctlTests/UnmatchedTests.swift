import Encodings
import Testing

@testable import TestSupport

@Suite struct UnmatchedTests {
    @Test func listingsThatMeetOnlyEachOtherAreUnmatched() throws {
        let daemon = try TestDaemon(TestEngine.feeds("catalogue", "seen\nmatch = best", "rated\nmatch = best"))
        try daemon.folder.write("catalogue", "imdb_id,title,year\ntt1,Pier,2003")
        for feed in ["seen", "rated"] { try daemon.folder.write(feed, "title,year\nPier,2003\nTide,2010") }
        try daemon.sync()
        #expect(try daemon.titles == ["Pier", "Tide"])
        let rows = try daemon.json("unmatched").elements.map {
            "\($0["feed"].string ?? "") \($0["title"].string ?? "")"
        }
        #expect(rows.sorted() == ["rated Tide", "seen Tide"])
    }
}
