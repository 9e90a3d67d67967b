import Encodings
import Testing

@testable import TestSupport

@Suite struct SavedQueryTests {
    private func years(_ movies: JSON) -> [Int?] { movies.elements.map { $0["year"].integer } }

    @Test func itsFiltersHoldBesideAnyOthers() throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write("films.json", films(1...30))
        try daemon.sync()
        #expect(
            try daemon.json("save", "late", "--year", "1975..", "--sort", "year", "--limit", "3")["count"].integer == 3)
        #expect(try years(daemon.json("list", "--query", "late")) == [1980, 1979, 1978])
        #expect(try years(daemon.json("list", "--query", "late", "--year", "..1976", "--all")) == [1976, 1975])
        #expect(try years(daemon.json("search", "film", "--query", "late", "--reverse")) == [1975, 1976, 1977])
        let page = try #require(JSON(parsing: daemon.curl("/v1/queries/late").body))
        #expect(years(page["movies"]) == [1980, 1979, 1978])
        #expect(page["next"] == .null)
        let watcher = try daemon.spawn(["watch", "--query", "late", "--count", "--json"])
        #expect(try watcher.output.nextJSON()["count"].integer == 3)
        watcher.stop()

        try daemon("save", "later", "--query", "late", "--year", "1980")
        #expect(try daemon.curl("/v1/queries/later?format=ids").body == "tt0000030\n")
        #expect(try daemon("unsave", "late").errors.contains("still in use"))
        #expect(try daemon.status.isHealthy)
        #expect(try daemon("unsave", "later").status == 0)
        #expect(try daemon.curl("/v1/queries/later").status == 404)
        #expect(try daemon("save", "slip", "--feed", "flims").errors.contains("Did you mean films?"))
        #expect(try daemon("save", "late", "--query", "late").status == 2)
    }

    @Test func aMissingFeedIsAnErrorAndNeverAWrongList() throws {
        let queries = "[query new]\nnot-feed = seen\n[query unseen]\nunwatched = yes\n"
        let daemon = try TestDaemon(queries + TestEngine.feeds("all", "seen\nwatched = yes"))
        func statuses() throws -> Set<Int> {
            let paths = [
                "/v1/queries/new", "/v1/queries/unseen?format=stevenlu", "/v1/movies?query=unseen&count",
                "/v1/search?q=film&query=new",
            ]
            return Set(try paths.map { try daemon.curl($0).status })
        }
        try daemon.folder.write("all", films(1...3))
        try daemon.sync()
        #expect(try statuses() == [503])
        try daemon.folder.write("seen", films(1...2))
        try daemon.sync()
        #expect(try statuses() == [200])

        try daemon.configure(queries + TestEngine.feeds("all"))
        try daemon("reload")
        #expect(try daemon("remove", "seen").errors.contains("the saved query new names the feed seen"))
        #expect(try daemon("remove", "seen", "--force").status == 0)
        #expect(try statuses() == [503])
        #expect(try daemon("queries").output.contains("the feed seen is not configured"))
        #expect(try daemon("list", "--query", "new").status == 1)
    }

    @Test(arguments: [
        ("min-ratng = 7", "moviesync.conf:5: min-ratng: unknown key"),
        ("year = soon", "moviesync.conf:5: --year cannot be"),
        ("sort = position", "moviesync.conf:4: a position"), ("query = other", "no saved query \"other\""),
    ])
    func aBadKeyNamesItsPlace(line: String, message: String) throws {
        let daemon = try TestDaemon("[query bad]\n\(line)", starts: false)
        #expect(try Child(daemon.command + ["--check"]).finish().errors.contains(message))
    }

    @Test func aFeedThatAQueryNamesKeepsItsDropIn() throws {
        let daemon = try TestDaemon()
        try daemon("add", "seen", daemon.folder.write("seen.json", films(1...2)))
        try daemon.sync()
        try daemon("save", "new", "--not-feed", "seen")
        #expect(try daemon("remove", "seen").status == 1)
        #expect(try daemon.json("reload")["feeds"][0]["listings"].integer == 2)
    }

    @Test func aMistypedFeedFailsTheCheckAndNotTheStart() throws {
        let daemon = try TestDaemon(TestEngine.feeds("films") + "[query mine]\nfeed = flims")
        let check = try Child(daemon.command + ["--check"]).finish()
        #expect(check.status == 78 && check.errors.contains("moviesync.conf:7: feed: there is no feed"))
        #expect(check.errors.contains("Did you mean films?"))
        try daemon("reload")
        #expect(try daemon("status", "--check").output.contains("query mine: the list would be wrong"))
    }

    @Test func oneThatStaysUnableToAnswerIsToldOfOnce() throws {
        let phone = LoopbackServer { _ in .ok("") }
        let receiver = "[notify phone]\nurl = \(phone.url)\nfeeds = yes\n"
        let daemon = try TestDaemon(receiver + TestEngine.feeds("films") + "[query hers]\ndirector = Ada Pier")
        #expect(try daemon.json("reload")["healthy"] == .boolean(true))
        try daemon.folder.write("films", "imdb_id,title\ntt1,Tide")
        try daemon.sync()
        #expect(try daemon("status", "--check").status == 1)
        #expect(try daemon.curl("/metrics").body.contains(#"moviesync_query_healthy{query="hers"} 0"#))
        daemon.stop()
        try daemon.start()
        try daemon.sync("--force")
        try daemon.folder.write("films", "imdb_id,title,director\ntt1,Tide,Ada Pier")
        try daemon.sync()
        #expect(try daemon("status", "--check").status == 0)
        let types = try daemon("events", "--json").lines.compactMap { $0["type"].string }
        try #require(types.filter { $0 != "query.entered" } == ["query.failed", "query.recovered"])
        phone.waitForRequests(2)
        #expect(phone.requests[0].body.contains("no feed has directors"))
    }
}
