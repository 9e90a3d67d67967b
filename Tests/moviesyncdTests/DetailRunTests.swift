import Encodings
import Glibc
import Testing

@testable import TestSupport

@Suite struct DetailRunTests {
    private let tmdb = MockTMDB()

    private func daemon(_ sections: String) throws -> TestDaemon {
        let daemon = try TestDaemon(TestEngine.feeds("films") + sections)
        try daemon.folder.write("secrets/tmdb", MockTMDB.key)
        try daemon.folder.write("films", ratedFilms(1...1000))
        try daemon.sync("films")
        return daemon
    }

    @Test func eachFilmIsAskedForOnceThroughA429A404AndAKill() throws {
        // With this batch size, as at the usual rate, each answer is saved before another film is asked for.
        let daemon = try daemon(
            "[query known]\nmin-votes = 701\n" + tmdb.feed(query: "known", "max-requests = 200\nbatch-size = 1"))
        tmdb.change {
            $0.faults[990] = [.keptAlive(429, body: "{}")]
            $0.missing = [980]
            $0.stallsAfter = 120
        }
        try daemon("sync", "details")
        try daemon.waitForStatus { $0.feeds[0].listings == 119 && $0.feeds[0].progress?.fraction == 0.4 }
        #expect(try daemon.json("show", "tt1000")["poster_url"].string == "https://image.tmdb.org/t/p/w342/1000.jpg")
        daemon.stop(with: SIGKILL)

        tmdb.change { $0.stallsAfter = .max }
        try daemon.start()
        try daemon.waitForStatus { $0.feeds[0].lastRun?.outcome == .imported && $0.feeds[0].state == .idle }
        let answered = tmdb.takeAnswered()
        #expect(answered.sorted() == Array(701...1000))
        #expect(answered.prefix(120).filter { $0 <= 870 } == [])
        #expect(tmdb.server.connections <= 8)
        let times = tmdb.change { $0.times }.sorted()
        #expect(zip(times, times.dropFirst(200)).filter { $1 - $0 < .milliseconds(900) }.isEmpty)

        #expect(try daemon.sync("details").outcome == .notModified)
        #expect(tmdb.takeAnswered() == [])
        #expect(try daemon.status.movies == 1000)
    }

    @Test func aFilmThatArrivesOnAServiceIsToldOf() throws {
        let phone = LoopbackServer { _ in .ok("") }
        let query = "[query netflix]\nmin-votes = 995\nunwatched = yes\nservice = Netflix\n"
        let receiver = "[notify phone]\ntype = ntfy\nurl = \(phone.url)\nqueries = netflix\n"
        let daemon = try daemon(
            query + receiver + tmdb.feed(query: "netflix") + TestEngine.feeds("seen\nwatched = yes"))
        try daemon.folder.write("seen", "imdb_id\ntt1000")
        try daemon.sync("seen")
        #expect(try daemon.curl("/v1/queries/netflix?format=radarr").status == 503)
        tmdb.change { $0.services[995] = ["Netflix"] }
        try daemon.sync("details")
        #expect(tmdb.takeAnswered().sorted() == Array(995...999))

        tmdb.change {
            $0.services[997] = ["MUBI", "Netflix"]
            $0.changes = [3, 997]
        }
        try daemon.sync("details")
        phone.waitForRequests(1)
        #expect(phone.requests.map(\.body) == ["Film 997 (2003) ★ 7.5"])
        try daemon.sync("details")
        #expect(tmdb.takeAnswered() == [997])

        let card = try daemon("show", "tt997").output
        for text in ["MUBI, Netflix", "2004-02-03", "A plot in en-US.", "not endorsed", "JustWatch"] {
            #expect(card.contains(text))
        }
    }

    @Test func aRefusedKeyStopsTheRunAndShowsNowhere() throws {
        let daemon = try daemon("[query all]\n" + tmdb.feed(query: "all"))
        try daemon.folder.write("secrets/tmdb", "another-wrong-key")
        #expect(try daemon.sync("details").error?.hint?.contains("syncctl secret tmdb") == true)
        #expect(tmdb.server.requests.count <= 4)
        daemon.stop()
        #expect(try !daemon.log.readToEnd().text.contains("wrong-key"))
        #expect(try execute("grep", "-r", "wrong-key", daemon.folder["state"]).status == 1)
    }

    @Test func previewFindsTheKeyThatTheDaemonWasGiven() throws {
        let daemon = try TestDaemon()
        try shell("echo \(MockTMDB.key) | \(Child.programs)/syncctl --socket socket secret tmdb", in: daemon.folder)
        let preview = try daemon.json("preview", "\(tmdb.server.url)/3/movie/5001", "--set", "preset=tmdb-list")
        #expect(preview["movies"][0]["title"].string == "Their title 1")
    }

    @Test(arguments: [(1, false), (40, true)]) func answersThatLoseTheirProvidersAreHeld(films: Int, hasPart: Bool)
        throws
    {
        let daemon = try daemon("[query known]\nmin-votes = 951\n" + tmdb.feed(query: "known"))
        let streaming = Array((951...1000).prefix(films))
        func listed() throws -> Int {
            try daemon.curl("/v1/movies?service=Netflix&format=ids").body.split(separator: "\n").count
        }
        tmdb.change { state in for film in streaming { state.services[film] = ["Netflix"] } }
        try daemon.sync("details")
        tmdb.change { ($0.services, $0.sendsProviders, $0.changes) = ([:], hasPart, streaming) }
        for _ in 0..<2 {
            let run = try daemon.sync("details")
            #expect(run.outcome == .held && run.error?.message.contains("services has lost \(films) of") == true)
            #expect(try listed() == films)
        }
        #expect(try daemon.sync("details", "--accept-removals").counts.updated == films)
        #expect(try listed() == 0)
    }

    @Test func aFilmThatLeavesItsServiceIsNotHeld() throws {
        let daemon = try daemon("[query known]\nmin-votes = 999\n" + tmdb.feed(query: "known"))
        tmdb.change { $0.services = [999: ["Netflix"], 1000: ["Netflix"]] }
        try daemon.sync("details")
        tmdb.change { ($0.services[999], $0.changes) = ([], [999]) }
        #expect(try daemon.sync("details").counts.updated == 1)
    }

    @Test func aFilmWhoseIdHasDiedIsFoundByItsIMDbID() throws {
        let daemon = try daemon(
            "[query known]\nmin-votes = 1000\n" + tmdb.feed(query: "known") + TestEngine.feeds("links"))
        try daemon.folder.write("links", "imdb_id,tmdb_id\ntt1000,9000")
        try daemon.sync("links")
        tmdb.change { $0.missing = [4000] }
        try daemon.sync("details")
        #expect(try daemon.json("show", "tt1000")["overview"].string == "A plot in en-US.")
    }
}
