import Encodings
import MovieModel

/// The file that Letterboxd imports, with a row for each viewing.
enum LetterboxdCSV {
    static var header: String { "imdbID,tmdbID,Title,Year,Rating10,WatchedDate,Rewatch\n" }

    /// The last row has the film's rating. Only a viewing has a `Rewatch`, which is how one without a day is told.
    static func rows(for movie: Movie, opinion: Opinion) -> String {
        var rows = opinion.viewings.enumerated().map { index, viewing in
            // A rating that was taken away must not come back with a viewing.
            (rating: opinion.rating == nil ? nil : viewing.rating, day: viewing.watched, isRewatch: Optional(index > 0))
        }
        if let last = rows.indices.last, rows[last].rating == nil { rows[last].rating = opinion.rating }
        if rows.isEmpty || rows.last?.rating != opinion.rating { rows.append((opinion.rating, nil, nil)) }
        let film = [movie[.imdbID], movie[.tmdbID], movie[.title], movie[.year]]
        return rows.map { row in
            let rating = row.rating.map { Int(exactly: $0)?.json ?? $0.json }
            return (film + [rating.json, row.day.json, row.isRewatch.json]).map { $0.csvCell() }.joined(separator: ",")
                + "\n"
        }.joined()
    }
}
