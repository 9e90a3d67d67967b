import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct Format1Tests {
    @Test func itGivesTheSameMoviesIdsViewsAndChanges() throws {
        #expect(try Fixture.format1.expectSameAnswers(from: Fixture.format1.daemon()) == 22)
    }

    @Test func itsFeedsGoOnAsTheyWere() throws {
        let daemon = try Fixture.format1.daemon()
        let feeds = try daemon.status.feeds
        #expect(feeds.filter { $0.state == .paused }.map(\.name) == ["seen"])
        #expect(feeds.map(\.trouble) == [nil, nil, "failing", "held", nil, nil])
        #expect(feeds.map(\.listings) == [3, 4, 4, 30, 36, 3])

        try shell("head -n 6 \(Folder.repository)/etc/sample-films.csv | cut -d, -f1 >picks.csv", in: daemon.folder)
        #expect(try daemon.sync("picks").counts.held == 25)
        let approved = try daemon.sync("picks", "--accept-removals")
        #expect(approved.id == 12)
        #expect(approved.counts.unchanged == 5)
        #expect(approved.counts.removed == 25)
        #expect(try daemon.json("search", "jaws")[0]["feeds"].strings == ["sample", "seen"])
    }
}
