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
}
