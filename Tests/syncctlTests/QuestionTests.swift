import Encodings
import Testing

@testable import TestSupport

/// The questions of the manual, asked with the commands that it gives.
@Suite struct QuestionTests {
    private func catalogue() throws -> TestDaemon {
        let daemon = try TestDaemon(
            "[feed imdb]\npreset = imdb\nurl = imdb\nparts = all\nkinds = all\n"
                + TestEngine.feeds("diary", "top\nranked = yes", "owned"))
        let more = [
            "title.basics": """
            tt0000003|movie|Ferry|Ferry|0|2010|\\N|90|Drama
            tt0000004|movie|Long Ferry|Long Ferry|0|2012|\\N|150|Drama
            tt0000005|movie|The Wire|The Wire|0|2020|\\N|80|Drama
            tt0000011|tvEpisode|Pilot|Pilot|0|2020|\\N|42|Drama
            tt0000012|tvEpisode|Return|Return|0|2021|\\N|42|Drama
            """,
            "title.ratings":
                "tt0000003|8.0|70\ntt0000004|8.5|60\ntt0000005|3.0|9000\ntt0000011|7.0|9\ntt0000012|9.5|8\ntt10000000|8.0|7",
            "title.crew": "tt0000003|nm0000002|\\N\ntt0000004|nm0000001|nm0000002",
            "title.episode": "tt0000012|tt1000000|2|1\ntt0000011|tt1000000|1|1",
        ]
        try IMDbFiles.write(to: daemon.folder) { name, text in
            (text + "\n" + (more[name] ?? "")).replacing("Director Two", with: "Quentin Tarantino")
                .replacing("Harbour", with: "The Wire").trimmed
        }
        try daemon.folder.write(
            "diary",
            "imdb_id,my rating,watched date\ntt1,7,2023-03-01\ntt1,9,2024-01-01\ntt2,10,2023-05-01\ntt2,10,2023-06-01")
        try daemon.folder.write("top", "tt0000004\ntt0000001\ntt0000003")
        try daemon.folder.write("owned", "imdb_id\ntt1")
        try daemon.sync()
        return daemon
    }

    @Test func eachIsOneCommand() throws {
        let daemon = try catalogue()
        let manual = try contents(of: "\(Folder.repository)/docs/querying.md").text
        let section = manual.split(separator: "## ").first { $0.hasPrefix("Your own questions") } ?? ""
        let answers = try section.split(separator: "\n").filter { $0.hasPrefix("syncctl ") }.map { command in
            let answer = try shell("\(Child.programs)/\(command) --socket socket --json", in: daemon.folder).json
            return answer["count"].integer.map(String.init)
                ?? answer.elements.compactMap { $0["title"].string }.joined(separator: ", ")
        }
        #expect(
            answers == [
                "Salt Road, North Pier", "Salt Road, North Pier", "2", "Long Ferry, Ferry", "Ferry", "Ferry",
                "Return, Low Tide, Pilot",
            ])
    }

    @Test func tablesAndCardsShowWhatWasAskedAbout() throws {
        let daemon = try catalogue()
        let watched = try daemon("list", "--watched", "2023").output
        #expect(watched.contains("9.0  2023-03-01"))
        #expect(watched.contains("2023-06-01 (2×)"))
        #expect(try daemon("list", "--feed", "top", "--sort", "position").output.contains("\n1  tt0000004"))
        let episodes = try daemon("list", "--series", "tt1000000").output.split(separator: "\n").dropFirst()
        #expect(episodes.map { $0.split(separator: " ")[1] } == ["S01E01", "S01E02", "S02E01"])

        let card = try daemon("show", "tt1").output
        #expect(card.contains("2024-01-01 (★ 9.0), 2023-03-01 (★ 7.0)"))
        #expect(!card.contains("From imdb"))
        #expect(try daemon("show", "tt1", "--sources").output.contains("From imdb"))
        #expect(try daemon("person", "tarantino").output.contains("Director (2)"))
        #expect(try daemon("list", "--genre", "drana").errors.contains("Did you mean Drama?"))

        let show = "stty cols 80; NO_COLOR=1 \(Child.programs)/syncctl --socket socket show tt1000000"
        let grid = try shell("script -qec '\(show)' /dev/null </dev/null", in: daemon.folder).output
        #expect(grid.contains("7.5   7.0  8.0"))
    }

    @Test func aCardHasEachViewingOnceHoweverManyFeedsHaveIt() throws {
        let daemon = try TestDaemon(TestEngine.feeds("diary", "history"))
        try daemon.folder.write(
            "diary", "imdb_id,title,my rating,watched date\ntt1,Pier,4,2023-09-03\ntt1,Pier,8,2023-09-03")
        try daemon.folder.write("history", "imdb_id,watched date\ntt1,2023-09-03")
        try daemon.sync()
        #expect(try daemon("show", "tt1").output.contains(" 2023-09-03 (★ 4.0), 2023-09-03 (★ 8.0)\n"))
    }

    @Test func aTitleThatIsANumberIsNotSilentlyTakenForAnID() throws {
        let daemon = try TestDaemon("[feed imdb]\npreset = imdb\nurl = imdb\nparts = all\nkinds = all")
        try IMDbFiles.write(to: daemon.folder) { _, text in text.replacing("Harbour", with: "1") }
        try daemon.sync()
        #expect(try daemon.json("list", "--series", "1").elements.map { $0["title"].string } == ["Low Tide"])
        let shown = try daemon("show", "1")
        #expect(shown.output.hasPrefix("North Pier"))
        #expect(shown.errors.contains("syncctl show tt1000000"))
    }

    @Test func qLeavesWatchAndTheTerminalIsAsItWas() throws {
        let daemon = try TestDaemon()
        let watch = "\(Child.programs)/syncctl --socket socket watch && stty -a"
        let script = """
            mkfifo keys; exec 3<>keys
            script -qfec '\(watch)' /dev/null <keys | { grep -qm1 'No movies'; printf q >&3; cat; }
            """
        #expect(try shell(script, in: daemon.folder).output.contains(" icanon"))
    }

    @Test func aFilterSetToNoGivesTheOthers() throws {
        let daemon = try TestDaemon(feed: "films.csv", "field.digital_date = digital")
        try daemon.folder.write("films.csv", "title,digital,my rating\nFerry,,\nPier,2003-01-01,\nTide,2099-01-01,8")
        try daemon.sync()
        func titles(_ flag: String) throws -> [String?] {
            try daemon.json("list", flag, "--sort", "title").elements.map { $0["title"].string }
        }
        #expect(try titles("--out-digitally") == ["Pier"] && titles("--out-digitally=no") == ["Ferry", "Tide"])
        #expect(try titles("--unwatched") == ["Ferry", "Pier"] && titles("--unwatched=no") == ["Tide"])
    }
}
