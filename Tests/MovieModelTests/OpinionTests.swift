import MovieModel
import Testing

@Suite struct OpinionTests {
    private func viewing(_ day: String?, in feed: String, rating: Double? = nil) -> ListedEntry {
        var entry = Entry()
        (entry.watched, entry.isSeen, entry.rating) = (day, day == nil, rating)
        return ListedEntry(entry, feed: feed, profile: "me")
    }

    @Test func aViewingThatTwoFeedsReportCountsOnce() {
        let viewings = Opinion(entries: [
            viewing("2024-01-01", in: "rss"), viewing("2024-01-01", in: "diary", rating: 8),
            viewing("2023-05-05", in: "diary"), viewing("2023-05-05", in: "diary"), viewing(nil, in: "server"),
        ]).viewings
        #expect(viewings.map(\.watched) == ["2023-05-05", "2023-05-05", "2024-01-01"])
        #expect(viewings.map(\.rating) == [nil, nil, 8])
    }

    @Test func aViewingWithoutADayCountsWhereNoOtherExplainsIt() {
        let both = Opinion(entries: [viewing(nil, in: "history"), viewing("2024-01-01", in: "history")])
        #expect(both.viewings.map(\.watched) == [nil, "2024-01-01"])
        #expect(Opinion(lists: [Ownership(isWatched: true)]).viewings.count == 1)
    }
}
