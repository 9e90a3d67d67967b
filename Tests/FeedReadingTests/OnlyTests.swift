import FeedReading
import Testing

@testable import TestSupport

@Suite struct OnlyTests {
    private let table = "Title,Winner,Prize\nPier,True,Sound\nTide,,Sound\nSalt,True,Story\nMast,True,Song\n"

    @Test func itKeepsTheRecordsThatMeetEveryColumn() throws {
        let list = try preview(table, "only = winner: true\nonly = Prize: Sound, story")
        #expect(list.rows("title") == "Pier; Salt")
        #expect(list.summary.counts.filtered == 2)
        #expect(
            try preview(#"[{"title":"Pier","tags":["a","b"]},{"title":"Tide"}]"#, "only = tags: b").rows("title")
                == "Pier")
    }

    @Test func everyLineOfItMakesTheFeedBeReadAgain() throws {
        #expect(
            try settings("only = a: 1\nonly = b: 1").fingerprint != settings("only = a: 2\nonly = b: 1").fingerprint)
    }

    @Test(arguments: [
        ("only = Price: Sound", #""Price", which the file lacks"#), ("only = Prize", "COLUMN: VALUE"),
        ("reader = imdb\nonly = a: b", "min-votes"),
    ]) func aSlipIsAnError(keys: String, phrase: String) async {
        #expect(await failure { try preview(table, keys) }?.description.contains(phrase) == true)
    }
}
