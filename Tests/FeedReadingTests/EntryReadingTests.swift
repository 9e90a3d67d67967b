import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct EntryReadingTests {
    /// Each entry as its position, rating and day.
    private func entries(_ text: String, _ keys: String = "") throws -> [String] {
        try preview(text, keys).movies.flatMap(\.entries).map(\.entry).map {
            "\($0.position.json.text) \($0.rating.json.text) \($0.watched ?? "-")"
        }
    }

    @Test(arguments: [
        "Position,Name,Year\n2,Pier,2003\n1,Salt Road,2014", "#;Title;Year\n2;Pier;2003\n1;Salt Road;2014",
        "Rank,Title\n=2,Pier\n1st,Salt Road", "2. Pier (2003)\n1. Salt Road (2014)",
        "Title,Year\n2. Pier,2003\n1. Salt Road,2014",
        #"[{"rank":"2","movie":{"title":"Pier"}},{"rank":"1","movie":{"title":"Salt Road"}}]"#,
    ])
    func aListsOwnNumbersAreItsPositions(text: String) throws {
        #expect(try entries(text) == ["2 null -", "1 null -"])
        #expect(try entries(text, "ranked = yes") == ["1 null -", "2 null -"])
        #expect(try entries(text, "ranked = no") == [])
    }

    @Test func aListWithoutNumbersHasNoPositions() throws {
        #expect(try entries("Title,Year\nPier,2003\nSalt Road,2014") == [])
        #expect(try entries("1. Pier (2003)\n1. Salt Road (2014)\n1. Ferry (2001)") == [])
    }

    @Test func traktsRatingsAndHistoryAreThePersonsOwn() throws {
        let movie = #""type":"movie","movie":{"title":"Pier","rating":6.1,"votes":80,"ids":{"imdb":"tt0000001"}}"#
        let ratings = #"[{"rated_at":"2024-09-01T09:10:11.000Z","rating":9,\#(movie)}]"#
        #expect(try preview(ratings).rows("rating", "my_rating", "last_watched") == "6.1|9.0|-")
        let history = ["2024-03-31", "2021-01-02"].map { #"{"id":1,"watched_at":"\#($0)T09:28:53.000Z",\#(movie)}"# }
        #expect(try entries("[\(history.joined(separator: ","))]") == ["null null 2024-03-31", "null null 2021-01-02"])
    }

    @Test func aRatingBesideADayOfViewingIsThePersonsOwn() throws {
        let sheet = try preview("Title,Rating,Date watched\nPier,8,2024-01-02\nSalt Road,6,2024-01-09")
        #expect(sheet.rows("rating", "my_rating") == "8.0|8.0; 6.0|6.0")
        #expect(sheet.problem(about: "my_rating").contains("guessed"))
        for header in ["Title,IMDb rating,Date watched,Note", "Title,Rating,Date watched,Votes"] {
            #expect(try preview("\(header)\nPier,8,2024-01-02,900").rows("my_rating") == "-")
        }
    }
}
