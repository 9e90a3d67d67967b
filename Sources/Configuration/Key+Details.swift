import Encodings
import MovieModel

extension FeedSettings {
    static let detailKeys: [Key<FeedSettings>] = [
        Key("query", shapesData: true, "For tmdb-details: the saved query whose films it fetches.") {
            $0.details.query = $1.text
        },
        Key(
            "region", shapesData: true,
            "For tmdb-details: the country of age ratings and services, such as DE. Default US."
        ) {
            guard $1.value.utf8.count == 2, $1.value.utf8.allSatisfy(\.isLetter) else {
                throw $1.invalid("Write a country's code, such as DE.")
            }
            $0.details.region = $1.value.uppercased()
        },
        Key(
            "language", shapesData: true,
            "For tmdb-details: the language of plots and posters, such as de-DE. Default en-US."
        ) {
            let parts = $1.value.split(omittingEmptySubsequences: false) { $0 == "-" || $0 == "_" }
            guard parts.count <= 2, parts.allSatisfy({ $0.utf8.count == 2 && $0.utf8.allSatisfy(\.isLetter) }) else {
                throw $1.invalid("Write a tag such as de or de-DE.")
            }
            $0.details.language = ([parts[0].lowercased()] + parts.dropFirst().map { $0.uppercased() }).joined(
                separator: "-")
        },
        Key("max-age", "For tmdb-details: fetch a film again after this long. Default 30d.") {
            $0.details.maxAge = try $1.duration()
            guard $0.details.maxAge <= .seconds(170 * 86400) else {
                throw $1.invalid("TMDB lets nothing be kept for six months, so write 170d or less.")
            }
        },
        Key("max-requests", "For tmdb-details: the most requests in a second. Default 20.") {
            $0.details.maxRequests = try $1.integer(in: 1...100_000)
        },
    ]
}
