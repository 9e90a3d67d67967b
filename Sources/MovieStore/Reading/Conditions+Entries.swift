import MovieModel
import SQLite

/// The filters on a person's own ratings and viewings.
extension Conditions {
    mutating func addEntries(of filter: MovieFilter) throws {
        let hint = "Add an export of yours, or see with syncctl preview whether its columns are understood."
        if let rating = filter.minMyRating {
            try requireEntry(where: "number = 0 AND rating >= ?", rating)
            if try !reader.hasOwnRatings { warn("No feed has ratings of your own.", hint: hint) }
        }
        if let days = filter.watched {
            try requireEntry(where: "watched BETWEEN ? AND ?", days.lowerBound, days.upperBound)
            if try !reader.hasViewings { warn("No feed has days of viewing.", hint: hint) }
        }
        guard filter.isUnwatched else { return }
        if filter.watched != nil || filter.minMyRating != nil {
            warn("What you have seen or rated is never unwatched.", hint: "Leave out one of the two filters.")
        }
        add("NOT EXISTS (SELECT 1 FROM entry WHERE movie = m.id AND coalesce(rating, watched) IS NOT NULL)")
        let feeds = try connection.integers("SELECT id FROM feed WHERE is_watched")
        if !feeds.isEmpty { add("NOT \(Self.isListed(by: feeds))") }
        if try !reader.knowsWhatWasSeen {
            warn("No feed says what you have seen.", hint: "Add an export of yours, or set watched = yes on a feed.")
        }
    }

    private mutating func requireEntry(where condition: String, _ values: any Bindable...) throws {
        add("EXISTS (SELECT 1 FROM entry WHERE movie = m.id AND \(condition))", arguments: values)
        let movies = Subset(sql: "SELECT movie FROM entry WHERE \(condition)", arguments: values)
        try narrow(to: movies, ifFewerThan: Self.narrowLimit)
    }
}

extension StoreReader {
    /// False if `unwatched` would let every movie pass.
    package var knowsWhatWasSeen: Bool {
        get throws {
            try hasOwnRatings || hasViewings || connection.integer("SELECT 1 FROM feed WHERE is_watched LIMIT 1") != nil
        }
    }

    fileprivate var hasOwnRatings: Bool {
        get throws {
            try connection.integer("SELECT 1 FROM entry WHERE number = 0 AND rating IS NOT NULL LIMIT 1") != nil
        }
    }

    fileprivate var hasViewings: Bool {
        get throws { try connection.integer("SELECT 1 FROM entry WHERE watched IS NOT NULL LIMIT 1") != nil }
    }
}
