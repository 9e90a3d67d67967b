import Encodings
import Testing

@testable import TestSupport

/// A list for a program is what a settled catalogue gives, with all the feeds that it rests on, or else an error.
@Suite struct SettledListTests {
    private func ids(_ daemon: TestDaemon, _ filter: String = "") throws -> Int? {
        let answer = try daemon.curl("/v1/movies?format=ids&\(filter)")
        #expect([200, 503].contains(answer.status))
        return answer.status == 200 ? answer.body.split(separator: "\n").count : nil
    }

    private func titles(_ numbers: ClosedRange<Int>, prefix: String = "a") -> String {
        (["id,title,year"] + numbers.map { "\(prefix)\($0),Film \($0.padded(to: 5)),\(1950 + $0 % 70)" })
            .joined(separator: "\n")
    }

    @Test func aFeedThatIsDownOnANewStoreIsNotAnEmptyList() throws {
        let daemon = try TestDaemon(TestEngine.feeds("imdb", "own") + "[query good]\nmin-rating = 7")
        try daemon.folder.write("own", films(1...3))
        try daemon.sync()
        #expect(try ids(daemon, "query=good") == nil)
        #expect(try daemon.curl("/v1/queries/good").body.contains("imdb has never finished an import"))
        #expect(try daemon("list", "--query", "good", "--format", "ids").status == 1)
        try daemon.folder.write("imdb", ratedFilms(1...5))
        try daemon.sync("imdb")
        #expect(try ids(daemon, "query=good") == 5)
    }

    @Test func aRemovalShowsNoneOfItsSteps() throws {
        let daemon = try TestDaemon(TestEngine.feeds("imdb", "own"))
        try daemon.folder.write("imdb", films(1...60_000))
        try daemon.folder.write("own", films(1...3))
        try daemon.sync()
        try daemon.configure(TestEngine.feeds("own"))
        try daemon("reload")
        let removal = try daemon.spawn(["remove", "imdb"])
        var counts: Set<Int?> = []
        while !counts.contains(3) {
            counts.insert(JSON(parsing: try daemon.curl("/v1/movies?format=ids&count").body)?["count"].integer)
        }
        #expect(removal.wait() == 0)
        #expect(counts.isSubset(of: [60_000, nil, 3]))
    }

    @Test func aFeedWithNewKeysIsNotReadHalfWay() throws {
        let seen = "seen\nmatch = best\nwatched = yes\nkey = id\nbatch-size = 10"
        let daemon = try TestDaemon(TestEngine.feeds("films", seen))
        try daemon.folder.write("films", films(1...300))
        try daemon.folder.write("seen", titles(1...200))
        try daemon.sync("films")
        try daemon.sync("seen")
        #expect(try [ids(daemon, "feed=seen"), ids(daemon, "unwatched")] == [200, 100])

        try daemon.configure(TestEngine.feeds("films", seen + "\nmax-rate = 10"))
        try daemon("reload")
        try daemon.folder.write("seen", titles(1...200, prefix: "b"))
        try daemon("sync", "seen", "--accept-removals")
        try daemon.waitForStatus { $0.feeds[1].listings != 200 }
        try daemon("pause", "seen")
        #expect(try [ids(daemon, "feed=seen"), ids(daemon, "unwatched")] == [nil, nil])

        daemon.stop()
        try daemon.configure(TestEngine.feeds("films", seen))
        try daemon.start()
        #expect(try ids(daemon, "unwatched") == nil)
        try daemon("resume", "seen")
        try daemon.sync("seen")
        #expect(try [ids(daemon, "feed=seen"), ids(daemon, "unwatched")] == [200, 100])
    }

    @Test func radarrWaitsForTheFeedThatBringsItsIds() throws {
        let daemon = try TestDaemon(TestEngine.feeds("films"))
        try daemon.folder.write("films", films(1...3))
        try daemon.sync()
        let lacking = try daemon.curl("/v1/movies?format=radarr")
        #expect(lacking.status == 503 && lacking.body.contains("The feed wikidata or tmdb-details gives"))

        try daemon.configure(TestEngine.feeds("films", "links\npreset = wikidata\ninterval = manual"))
        try daemon("reload")
        #expect(try daemon.curl("/v1/movies?format=radarr").body.contains("links has never finished"))
        try daemon.folder.write("links", "wikidata_id,imdb_id,tmdb_id\nQ1,tt1,11\nQ2,tt2,12")
        try daemon.sync("links")
        let rows = try #require(JSON(parsing: daemon.curl("/v1/movies?format=radarr").body)).elements
        #expect(Set(rows.map { $0["id"].integer }) == [11, 12, nil])
        // A hint does not ask for the feed that is there.
        try daemon("save", "all")
        #expect(try daemon.json("queries")[0]["formats"][0]["hint"].string?.contains("wikidata") == false)
    }

    @Test func unwatchedWaitsForEveryFeedThatMayHaveRatings() throws {
        let daemon = try TestDaemon(TestEngine.feeds("films", "diary", "ratings\nadds-movies = no"))
        try daemon.folder.write("films", films(1...5))
        try daemon.folder.write("diary", "imdb_id,watched date\ntt1,2020-01-02")
        try daemon.sync()
        #expect(try ids(daemon, "unwatched") == nil)
        #expect(try daemon("list", "--unwatched").errors.contains("ratings has yet to finish an import"))
        try daemon.folder.write("ratings", "imdb_id,your rating\ntt2,8")
        try daemon.sync("ratings")
        #expect(try ids(daemon, "unwatched") == 3)
    }

    @Test(arguments: ["director=Campion", "service=Netflix", "genre=drama", "max_runtime=90", "language=ko"])
    func aFilterOnWhatNoFeedHasIsNotAnEmptyList(filter: String) throws {
        let daemon = try TestDaemon(TestEngine.feeds("films"))
        try daemon.folder.write("films", films(1...5))
        try daemon.sync()
        #expect(try ids(daemon, filter) == nil)
    }

    @Test func aServiceIsNotAnEmptyListOnceItsFeedIsRemoved() throws {
        let tmdb = MockTMDB()
        let rest = TestEngine.feeds("films") + "[query all]\n[query netflix]\nservice = Netflix\n"
        let daemon = try TestDaemon(rest + tmdb.feed(query: "all"))
        try daemon.folder.write("secrets/tmdb", MockTMDB.key)
        try daemon.folder.write("films", ratedFilms(1...3))
        tmdb.change { $0.services[2] = ["Netflix"] }
        try daemon.sync("films")
        try daemon.sync("details")
        #expect(try ids(daemon, "query=netflix") == 1)
        try daemon.configure(rest)
        try daemon("reload")
        try daemon("remove", "details")
        #expect(try ids(daemon, "query=netflix") == nil)
    }

    /// Such a client cannot tell a stream that broke off from one that ended, except by its length.
    @Test(arguments: ["format=ids", "all"]) func anOldClientIsToldHowLongTheListIs(arguments: String) throws {
        let daemon = try TestDaemon(TestEngine.feeds("films"))
        try daemon.folder.write("films", films(1...20_000))
        try daemon.sync()
        let client = try Channel(connectingTo: daemon.socket, sending: "GET /v1/movies?\(arguments) HTTP/1.0\r\n\r\n")
        let head = try client.read(through: "\r\n\r\n")
        let length = try client.readToEnd().count - head.utf8.count - 4
        #expect(length >= 200_000)
        #expect(head.contains("Content-Length: \(length)"))
    }
}
