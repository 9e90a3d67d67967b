import Catalogue
import MovieModel
import SQLite

/// The criteria that are about one profile, as SQL. They say of a movie what `Opinion` does.
struct PersonalCriteria {
    let reader: StoreReader

    /// Whether the movie in `movie m` meets it.
    func test(for criterion: Criterion) -> SQL {
        let isListed = ConditionCompiler.isListed(by: lists(meeting: criterion))
        if case .wanted(let profile) = criterion { return "ifnull(\(lastWish(of: profile)), \(isListed))" }
        return "(EXISTS (SELECT 1 FROM entry WHERE movie = m.id AND \(entries(meeting: criterion))) OR \(isListed))"
    }

    /// A query for the movies with an entry that meets it.
    func entered(meeting criterion: Criterion) -> SQL { "SELECT movie FROM entry WHERE \(entries(meeting: criterion))" }

    /// Whether the last word that was written puts the movie on the watchlist; null if that leaves it to the feeds.
    private func lastWish(of profile: String) -> SQL {
        """
        (SELECT mark = \(Entry.Mark.wanted.rawValue) FROM entry
        WHERE movie = m.id AND +feed IN (\(reader.feeds(of: profile, where: \.isWritten)))
            AND (mark != \(Entry.Mark.unrated.rawValue) OR is_seen OR watched IS NOT NULL)
        ORDER BY note DESC LIMIT 1)
        """
    }

    /// A test of a row of `entry`.
    private func entries(meeting criterion: Criterion) -> SQL {
        let test: SQL =
            switch criterion {
            case .myRating(let comparison, _): "is_latest_rating AND \(FieldSQL.test("rating", comparison))"
            case .watched(let days, _): "watched BETWEEN \(days.lowerBound) AND \(days.upperBound)"
            case .seen: "(is_seen OR coalesce(rating, watched) IS NOT NULL)"
            default: "mark = \(Entry.Mark.wanted.rawValue)"
            }
        return "\(test) AND +feed IN (\(reader.feeds(of: criterion.profile ?? "")))"
    }

    /// The feeds that say it of all their films.
    func lists(meeting criterion: Criterion) -> [Int] {
        switch criterion {
        case .seen(let profile): reader.directory.feeds(of: profile, where: \.isWatched)
        case .wanted(let profile): reader.directory.feeds(of: profile, where: \.isWanted)
        default: []
        }
    }
}
