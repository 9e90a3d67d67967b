import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct LetterboxdExportTests {
    @Test func aHistoryThatIsExportedAndAddedAgainIsTheSame() throws {
        let daemon = try TestDaemon(
            "[feed site]\nurl = site.csv\n[feed diary]\nurl = diary.csv\n[feed again]\nurl = again.csv\n[feed all]\nurl = watched.csv"
        )
        try daemon.folder.write(
            "site.csv",
            "imdb_id,title,year\ntt1,\"Pier, \"\"The\"\"\",2003\n,=Tide,2004\n"
                + (3...8).map { "tt\($0),Film \($0),2005\n" }.joined())
        try daemon.folder.write(
            "diary.csv", "imdb_id,my rating,date watched\ntt1,3,2020-01-01\ntt1,2,2021-01-01\ntt3,4,2022-02-02")
        try daemon.folder.write("again.csv", "imdb_id,date watched\ntt1,2021-01-01")
        try daemon.folder.write("watched.csv", "imdb_id\ntt1\ntt4")
        try daemon.sync()
        for words in [
            "rate tt1 1", "log =Tide --on 2019-05-05 --rating 4", "log =Tide --on unknown", "rate =Tide 2.5",
            "rate tt3 none",
            "rate tt5 3", "log tt6 --on unknown --rating 2", "want tt7",
        ] {
            try #require(
                try daemon.spawn(words.split(separator: " ").map(String.init)).finish().status == 0, "\(words)")
        }

        let export = try daemon("list", "--format", "letterboxd", "--sort", "title").output
        #expect(
            export == """
                imdbID,tmdbID,Title,Year,Rating10,WatchedDate,Rewatch
                ,,'=Tide,2004,,,false
                ,,'=Tide,2004,4,2019-05-05,true
                ,,'=Tide,2004,2.5,,
                tt0000003,,Film 3,2005,,2022-02-02,false
                tt0000004,,Film 4,2005,,,false
                tt0000005,,Film 5,2005,3,,
                tt0000006,,Film 6,2005,2,,false
                tt0000001,,"Pier, ""The\"\"",2003,3,2020-01-01,false
                tt0000001,,"Pier, ""The\"\"",2003,2,2021-01-01,true
                tt0000001,,"Pier, ""The\"\"",2003,1,,

                """)
        try daemon(
            "add", "copy", daemon.folder.write("export.csv", export), "--profile", "anna", "--set", "priority=-1")
        #expect(try daemon.sync("copy").outcome.isSuccess)
        #expect(try daemon("list", "--format", "letterboxd", "--sort", "title", "--profile", "anna").output == export)
        let counts = try daemon.json("profiles").elements.map { profile in
            ["seen", "viewings", "ratings"].map { profile[$0].integer }
        }
        #expect(counts == [[6, 7, 4], [6, 7, 4]])
        #expect(
            try daemon("list", "--format", "letterboxd", "--wanted").output.hasSuffix(
                "Rewatch\ntt0000007,,Film 7,2005,,,\n"))
    }
}
