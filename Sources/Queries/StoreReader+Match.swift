import Catalogue
import Encodings
import MovieModel
import SQLite
import SyncAPI

extension StoreReader {
    static var mostCandidates: Int { 5 }

    package func match(_ names: some Sequence<FilmName>) throws -> [Match] {
        try snapshot {
            try names.map { name in
                let (confidence, ids) = try identify(name)
                let movies = try movies(ids.prefix(Self.mostCandidates + 1), budget: .max)
                var match = Match()
                match.confidence = confidence
                match.movie = confidence.joins ? movies.first : nil
                match.candidates = Array(movies.dropFirst(match.movie == nil ? 0 : 1).prefix(Self.mostCandidates))
                return match
            }
        }
    }

    /// The movies that a name may mean, the likeliest first. It must be called within a snapshot.
    func identify(_ name: FilmName, kind: Kind? = nil) throws -> (confidence: Verdict.Confidence, movies: [Int]) {
        let claimants = try connection.movies(knownBy: name.ids)
        guard claimants.isEmpty else { return (claimants.count == 1 ? .certain : .unsure, claimants) }
        guard !name.isEpisode else { return (.none, []) }
        guard try !connection.isTitleSearchLagging else {
            throw Failure(
                .notReady, "titles cannot be matched while a first import is being indexed",
                hint: "Give an id, or ask again when syncctl status shows that the import has ended.")
        }
        let search = CandidateSearch(connection, arena: Arena(), takesMoviesWhole: true)
        var doubtful: (confidence: Verdict.Confidence, movies: [Int]) = (.none, [])
        for reading in name.readings.prefix(12) {
            let outcome = try reading.title.withBytes { title in
                var facts = Facts()
                facts.title = title
                facts.year = reading.year
                facts.kind = kind
                return try search.judge(facts, ids: name.ids, by: .best) { group in
                    kind == nil || group.listings.contains { $0.facts.kind?.isFilm == kind?.isFilm }
                }
            }
            let confidence = outcome.verdict.confidence
            // A later reading drops words that may be the title's, so it must not settle what an earlier one left open.
            if confidence != .none { return (confidence, outcome.movies) }
            if doubtful.movies.isEmpty { doubtful.movies = outcome.movies }
        }
        return doubtful
    }
}
