import Encodings
import MovieModel
import SQLite

/// A feed as one snapshot of the store has it, whether or not it is configured.
package struct StoredFeed: Sendable {
    package let name: String
    package let rules: MergeRules
    package let listings: Int
    package let state: FeedState
    /// Whether its movies have yet to be merged by new rules.
    package let owesMerging: Bool
}

/// How far the catalogue has got with what the feeds say.
extension StoreReader {
    package func feeds() throws -> [StoredFeed] {
        try connection.all("SELECT \(MergeRules.columns), name, listings, state, owes FROM feed ORDER BY name") { row in
            StoredFeed(
                name: row.string(5) ?? "", rules: MergeRules(row), listings: row[6],
                state: FeedState(stored: row.bytes(7).flatMap { JSON(parsing: $0) } ?? .null), owesMerging: row[8] != 0)
        }
    }

    /// Whether some listings have yet to be looked at by `match`.
    package func owesMatching() throws -> Bool {
        try connection.isTitleSearchLagging || exists("sought WHERE is_owed")
    }

    /// Whether any movie has a value for it. If not, a filter on it says nothing about films.
    package func knows(_ aspect: Aspect) throws -> Bool {
        switch aspect {
        case .title, .kind, .imdbID, .tmdbID, .tvdbID: true
        case .year: try exists("movie WHERE year IS NOT NULL")
        case .runtime: try exists("movie WHERE runtime IS NOT NULL")
        case .genres: try exists("movie WHERE genre_set IS NOT NULL")
        case .rating: try exists("score WHERE rating IS NOT NULL")
        case .votes: try exists("score WHERE votes IS NOT NULL")
        case .popularity: try exists("score WHERE popularity IS NOT NULL")
        case .people: try exists("credit_list")
        case .cast: try exists(#"credit_list WHERE instr(list, ',"act') OR instr(list, ',"self"')"#)
        case .directors: try exists(#"credit_list WHERE instr(list, ',"director"')"#)
        case .episodes: try exists("episode")
        case .language: try hasDetail("original_language")
        case .countries: try hasDetail("countries")
        case .certification: try hasDetail("certification")
        case .services: try hasDetail("services")
        case .digitalDate: try hasDetail("digital_date")
        case .ownRating: try exists("entry WHERE is_latest_rating")
        case .viewings: try exists("entry WHERE watched IS NOT NULL")
        case .seen:
            try knows(.ownRating) || knows(.viewings) || exists("feed WHERE is_watched")
                || exists("entry WHERE is_seen")
        }
    }

    /// What would bring an aspect that no movie has.
    package func remedy(for aspect: Aspect) throws -> String {
        if let pending = try feeds().first(where: { $0.state.stage != .imported }) {
            return "The feed \(pending.name) has yet to finish an import; see syncctl status."
        }
        switch aspect {
        case .seen: return "An export of yours does, and so does a feed with watched = yes."
        case _ where Aspect.personal.contains(aspect):
            return "An export of yours has them, if syncctl preview shows that its columns are understood."
        case _ where Aspect.details.contains(aspect):
            return try exists("fetched")
                ? "TMDB has none for the films whose details were fetched." : "The feed tmdb-details fetches them."
        case _ where Aspect.credits.contains(aspect): return "IMDb's feed has them with parts = all."
        case .episodes: return Self.episodesHint
        default: return "syncctl preview shows the columns that a feed uses."
        }
    }

    /// If TMDB was asked, that no film has a value is its answer.
    private func hasDetail(_ column: String) throws -> Bool {
        try exists("fetched WHERE found_at IS NOT NULL") || exists("detail WHERE \(column) IS NOT NULL")
    }

    private func exists(_ rows: String) throws -> Bool { try connection.hasAny(SQL(raw: rows)) }
}
