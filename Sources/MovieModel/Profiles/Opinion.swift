/// All that one profile has to do with one movie.
package struct Opinion: Sendable {
    package var entries: [ListedEntry]
    /// Whether a feed lists it whose films are all seen, or all wanted.
    package let isListedAsSeen: Bool
    package let isListedAsWanted: Bool

    /// `lists` are the profile's feeds that have the movie.
    package init(entries: [ListedEntry] = [], lists: [Ownership] = []) {
        self.entries = entries
        isListedAsSeen = lists.contains(where: \.isWatched)
        isListedAsWanted = lists.contains(where: \.isWanted)
    }

    package var rating: Double? { entries.map(\.entry).latestRating }

    package var lastWatched: String? { entries.compactMap(\.entry.watched).max() }

    package var isSeen: Bool { isListedAsSeen || entries.contains { $0.entry.isViewing || $0.entry.rating != nil } }

    /// The last word that was written counts. A viewing takes back a wish, and overrules a feed only with a mark.
    package var isWanted: Bool {
        let written = entries.map(\.entry).filter {
            $0.note != nil && ($0.isViewing || $0.mark == .wanted || $0.mark == .unwanted)
        }
        let last = written.max { ($0.note ?? 0) < ($1.note ?? 0) }
        return last?.mark.map { $0 == .wanted } ?? isListedAsWanted
    }

    /// Each once, however many feeds report it: first those without a day, and then from the earliest.
    package var viewings: [Entry] {
        let reports = entries.filter(\.entry.isViewing)
        let dated = Dictionary(grouping: reports.filter { !$0.entry.isSeen }) { $0.entry.watched ?? "" }
            .sorted { $0.key < $1.key }.flatMap { Self.distinct($0.value) }
        // A feed that knows of more viewings than have a day is right about their number.
        let count = max(Self.mostInOneFeed(reports), isListedAsSeen ? 1 : 0)
        var undated = Entry()
        undated.isSeen = true
        return repeatElement(undated, count: max(0, count - dated.count)) + dated
    }

    /// Two feeds may have the same viewings of a day, and only one of them their ratings.
    private static func distinct(_ reports: [ListedEntry]) -> [Entry] {
        let feeds = reports.map(\.feed).distinct().map { feed in reports.filter { $0.feed == feed }.map(\.entry) }
        return (0..<mostInOneFeed(reports)).compactMap { place in
            let accounts = feeds.compactMap { $0.dropFirst(place).first }
            return accounts.first { $0.rating != nil } ?? accounts.first
        }
    }

    private static func mostInOneFeed(_ reports: [ListedEntry]) -> Int {
        Dictionary(grouping: reports, by: \.feed).values.map(\.count).max() ?? 0
    }
}
