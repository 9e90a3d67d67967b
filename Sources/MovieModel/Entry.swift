import Encodings

/// One row of a person's list: a rating of their own, a day of viewing, or both.
package struct Entry: Sendable, Equatable, JSONRepresentable {
    /// Out of 10.
    package let rating: Double?
    /// As `YYYY-MM-DD`.
    package let watched: String?

    package init(rating: Double?, watched: String?) {
        self.rating = rating
        self.watched = watched
    }

    /// As it is stored, so values are only ever added to its end.
    package var json: JSON { .array([rating.json, watched.json]) }

    /// Reads `Facts.entries`.
    package static func list(_ encoded: Bytes?) -> [Entry] {
        guard let encoded else { return [] }
        return (JSON(parsing: encoded)?.elements ?? []).map { Entry(rating: $0[0].number, watched: $0[1].string) }
    }
}

extension [Entry] {
    /// That of the latest viewing that has one. Among equals it is the first.
    package var latestRating: Double? {
        filter { $0.rating != nil }.sorted { $0.watched ?? "" > $1.watched ?? "" }.first?.rating
    }

    package var lastWatched: String? { compactMap(\.watched).max() }
}
