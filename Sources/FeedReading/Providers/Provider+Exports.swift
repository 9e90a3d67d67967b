import Configuration
import MovieModel

/// The exports and libraries that are known by their columns.
extension Provider {
    /// The first that fits is taken.
    static let knownExports: [Provider] = [
        letterboxd, imdb, radarr, trakt, traktTable, plex, jellyfin, tmdb, netflixActivity, criticker, iCheckMovies,
        simkl, movary, yamtrack, watcharr, ryot, movieLens,
    ]

    /// A description is the member's own note, and a date is that of the note. The only rating is the member's.
    static let letterboxd: Provider = Provider(
        signs: ["name, year, letterboxd uri", "letterboxd uri, watched date", "letterboxd film title"],
        preset: "letterboxd",
        columns: [.myRating: letterboxdStars, .rating: letterboxdStars, .ratedOn: "date"],
        ignored: "description, pub date, tags", ratingScale: 5, scaled: letterboxdStars, quirks: { _ in Letterboxd() })

    private static let letterboxdStars: Vocabulary = "rating, letterboxd member rating"

    static let letterboxdImport: Provider = Provider(
        columns: [.myRating: "rating 10"], isZeroARating: true, quirks: { _ in LetterboxdImport() })

    private static let imdb: Provider = Provider(
        signs: ["const, position", "const, created", "const, date rated"], preset: "imdb-export", ignored: "description"
    )

    /// Other services give a film's Trakt id too, beside scores of their own.
    private static let trakt: Provider = Provider(
        signs: [
            "ids trakt, ids slug", "movie ids trakt, movie ids slug", "show ids trakt, show ids slug",
            "movie ids trakt, rated at", "movie ids trakt, watched at", "movie ids trakt, last watched at",
            "ids trakt, rated at", "ids trakt, watched at",
        ], allowsGuesses: true)

    private static let traktTable: Provider = Provider(
        signs: ["trakt rating, trakt id"], columns: [.rating: "trakt rating", .myRating: "rating"])

    private static let tmdb: Provider = Provider(signs: ["tmdb id, type, name, your rating, date rated"])

    /// Its duration is that of one sitting, and its country is the viewer's.
    private static let netflixActivity: Provider = Provider(
        signs: ["profile name, start time, title, supplemental video type"], columns: [.watched: "start time"],
        ignored: "duration, country", quirks: { try NetflixActivity($0) })

    static let netflixHistory: Provider = Provider(columns: [.watched: "date"], quirks: { try NetflixHistory($0) })

    /// Each member rates out of 10 or of 100.
    private static let criticker: Provider = Provider(
        signs: ["score, film name, date rated, mini review", "film name, review date, tier"],
        columns: [.myRating: "score, rating", .ratedOn: "review date"], ratingScale: nil, isZeroARating: true)

    private static let iCheckMovies: Provider = Provider(
        signs: ["title, imdb url, checked"], columns: [.watched: "checked"])

    /// A film that is only planned has a day too.
    private static let simkl: Provider = Provider(
        signs: ["simkl id, title, type, watchlist"],
        columns: [.seen: "watchlist", .myRating: "rating", .tmdbID: "tmdb", .imdbID: "imdb"], ignored: "tvdb",
        hasPlayState: true, quirks: { _ in MediaTracker(episodes: "lastepwatched") })

    private static let movary: Provider = Provider(
        signs: ["title, year, tmdb id, imdb id, user rating", "title, year, tmdb id, imdb id, watched at, comment"],
        columns: [.myRating: "user rating"], quirks: { _ in Movary() })

    private static let yamtrack: Provider = Provider(
        signs: ["media id, source, media type, score, status"],
        columns: [.tmdbID: "media id", .myRating: "score", .seen: "status", .watched: "end date"], isZeroARating: true,
        hasPlayState: true, quirks: { _ in MediaTracker(episodes: "progress") })

    private static let watcharr: Provider = Provider(
        signs: ["status, content tmdb id, content type"], columns: [.myRating: "rating", .seen: "status"],
        hasPlayState: true, quirks: { _ in MediaTracker(history: MediaTracker.watcharrsPlays) })

    private static let ryot: Provider = Provider(
        signs: ["lot, source id, identifier, seen history"],
        columns: [.kind: "lot", .title: "source id", .tmdbID: "identifier"], ignored: "collections",
        quirks: { _ in MediaTracker(history: MediaTracker.ryotsPlays, ownRating: MediaTracker.ryotsRating) })

    private static let movieLens: Provider = Provider(
        signs: ["movie id, imdb id, tmdb id, rating, average rating, title"],
        columns: [.myRating: "rating", .rating: "average rating"], ratingScale: nil)

    static let jellyfin: Provider = Provider(
        signs: ["user data played"],
        columns: [.seen: "user data played", .watched: "user data last played date", .myRating: "user data rating"],
        allowsGuesses: true, hasPlayState: true)

    /// Its `rating` is the critics' score.
    static let plex: Provider = Provider(
        signs: ["rating key"],
        columns: [
            .seen: "view count", .watched: "last viewed at", .myRating: "user rating", .rating: "audience rating",
            .cast: "role tag",
        ], ignored: "rating, rating value, media duration, media part duration", runtimeUnit: .milliseconds,
        hasPlayState: true)

    static let kodi: Provider = Provider(
        columns: [.seen: "play count", .watched: "last played", .myRating: "user rating"], runtimeUnit: .minutes,
        hasPlayState: true)

    /// Its `releaseDate` is the day on which it starts to look for a download.
    static let radarr: Provider = Provider(
        signs: ["in cinemas", "quality profile id"], ignored: "release date", ratingScale: nil)
}
