import Encodings
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct ClientTests {
    @Test func addAndRemoveTouchExactlyTheirFeed() throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...2))
        let mine = try daemon.folder.write("my #1 list.json", films(2...4))
        #expect(
            try daemon("add", "mine", mine, "--set", "intervall=1h").status == 2
                && !FileSystem.exists(daemon.folder["conf.d/mine.conf"]))
        #expect(
            try daemon("add", "mine", mine, "--set", "priority=2").status == 0
                && daemon("add", "mine", mine).status == 1)
        #expect(try daemon("add", "other", mine, "--set", "key=a\n[feed b]").status == 2)
        try daemon.sync()
        #expect(try daemon.status.movies == 4)
        let elsewhere = try daemon("remove", "films")
        #expect(elsewhere.status == 1 && elsewhere.errors.contains(daemon.folder["moviesync.conf"]))
        #expect(
            try daemon.json("remove", "mine")["removed"].integer == 3 && daemon.titles == ["Film 00001", "Film 00002"])
        #expect(try daemon("remove", "mine").status == 4 && FileSystem.names(in: daemon.folder["conf.d"]).isEmpty)

        try daemon.configure("")
        try daemon("reload")
        #expect(try daemon.status.movies == 2 && daemon("status").output.contains("syncctl remove films"))
        #expect(try daemon("remove", "films").status == 0 && daemon.status.movies == 0)
    }

    @Test func aPreviewFetchesOnlyThePagesThatItShows() throws {
        let server = LoopbackServer { request in
            let films = (1...4).map { ["title": "Film \(request.page) \($0)", "screen": $0] as JSON }
            return .ok((["page": request.page, "total_pages": 5, "results": films] as JSON).text)
        }
        let client = try TestDaemon(starts: false)
        let first = try client.json("preview", server.url, "--limit", "6")
        #expect(server.requests.count == 2)
        #expect(first["movies"].elements.count == 6)
        #expect(first["truncated"].boolean == true)
        #expect(first["problems"].elements.isEmpty)
        let all = try client("preview", server.url, "--all").output
        #expect(all.hasPrefix("JSON: 20 movies from 20 records\n"))
        #expect(all.contains("Unused columns: screen."))
    }

    @Test(arguments: [
        ("serach x", 2, "Did you mean search?"), ("list --min-ratin 5", 2, "Did you mean --min-rating?"),
        ("list --sort yeer", 2, "Did you mean year?"),
        ("list --year 19x", 2, "1990..1999"), ("show", 2, "needs ID"), ("add imbd", 2, "Did you mean imdb?"),
        ("show tt1", 4, "no movie"),
        ("sync flims", 4, "Did you mean films?"), ("list --feed x --json", 4, "\"code\":\"not-found\""),
        ("sql nonsense", 1, "syntax error"),
    ]) func mistakesGetACodeAndAdvice(command: String, code: Int32, phrase: String) throws {
        let daemon = try TestDaemon(feed: "films.json")
        let finished = try daemon.spawn(command.split(separator: " ").map(String.init)).finish()
        #expect(
            finished.status == code && finished.errors.contains(phrase) && finished.output.isEmpty, "\(finished.errors)"
        )
        daemon.stop()
    }

    @Test func everyCommandsHelpStartsWithExamples() throws {
        let program = "\(Child.programs)/syncctl"
        let commands = try execute(program, "--help").output.split(separator: "\n").filter {
            $0.hasPrefix("  ") && !$0.contains("syncctl")
        }
        #expect(commands.count == 46)
        for name in commands.map({ String($0.trimmed.prefix { $0 != " " }) }) {
            #expect(try execute(program, name, "--help").output.hasPrefix("Examples:\n"))
        }
        let completing =
            "source <(\(program) completions bash); COMP_WORDS=(syncctl list --sort ra); COMP_CWORD=3; _syncctl; echo ${COMPREPLY[*]}"
        #expect(try execute("bash", "-c", completing).output == "rating random\n")
    }

    @Test func textFromFeedsStaysText() throws {
        let daemon = try TestDaemon(feed: "films.json")
        let hostile = "=1+1\u{1B}[2J\u{9B}\u{202E}\nerror: forged"
        try daemon.folder.write(
            "films.json",
            [["imdb_id": "tt1", "title": hostile, "year": hostile, "cast": [hostile], "overview": hostile] as JSON].json
                .text)
        try daemon.sync()
        #expect(try daemon.titles == [hostile])
        let commands = [
            "list", "show tt1", "problems films", "changes", "list --format csv",
            "preview \(daemon.folder["films.json"])",
        ]
        for arguments in commands.map({ $0.split(separator: " ").map(String.init) }) + [
            ["sql", "SELECT title FROM movies"]
        ] {
            let output = try daemon.spawn(arguments).finish().output
            #expect(
                output.contains("forged")
                    && !output.unicodeScalars.contains { ["\u{1B}", "\u{9B}", "\u{202E}"].contains($0) }, "\(arguments)"
            )
        }
        #expect(try daemon("list", "--format", "csv").output.contains(",\"'=1+1"))
        try daemon.folder.write("films.json", (["error": hostile] as JSON).text.replacing("\\n", with: "\n"))
        try daemon.sync()
        #expect(try !daemon.log.read(through: "check the url").contains("\nerror: forged"))
    }

    @Test func outputSuitsItsReader() throws {
        let daemon = try TestDaemon(feed: "films.json")
        let wide: JSON = ["title": String(repeating: "千と千尋", count: 20), "tmdb_id": 129, "votes": 5]
        try daemon.folder.write("films.json", ([wide] + (JSON(parsing: films(1...2500))?.elements ?? [])).json.text)
        try daemon.sync()
        #expect(try daemon("list", "--all", "--format", "jsonl").lines.count == 2501)
        #expect(try daemon("list", "--limit", "1", "--format", "radarr").json[0]["id"].integer == 129)
        let list = "\(Child.programs)/syncctl --socket \(daemon.socket) list"
        #expect(try shell("\(list) --all --format jsonl | head -1", in: daemon.folder).errors == "")

        func onTerminal(_ variables: String) throws -> String {
            try shell(
                "script -qec 'stty cols 60 rows 24; \(variables) \(list)' /dev/null </dev/null", in: daemon.folder
            ).output
        }
        #expect(try onTerminal("").contains("\u{1B}[2m") && !daemon("list").output.contains("\u{1B}"))
        let plain = try onTerminal("NO_COLOR=1")
        #expect(
            !plain.contains("\u{1B}") && plain.contains("…")
                && plain.split(whereSeparator: \.isNewline).allSatisfy { String($0).displayWidth <= 60 })
    }

    @Test func argumentsOutlastAPreloadedLibraryThatSetsTheEnvironment() throws {
        let folder = try Folder()
        try folder.write(
            "set.c", "#include <stdlib.h>\n__attribute__((constructor)) void f() { setenv(\"A\", \"b\", 1); }")
        // At the end of a chain of dependencies, it runs before Swift's runtime is set up, as libfaketime's does.
        let chain = "for n in 1 2 3; do gcc -shared -o $n.so -Wl,--no-as-needed $PWD/$((n - 1)).so; done"
        try shell("gcc -shared -fPIC -o 0.so set.c; \(chain)", in: folder)
        let library = folder["3.so"]
        // The client goes first, since a daemon that saw no arguments would start on its default paths.
        for program in ["syncctl", "moviesyncd"] {
            let child = try Child(["\(Child.programs)/\(program)", "--version"], environment: ["LD_PRELOAD": library])
            try #require(child.finish().output == "\(program) \(Product.version)\n")
        }
        extendLifetime(folder)
    }
}
