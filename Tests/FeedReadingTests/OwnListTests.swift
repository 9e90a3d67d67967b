import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct OwnListTests {
    private func own(_ text: String, _ keys: String = "") throws -> String {
        try preview(text, "profile = anna\n\(keys)").movies.map { movie in
            "\(movie[.myRating].text) \(movie.lastWatched ?? movie[.seen].text)"
        }.joined(separator: "; ")
    }

    @Test(arguments: ["Title,Year,Rating,Date", "Titel,Jahr,Wertung,Datum", "Title,Year,Arvosana,Päivä"])
    func aPlainRatingAndALateDayAreTheOwners(header: String) throws {
        let text = "\(header)\nPier,1995,9,2024-03-09\nTide,2023,4,2024-03-10\nSalt,1979,7,2024-04-01\n"
        #expect(try own(text) == "9.0 2024-03-09; 4.0 2024-03-10; 7.0 2024-04-01")
        #expect(try preview(text, "profile = anna").rows("rating") == "-; -; -")
        let unowned = try preview(text)
        #expect(unowned.rows("my_rating", "last_watched") == "-|-; -|-; -|-")
        #expect(unowned.problem(about: "watched").contains("profile = me"))
    }

    @Test func otherDaysAreNoViewings() throws {
        #expect(try own("Title,Year,Date added\nPier,1995,2024-03-09") == "null false")
        #expect(try own("Title,Year,Date\nPier,1995,2024-03-09", "wanted = yes") == "null false")
        let new = try preview("Title,Year,Date\nPier,2024,2024-03-09", "profile = anna")
        #expect(new.rows("last_watched") == "-")
        #expect(new.problem(about: "watched").contains("field.watched = Date"))
    }

    @Test(arguments: [
        "Status\nPier,Finished\nTide,Plan to watch", "状态\nPier,看过\nTide,想看", "Gesehen?\nPier,WAHR\nTide,FALSCH",
        "Katsottu\nPier,✔️\nTide,", "Vu\nPier,oui\nTide,non",
    ]) func aWordOrATickMarksAFilmAsSeen(rest: String) throws {
        #expect(try own("Title,\(rest)") == "null true; null false")
    }

    @Test func otherAnswersDoNot() throws {
        #expect(try own("Title,Owned,Favourite\nPier,yes,yes\nTide,no,no") == "null false; null false")
        #expect(try preview("Title,Status\nPier,Finished\nTide,Planned").problem(about: "seen").contains("profile"))
    }

    @Test func anAverageIsNotTheOwners() throws {
        #expect(try own("Title,Rating,Votes\nPier,8.1,900\nTide,7.4,20") == "null false; null false")
        #expect(
            try preview("Title,Rating,Stars\nPier,8.1,4\nTide,7.4,2", "profile = me").rows("rating", "my_rating")
                == "8.1|8.0; 7.4|4.0")
    }

    @Test func aZeroIsARatingUnlessItStandsForNone() throws {
        #expect(try preview("Title,My rating\nPier,0\nTide,\nSalt,8").rows("my_rating") == "0.0; -; 8.0")
        #expect(try preview("Title,My rating\nPier,0/10\nSalt,8/10").rows("my_rating") == "0.0; 8.0")
        let padded = try preview("Title,My rating\nPier,0\nTide,0\nSalt,8", "profile = me")
        #expect(padded.rows("my_rating") == "-; -; 8.0")
        #expect(padded.problem(about: "my_rating").contains("0/10"))
    }
}
