import Encodings
import MovieModel

extension MovieQuery {
    package static let parameters: [Parameter] =
        [
            Parameter("year", "YEAR[..YEAR]", "Only from this year or range, such as 1999 or 1990..1999"),
            Parameter("genre", "GENRE", "Only with this genre; repeat it to require several"),
            Parameter("kind", "KIND", "Only of these kinds, such as movie or tvSeries", choices: Kind.names),
            Parameter("person", "NAME", "Only with this person, by full name or IMDb id"),
            Parameter("feed", "FEED", "Only what this feed lists"),
            Parameter("not_feed", "FEED", "Leave out what this feed lists"),
            Parameter("min_rating", "N", "Only rated at least this, out of 10"),
            Parameter("min_votes", "N", "Only with at least so many votes"),
            Parameter("max_runtime", "MINUTES", "Only up to this long"),
            Parameter(
                "sort", "ORDER", "rating, votes, popularity, year, title or added",
                choices: Sort.allCases.map(\.rawValue)),
        ] + Parameter.limits

    package init(_ arguments: Arguments, defaultLimit: Int = 20) throws {
        self.init()
        years = try arguments.value("year", expecting: "a year or a range such as 1990..1999", Self.years)
        genres = arguments.all("genre")
        people = arguments.all("person")
        feeds = arguments.all("feed")
        excludedFeeds = arguments.all("not_feed")
        kinds = try arguments.all("kind").flatMap { $0.split(separator: ",") }.map { name in
            guard let kind = Kind(name: name.trimmed) else {
                throw arguments.unknown(name.trimmed, for: "kind", among: Kind.names)
            }
            return kind
        }
        minRating = try arguments.value("min_rating", expecting: "a number from 0 to 10") { text in
            Double(text.replacing(",", with: ".")).flatMap { (0...10).contains($0) ? $0 : nil }
        }
        minVotes = try arguments.count("min_votes")
        maxRuntime = try arguments.count("max_runtime")
        sort = try arguments.choice("sort")
        limit = try arguments.limit(default: defaultLimit)
        guard genres.count + people.count + feeds.count + excludedFeeds.count <= 50 else {
            throw Failure(.usage, "there are more than 50 filters", hint: "Use fewer, or write the query in SQL.")
        }
    }

    private static func years(_ text: String) -> ClosedRange<Int>? {
        let ends = text.split(separator: "..", omittingEmptySubsequences: false)
        guard ends.count <= 2, ends.contains(where: { !$0.isEmpty }), let first = ends[0].isEmpty ? 0 : Int(ends[0]),
            let end = ends.last, let last = end.isEmpty ? 9999 : Int(end), first <= last
        else { return nil }
        return first...last
    }
}
