import Encodings
import MovieModel

extension Movie {
    var originalTitle: String? { self[.originalTitle].string }
    var releaseDate: String? { self[.releaseDate].string }
    var overview: String? { self[.overview].string }
    var posterURL: String? { self[.posterURL].string }
    var matchedTitle: String? { self[.matchedTitle].string }
    var lastWatched: String? { self[.lastWatched].string }
    var genres: [String] { self[.genres].strings }
    var cast: [String] { self[.cast].strings }
    var directors: [String] { self[.directors].strings }
    var feeds: [String] { self[.feeds].strings }
    var services: [String] { self[.services].strings }
    var runtimeMinutes: Int? { self[.runtimeMinutes].integer }
    var position: Int? { self[.position].integer }
    var myRating: Double? { self[.myRating].number }
    var extra: JSON { self[.extra] }

    var scores: Scores {
        Scores(rating: self[.rating].number, votes: self[.votes].integer, popularity: self[.popularity].number)
    }
}
