import Encodings
import Testing

@testable import TestSupport

@Suite struct ProviderTests {
    @Test func radarrsReleaseIsTheDayInCinemas() throws {
        let daemon = try TestDaemon(feed: "films.json")
        try daemon.folder.write(
            "films.json",
            #"[{"title":"Pier","year":2003,"releaseDate":"2004-05-06T00:00:00Z","inCinemas":"2003-11-01T00:00:00Z","tmdbId":5}]"#
        )
        try daemon.sync()
        #expect(try daemon.movies.first?["release_date"].string == "2003-11-01")
    }

    @Test func traktsRatingsAreOutOfTenAndIts1970IsNoDay() throws {
        func rows(_ starts: [String], from first: Int) -> String {
            let rows = zip(first..., starts).map {
                #"{\#($1),"type":"movie","movie":{"title":"Film \#($0)","year":2003,"ids":{"trakt":\#($0),"imdb":"tt000000\#($0)"}}}"#
            }
            return "[\(rows.joined(separator: ","))]"
        }
        let daemon = try TestDaemon(TestEngine.feeds("ratings", "history"))
        try daemon.folder.write(
            "ratings", rows((1...5).map { #""rated_at":"2024-01-01T20:00:00.000Z","rating":\#($0)"# }, from: 1))
        try daemon.folder.write("history", rows([#""watched_at":"1970-01-01T00:00:00.000Z""#], from: 6))
        try daemon.sync()
        #expect(try daemon.movies.map { $0["my_rating"].number } == [1, 2, 3, 4, 5, nil])
        #expect(try daemon.movies.last?["last_watched"] == .null)
        #expect(try daemon.json("list", "--unwatched") == .array([]))
    }
}
