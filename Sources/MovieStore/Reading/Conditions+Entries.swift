import MovieModel
import SQLite

/// The filters on a person's own ratings and viewings.
extension Conditions {
    mutating func addEntries(of filter: MovieFilter) throws {
        if let rating = filter.minMyRating {
            try requireEntry(where: "is_latest_rating AND rating >= ?", rating)
            try warnIfUnknown(.ownRating, "No feed has ratings of your own.")
        }
        if let days = filter.watched {
            try requireEntry(where: "watched BETWEEN ? AND ?", days.lowerBound, days.upperBound)
            try warnIfUnknown(.viewings, "No feed has days of viewing.")
        }
        guard let isUnwatched = filter.isUnwatched else { return }
        if isUnwatched, filter.watched != nil || filter.minMyRating != nil {
            warn("What you have seen or rated is never unwatched.", hint: "Leave out one of the two filters.")
        }
        let feeds = try connection.integers("SELECT id FROM feed WHERE is_watched")
        let hasEntry =
            "EXISTS (SELECT 1 FROM entry WHERE movie = m.id AND (is_seen OR coalesce(rating, watched) IS NOT NULL))"
        let isSeen = feeds.isEmpty ? hasEntry : "(\(hasEntry) OR \(Self.isListed(by: feeds)))"
        add(isUnwatched ? "NOT \(isSeen)" : isSeen)
        try warnIfUnknown(.seen, "No feed says what you have seen.")
    }

    private mutating func warnIfUnknown(_ aspect: Aspect, _ cause: String) throws {
        if try !reader.knows(aspect) { warn(cause, hint: try reader.remedy(for: aspect)) }
    }

    private mutating func requireEntry(where condition: String, _ values: any Bindable...) throws {
        add("EXISTS (SELECT 1 FROM entry WHERE movie = m.id AND \(condition))", arguments: values)
        let movies = Subset(sql: "SELECT movie FROM entry WHERE \(condition)", arguments: values)
        try narrow(to: movies, ifFewerThan: Self.narrowLimit)
    }
}
