import Encodings

/// One row of a person's list: its position, a rating of their own, a day of viewing, or several of these.
package struct Entry: Sendable, Equatable {
    /// What a person can write beside a viewing and a rating. The numbers are stored.
    package enum Mark: Int, Sendable {
        case wanted
        /// These two overrule what a feed says.
        case unwanted, unrated
    }

    /// Out of 10.
    package var rating: Double?
    /// As `YYYY-MM-DD`.
    package var watched: String?
    /// Whether it is a viewing whose day is not known.
    package var isSeen: Bool = false
    package var position: Int?
    /// The day of a rating that belongs to no viewing. Of a written rating, the last day whose imported ones it beats.
    package var ratedOn: String?
    /// What a window feed calls the row, so that an edited viewing is not taken for another.
    package var row: String?
    package var mark: Mark?
    /// The id of the `Note` that a person wrote; nil for an entry that was imported.
    package var note: Int?
    /// A listing with more in one answer is refused.
    package static var limit: Int { 100_000 }

    package init() {}

    package var isViewing: Bool { watched != nil || isSeen }

    package var isEmpty: Bool { rating == nil && position == nil && !isViewing }

    /// Reads `Facts.entries`.
    package static func list(_ encoded: Bytes?) -> [Entry] {
        guard let encoded else { return [] }
        return (JSON(parsing: encoded)?.elements ?? []).map(Entry.init(stored:))
    }

    private init(stored values: JSON) {
        rating = values[0].number
        watched = values[1].string
        position = values[2].integer
        ratedOn = values[3].string
        row = values[4].string
        isSeen = values[5].boolean ?? false
        mark = values[6].integer.flatMap(Mark.init)
        note = values[7].integer
    }

    /// Values are only ever added to its end.
    fileprivate var stored: JSON {
        var values = [
            rating.json, watched.json, position.json, ratedOn.json, row.json, isSeen ? true.json : .null,
            (mark?.rawValue).json, note.json,
        ]
        while values.last == .null { values.removeLast() }
        return .array(values)
    }

    /// A rating of unknown age sorts before every day. Within a day, the film's standing rating follows a viewing's,
    /// and what is written follows both.
    package var timeOfRating: (day: String, turn: Int) { (watched ?? ratedOn ?? "", note ?? (watched == nil ? 1 : 0)) }
}

extension [Entry] {
    /// As `Facts.entries` has them.
    package func encoded(in arena: Arena) -> Bytes? { isEmpty ? nil : arena.copy(map(\.stored).json.text) }

    /// The place of the entry with the latest rating. Among equals it is the first.
    package var placeOfLatestRating: Int? {
        func latest(where isIncluded: (Entry) -> Bool) -> Int? {
            indices.filter { isIncluded(self[$0]) }.max { self[$0].timeOfRating < self[$1].timeOfRating }
        }
        let imported = latest { $0.note == nil && $0.rating != nil }
        guard let written = latest(where: { $0.note != nil && ($0.rating != nil || $0.mark == .unrated) }) else {
            return imported
        }
        if let imported, self[imported].timeOfRating.day > (self[written].ratedOn ?? "") { return imported }
        return self[written].rating == nil ? nil : written
    }

    package var latestRating: Double? { placeOfLatestRating.flatMap { self[$0].rating } }

    /// These entries, and after them the viewings and the rating of `earlier` that the feed no longer shows.
    package func keepingWhatScrolledOut(of earlier: [Entry]) -> [Entry] {
        self + earlier.notShown(in: self)
    }

    /// The viewings and ratings that `shown` neither repeats nor replaces. They have no place in a list any more.
    package func notShown(in shown: [Entry]) -> [Entry] {
        let rows = Set(shown.compactMap(\.row))
        let days = Set(shown.compactMap(\.watched))
        let hasStandingRating = shown.contains { $0.watched == nil && $0.rating != nil }
        return compactMap { entry in
            var kept = entry
            kept.position = nil
            if kept.isEmpty || entry.row.map(rows.contains) == true { return nil }
            if entry.isSeen, entry.rating == nil { return shown.contains(where: \.isSeen) ? nil : kept }
            guard let day = entry.watched else { return hasStandingRating ? nil : kept }
            let hasRowNames = entry.row != nil && !rows.isEmpty
            return !hasRowNames && days.contains(day) ? nil : kept
        }
    }
}
