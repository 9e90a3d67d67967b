import Configuration
import Encodings
import FeedReading
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct IMDbTests {
    static let feed = "[feed imdb]\npreset = imdb\nurl = imdb\nparts = all\n"
    static let tables =
        "SELECT (SELECT count(*) FROM movies), (SELECT count(*) FROM credits), (SELECT count(*) FROM people), (SELECT count(*) FROM alternate_titles)"

    @Test(arguments: [false, true]) func allSevenFilesFillTheViews(isShuffled: Bool) async throws {
        try await TestEngine.run(Self.feed + "kinds = all") { engine in
            try IMDbFiles.write(to: engine.folder) { _, text in
                let lines = text.split(separator: "\n")
                return isShuffled ? ([lines[0]] + lines.dropFirst().reversed()).joined(separator: "\r\n") : text
            }
            #expect(try await engine.sync("imdb").counts.added == 5)
            #expect(
                try await engine.sql(
                    "SELECT position, person_id, name, role, character FROM credits WHERE movie_id = 1") == """
                        [[1,1,"Actress One","actress","Ida / Ida's \\"Twin\\""],[2,null,null,"actor","Nobody"],\
                        [3,2,"Director Two","director",null],[4,3,"Composer Three","composer",null],[5,2,"Director Two","writer",null]]
                        """)
            #expect(
                try await engine.sql("SELECT s.title, season, number FROM episodes JOIN movies s ON s.id = series_id")
                    == #"[["Harbour",1,2]]"#)
            #expect(
                try await engine.sql("SELECT * FROM alternate_titles")
                    == #"[[1,"La Jetée Nord","FR","fr"],[2,"Salzweg","DE",null]]"#)
            #expect(
                try await engine.sql("SELECT * FROM people WHERE id = 2")
                    == #"[[2,"nm0000002","Director Two",1940,2010]]"#)
            #expect(try await engine.sql("SELECT genre FROM genres WHERE movie_id = 1") == #"[["Drama"],["Romance"]]"#)
            #expect(try await engine.sql("SELECT * FROM listings WHERE movie_id = 4") == #"[["imdb","tt10000000",4]]"#)
            #expect(
                try await engine.sql(
                    "SELECT kind, original_title, rating, votes, adult FROM movies WHERE imdb_id = 'tt1000001'")
                    == #"[["movie","After Dark",4.0,500,1]]"#)
            for text in ["jetee nord", "nordmole"] {
                #expect(try await engine.search(text).map(\.title) == ["North Pier"])
            }
            for person in ["actress one", "nm0000002"] {
                #expect(try await engine.list("person=\(person)").map(\.cast) == [["Actress One"]])
            }
        }
    }

    @Test func aFilmThatCrossesMinVotesArrivesCompleteAndLeavesCompletely() async throws {
        try await TestEngine.run(Self.feed + "min-votes = 100\nadult = no") { engine in
            try IMDbFiles.write(to: engine.folder)
            try await engine.sync("imdb")
            #expect(try await engine.sql(Self.tables) == "[[1,5,3,1]]")

            try IMDbFiles.write(to: engine.folder) { $1.replacing("6.0|40", with: "6.0|400") }
            let run = try await engine.sync("imdb")
            #expect(
                run.counts == Counts() && run.changed == 1
                    && run.parts.filter(\.isModified).map(\.name) == ["title.ratings.tsv.gz"])
            #expect(try await engine.show("tt2")["cast"].strings == ["Actor Four"])
            #expect(try await engine.sql(Self.tables) == "[[2,6,4,2]]")

            try IMDbFiles.write(to: engine.folder)
            try await engine.sync("imdb")
            #expect(try await engine.sql(Self.tables) == "[[1,5,3,1]]")
        }
    }

    @Test func aNewNameIsAChangeToItsMoviesAndANewRatingCanBeSkipped() async throws {
        try await TestEngine.run(Self.feed) { engine in
            try IMDbFiles.write(to: engine.folder)
            try await engine.sync("imdb")
            let token = try await engine.token
            try IMDbFiles.write(to: engine.folder) {
                $1.replacing("Actor Four", with: "Actor IV").replacing("7.5|1200", with: "7.6|1201")
            }
            try await engine.sync("imdb")
            #expect(try await engine.changes(since: token).map(\.id) == [2, 1])
            #expect(
                try await engine.changes(since: token, skippingScores: true).map { $0.json["movie"]["cast"].strings }
                    == [["Actor IV"]])
        }
    }

    @Test func theQuickReaderOfBasicsAgreesWithTheMapper() async throws {
        var random = Seeded(3)
        let choices = [
            ["movie", "tvMovie", "short", "novel"], ["Pier", " Cafe\u{301} ", "\\N"], ["Pier", "\\N", "Mole"],
            ["0", "1", "\\N", "2"],
            ["1999", "\\N", "0", "99"], ["\\N"], ["90", "0", "\\N", "1h"],
            ["Drama,Sci-Fi", "\\N", "War, Drama", "A,,null", "28", "A\"B"],
        ]
        let rows = (1...2000).map { "tt\($0.padded(to: 7))|" + choices.map { random.pick($0) }.joined(separator: "|") }
        var results: [[Movie]] = []
        for keys in ["", "field.title = primaryTitle"] {
            try await TestEngine.run("[feed imdb]\npreset = imdb\nurl = imdb\n\(keys)") { engine in
                try IMDbFiles.write(to: engine.folder) {
                    $0 == "title.basics" ? ([String($1.prefix { $0 != "\n" })] + rows).joined(separator: "\n") : $1
                }
                try await engine.sync("imdb")
                results.append(try await engine.list())
            }
        }
        #expect(results[0].count > 1000 && results[0] == results[1])
    }

    @Test(arguments: 1...8) func passingOverUnchangedTitlesEndsAsReadingThemAll(seed: Int) async throws {
        var random = Seeded(seed)
        let keys =
            "[feed imdb]\npreset = imdb\nurl = imdb\nmax-removal = 100%\nmin-votes = \(seed % 2 * 10)\nbatch-size = \(seed * seed)"
        let titles = ["movie|Pier|Pier|0|1999|\\N|90|Drama", "movie|Mole|Mole|0|2001|\\N|\\N|\\N"]
        let oddTitles = ["short|Pier|Pier|0|1999|\\N|9|Drama", "movie|Pier|Pier|0|soon|\\N|90|Drama", "movie|cut"]
        let (scores, oddScores) = (["7.5|1200", "7.5|1201", "6.0|5"], ["high|50", "cut"])
        // Seven and eight digits, which sort among each other.
        let ids = ((1_000_000..<1_000_030).map { "tt\($0)" } + (10_000_000..<10_000_300).map { "tt\($0)" }).sorted()
        var rows = ids.map { _ in ["title.basics": [titles[0]], "title.ratings": [scores[0]]] }

        try await TestEngine.run(keys) { quick in
            try await TestEngine.run(keys) { thorough in
                for day in 0..<8 {
                    for place in [0, ids.count - 1] + (0..<30).map({ _ in random.below(ids.count) })
                    where random.below(2) == 0 {
                        let (file, choices) = random.pick([
                            ("title.basics", titles + oddTitles), ("title.ratings", scores + oddScores),
                        ])
                        rows[place][file] = (0..<random.below(3)).map { _ in random.pick(choices) }
                    }
                    for engine in [quick, thorough] {
                        try IMDbFiles.write(to: engine.folder) { name, text in
                            text.prefix { $0 != "\n" }
                                + zip(ids, rows).flatMap { id, row in row[name, default: []].map { "\n\(id)|\($0)" } }
                                .joined()
                        }
                    }
                    let damage = [
                        "truncate -s 1001 ledger", "dd if=/dev/zero of=ledger bs=64 seek=9 count=1 conv=notrunc",
                    ]
                    if day == 5 { try shell("cd state/spool/imdb; \(damage[seed / 2 % 2])", in: quick.folder) }
                    let (found, expected) = (
                        try await quick.sync("imdb"), try await thorough.sync("imdb", options: SyncOptions(force: true))
                    )
                    #expect(found.outcome == .imported && found.counts == expected.counts)
                    #expect(!found.parts[1].isModified || found.parts[1].counts == expected.parts[1].counts)
                    #expect(try await quick.list() == thorough.list())
                    #expect(try await quick.problems("imdb") == thorough.problems("imdb"))
                }
            }
        }
    }

    @Test func titlesArePassedOverOnlyAfterTheFilesThatTheStoreHas() throws {
        let folder = try Folder()
        try IMDbFiles.write(to: folder)
        func passedOver(stored: String, incoming: String) throws -> Int? {
            let files = [IMDbPart.basics, .ratings].map {
                FeedFile(path: folder["imdb/" + $0.fileName.replacing(".gz", with: "")], name: $0.fileName)
            }
            let contents = try FeedContents(
                imdb: files, ledger: LedgerPlan(path: folder["ledger"], stored: stored, incoming: incoming),
                context: ReadContext(settings: settings("preset = imdb\nkinds = all"), scratchFolder: folder.path))
            return try contents.nextListings(limit: 100)?.unchangedCount
        }
        #expect(try passedOver(stored: "never", incoming: "monday") == 0)
        #expect(try passedOver(stored: "monday", incoming: "tuesday") == 5)
        #expect(try passedOver(stored: "monday", incoming: "wednesday") == 0)
    }

    @Test func aFolderThatLacksAPartSaysHowToDoWithout() async throws {
        try await TestEngine.run(Self.feed) { engine in
            try IMDbFiles.write(to: engine.folder)
            try shell("rm imdb/title.ratings.tsv", in: engine.folder)
            let error = try await engine.sync("imdb").error
            #expect(error?.message.contains("has no title.ratings.tsv.gz") == true)
            #expect(error?.hint?.contains("set parts") == true)
        }
    }

    @Test func anEmptyFileOfRatingsIsHeld() async throws {
        try await TestEngine.run(Self.feed) { engine in
            try IMDbFiles.write(to: engine.folder)
            try await engine.sync("imdb")
            try IMDbFiles.write(to: engine.folder) { $0 == "title.ratings" ? "tconst|averageRating|numVotes" : $1 }
            #expect(try await engine.sync("imdb").outcome == .held)
            #expect(try await engine.list("min_votes=1").count == 3)
            #expect(try await engine.sync("imdb", options: SyncOptions(acceptRemovals: true)).outcome == .imported)
            #expect(try await engine.list("min_votes=1").isEmpty)
        }
    }

    @Test func theShapeOfLargeFilesIsCloseToTheTruth() throws {
        let folder = try Folder()
        let rows = (1...70_000).map { "\ntt\($0.padded(to: 7))|movie|P|P|0|\($0 <= 60_000 ? "2003" : "\\N")|\\N|9|War" }
        try IMDbFiles.write(to: folder) { $1.prefix { $0 != "\n" } + ($0 == "title.basics" ? rows.joined() : "") }
        let file = FeedFile(path: folder["imdb/title.basics.tsv"], name: IMDbPart.basics.fileName)
        let context = ReadContext(settings: try settings("preset = imdb"), scratchFolder: folder.path)
        let shape = try FeedContents(imdb: [file], ledger: nil, context: context).summary.shape
        #expect(abs(shape.records - 70_000) < 17)
        #expect(shape.filled["imdb_id"] == shape.records)
        #expect(abs(try #require(shape.filled["year"]) - 60_000) < 17)
    }
}
