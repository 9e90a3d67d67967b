import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct PlayStateTests {
    private func states(_ text: String, _ keys: String = "") throws -> [String] {
        let preview = try preview(text, keys)
        #expect(preview.summary.counts.warnings == 0, "\(preview.problems)")
        return preview.movies.map { movie in
            [movie[.seen].text, movie.lastWatched ?? "-", movie[.myRating].text].joined(separator: " ")
        }
    }

    @Test func aRowCanBeSeenWithoutADay() throws {
        #expect(
            try states("Title,Year,Watched\nPier,2003,yes\nTide,2004,no\nSalt,2005,✓\nMast,2006,")
                == ["true - null", "false - null", "true - null", "false - null"])
        #expect(try states("Title,Done\nPier,3\nTide,0", "field.seen = Done") == ["true - null", "false - null"])
    }

    @Test func atJellyfinOnlyPlayedMeansSeen() throws {
        let items = [
            #""Played":true,"PlayCount":1,"Rating":8,"LastPlayedDate":"2024-03-09T12:00:00.0000000Z""#,
            #""Played":false,"PlayCount":1,"LastPlayedDate":"2024-04-09T12:00:00.0000000Z""#,
            #""Played":true,"PlayCount":0"#,
        ].enumerated().map { #"{"Name":"Film \#($0)","Id":"a\#($0)","CommunityRating":6.5,"UserData":{\#($1)}}"# }
        #expect(
            try states(#"{"Items":[\#(items.joined(separator: ","))]}"#, "profile = anna")
                == ["true 2024-03-09 8.0", "false - null", "true - null"])
    }

    @Test func atPlexAFilmThatWasBegunHasNoCount() throws {
        let library = """
            <MediaContainer size="2">
            <Video ratingKey="1" type="movie" title="Pier" rating="9.5" audienceRating="7.1" userRating="6.0"
              viewCount="2" lastViewedAt="1709985600"/>
            <Video ratingKey="2" type="movie" title="Tide" rating="3.0" lastViewedAt="1709985600" viewOffset="9"/>
            </MediaContainer>
            """
        #expect(try states(library) == ["true 2024-03-09 6.0", "false - null"])
        #expect(try preview(library).rows("rating") == "7.1; -")
    }

    @Test func kodisExportHasItsPlaysAndOwnRatings() throws {
        let movies = [(1, 7), (0, 0)].map { plays, rating in
            """
            <movie><title>Film \(plays)</title><uniqueid type="imdb">tt900000\(plays)</uniqueid><rating>6.1</rating>
            <playcount>\(plays)</playcount><lastplayed>2024-03-09 23:30:00</lastplayed><userrating>\(rating)</userrating></movie>
            """
        }
        #expect(try states("<videodb>\(movies.joined())</videodb>") == ["true 2024-03-09 7.0", "false - null"])
    }
}
