import Encodings
import Testing

@testable import TestSupport

@Suite struct UnmatchedTests {
    private func matching(_ rows: String) throws -> TestDaemon {
        let daemon = try TestDaemon(TestEngine.feeds("catalogue", "seen\nmatch = best"))
        try daemon.folder.write(
            "catalogue",
            """
            imdb_id,title,year,votes,runtime,director
            tt1,Pier,2003,500000,90,Ada Example
            tt2,Tide,1996,500000,100,Ben Sample
            tt3,Salt,1980,500000,110,
            tt4,Salt,2010,20,80,
            """)
        try daemon.folder.write("seen", "title,year,runtime,director\n" + rows)
        try daemon.sync()
        return daemon
    }

    @Test(arguments: [
        ("Pier,2005,,", false), ("The Tide,1995,,", false), ("Pier,2005,91,", true),
        ("The Tide,1995,,Ben Sample", true),
        ("Pier,2004,,", true), ("The Tide,1996,,", true),
    ]) func aFarJoinNeedsPeopleOrARuntime(row: String, joins: Bool) throws {
        let unmatched = try matching(row).json("unmatched").elements
        #expect(unmatched.map { $0["candidates"].elements.count } == (joins ? [] : [1]))
    }

    @Test func aPersonsOwnListDoesNotRenameAFilm() throws {
        let daemon = try matching("Pier,2003,,")
        let diary = try daemon.folder.write("diary.csv", "title,year,rating\nThe Tide,1996,8")
        #expect(try daemon("add", "anna", diary, "--profile", "anna").status == 0)
        try daemon.sync()
        let film = try daemon.json("show", "tt2", "--profile", "anna")
        #expect(film["title"].string == "Tide" && film["my_rating"].number == 8)
    }

    @Test func inexactJoinsAreDoubtfulUntilTheyAreDecided() throws {
        let daemon = try matching("Pier,2003,,\nThe Tide,1996,,\nSalt,,,\nGull,2009,,\nGull,2009,,")
        let rows = try daemon.json("unmatched", "--doubtful").elements
        #expect(rows.map { $0["title"].string } == ["Salt", "The Tide"])
        #expect(rows.map { $0["candidates"].elements.map { $0["year"].integer } } == [[1980, 2010], [1996]])
        #expect(try daemon("link", "seen", rows[1]["key"].string ?? "", "tt2").status == 0)
        #expect(try daemon.json("unmatched", "--doubtful").elements.map { $0["title"].string } == ["Salt"])
    }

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
