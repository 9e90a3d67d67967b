import Encodings

package enum Radarr {
    /// A movie as Radarr's lists want it; nil if it has no id that Radarr could use.
    package static func entry(for movie: JSON) -> JSON? {
        guard movie["tmdb_id"] != .null || movie["imdb_id"] != .null else { return nil }
        let entry: JSON = [
            "id": movie["tmdb_id"], "title": movie["title"], "year": movie["year"], "imdb_id": movie["imdb_id"],
            "poster_url": movie["poster_url"],
        ]
        // Radarr cannot read a null where it expects a number.
        return .object(entry.members.filter { $0.value != .null || !["id", "year"].contains($0.key) })
    }
}
