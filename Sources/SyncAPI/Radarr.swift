import Encodings
import MovieModel

package enum Radarr {
    /// Narrows a query to films, so that its limit counts only what Radarr can use.
    package static func narrowed(_ query: MovieQuery) throws -> MovieQuery {
        var narrowed = query
        narrowed.kinds = (query.kinds.isEmpty ? Kind.allCases : query.kinds).filter(\.isFilm)
        guard !narrowed.kinds.isEmpty else {
            throw Failure(.usage, "Radarr's list has only films", hint: "Ask for a kind such as movie, or for none.")
        }
        return narrowed
    }

    /// A film as Radarr's lists want it; nil if it has no id that Radarr could use.
    package static func entry(for movie: JSON) -> JSON? {
        // Radarr reads the id as a number of 32 bits.
        let tmdbID = movie["tmdb_id"].integer.flatMap { $0 <= Int32.max ? $0 : nil }
        guard tmdbID != nil || movie["imdb_id"] != .null else { return nil }
        let entry: JSON = [
            "id": tmdbID, "title": movie["title"], "year": movie["year"], "imdb_id": movie["imdb_id"],
            "poster_url": movie["poster_url"],
        ]
        // Radarr cannot read a null where it expects a number.
        return .object(entry.members.filter { $0.value != .null || !["id", "year"].contains($0.key) })
    }
}
