import Encodings
import MovieModel

/// Release dates as an iCalendar file, with an event for each movie that lasts the day.
enum ReleaseCalendar {
    static func opening(name: String?) -> String {
        lines([
            "BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//moviesync//Release dates//EN",
            "X-WR-CALNAME:\(escaped(name ?? "moviesync"))",
        ])
    }

    static var closing: String { lines(["END:VCALENDAR"]) }

    /// Nil for a movie without a release date.
    static func event(for movie: Movie) -> String? {
        guard let day = movie[.releaseDate].string?.replacing("-", with: "") else { return nil }
        let link = movie[.imdbID].string.map { "URL:https://www.imdb.com/title/\($0)/" }
        let id = movie[.imdbID].string ?? movie[.tmdbID].integer.map { "tmdb-\($0)" } ?? "movie-\(movie[.id].plain)"
        // A stamp of the present would make every answer differ.
        let event: [String?] = [
            "BEGIN:VEVENT", "UID:\(id)@moviesync", "DTSTAMP:\(day)T000000Z", "DTSTART;VALUE=DATE:\(day)",
            "SUMMARY:\(escaped(movie.title ?? id))", movie[.overview].string.map { "DESCRIPTION:\(escaped($0))" }, link,
            "TRANSP:TRANSPARENT", "END:VEVENT",
        ]
        return lines(event.compactMap(\.self))
    }

    private static func escaped(_ text: String) -> String {
        let escapes: [Unicode.Scalar: String] = ["\\": #"\\"#, ";": #"\;"#, ",": #"\,"#, "\n": #"\n"#, "\r": ""]
        return text.unicodeScalars.map { escapes[$0] ?? ($0.properties.generalCategory == .control ? " " : String($0)) }
            .joined()
    }

    /// A line has at most 75 bytes, and goes on after a space.
    private static func lines(_ lines: [String]) -> String {
        var text = ""
        for line in lines {
            var length = 0
            for scalar in line.unicodeScalars {
                if length + scalar.utf8.count > 75 {
                    text += "\r\n "
                    length = 1
                }
                text.unicodeScalars.append(scalar)
                length += scalar.utf8.count
            }
            text += "\r\n"
        }
        return text
    }
}
