import Encodings
import MovieModel

struct TMDB: Quirks {

    func subject(of values: RecordValues) -> Subject? {
        if values.has("knownfordepartment") { return .other }
        return values.has("firstairdate") ? .title(.tvSeries) : nil
    }

    func amend(_ facts: inout Facts, from values: RecordValues) {
        if facts[text: .posterURL] == nil, let path = values.texts(named: "posterpath").first, path.hasPrefix("/") {
            facts[text: .posterURL] = values.arena.copy("https://image.tmdb.org/t/p/w500\(path)")
        }
        let genres = values.texts(named: "genreids").compactMap { Int($0).flatMap { Self.genres[$0] } }
        if facts.genres == nil, !genres.isEmpty { facts.genres = values.arena.copy(genres.json.text) }
    }

    private static let genres: [Int: String] = [
        12: "Adventure", 14: "Fantasy", 16: "Animation", 18: "Drama", 22: "Musical", 27: "Horror", 28: "Action",
        35: "Comedy", 36: "History", 37: "Western", 53: "Thriller", 80: "Crime", 82: "Eastern", 99: "Documentary",
        105: "Disaster", 878: "Science Fiction", 1115: "Road Movie", 2916: "Erotic", 9648: "Mystery", 9805: "Sport",
        10402: "Music", 10595: "Holiday", 10748: "Suspense", 10749: "Romance", 10750: "Fan Film", 10751: "Family",
        10752: "War", 10753: "Film Noir", 10754: "Neo-noir", 10755: "Short", 10756: "Indie", 10757: "Sports Film",
        10758: "Sporting Event", 10759: "Action & Adventure", 10762: "Kids", 10763: "News", 10764: "Reality",
        10765: "Sci-Fi & Fantasy", 10766: "Soap", 10767: "Talk", 10768: "War & Politics", 10769: "Foreign",
        10770: "TV Movie",
    ]
}
