import Encodings
import MovieModel

extension MovieFilter {
    static let parameters: [Parameter] = [
        Parameter("year", "YEAR[..YEAR]", "Only from this year or range, such as 1999 or 1990..1999"),
        Parameter("genre", "GENRE", "Only with this genre; repeat it to require several"),
        Parameter("not_genre", "GENRE", "Leave out this genre"),
        Parameter("kind", "KIND", "Only of these kinds, such as movie or tvSeries", choices: Kind.names),
        Parameter("person", "NAME", "Only with this person, by full name or IMDb id"),
        Parameter("director", "NAME", "Only directed by this person"),
        Parameter("actor", "NAME", "Only with this person in the cast"),
        Parameter("feed", "FEED", "Only what this feed lists"),
        Parameter("not_feed", "FEED", "Leave out what this feed lists"),
        Parameter("min_rating", "N", "Only rated at least this, out of 10"),
        Parameter("min_votes", "N", "Only with at least so many votes"),
        Parameter("max_runtime", "MINUTES", "Only up to this long"),
        Parameter("min_my_rating", "N", "Only what you rated at least this, out of 10"),
        Parameter("watched", "WHEN[..WHEN]", "Only what you saw then, such as 2023 or 2023-06-01..2023-08-31"),
        Parameter("unwatched", nil, "Only what you have neither seen nor rated"),
        Parameter("language", "CODES", "Only in one of these original languages, such as ko,ja"),
        Parameter("country", "CODES", "Only from one of these countries, such as KR,JP"),
        Parameter("certification", "RATINGS", "Only with one of these age ratings, such as G,PG"),
        Parameter("service", "NAMES", "Only on one of these services, such as Netflix,MUBI"),
        Parameter("out_digitally", nil, "Only what has had its digital release"),
        Parameter("series", "ID", "Only this series' episodes, in their order"),
        Parameter("season", "N", "Only the episodes of this season"),
    ]

    package init(_ arguments: Arguments) throws {
        self.init()
        years = try arguments.value("year", expecting: "a year or a range such as 1990..1999", Self.years)
        genres = arguments.all("genre")
        excludedGenres = arguments.all("not_genre")
        people = arguments.all("person")
        directors = arguments.all("director")
        actors = arguments.all("actor")
        feeds = arguments.all("feed")
        excludedFeeds = arguments.all("not_feed")
        kinds = try arguments.list("kind").map { name in
            guard let kind = Kind(name: name) else { throw arguments.unknown(name, for: "kind", among: Kind.names) }
            return kind
        }
        minRating = try arguments.value("min_rating", expecting: "a number from 0 to 10", Self.rating)
        minVotes = try arguments.count("min_votes")
        maxRuntime = try arguments.count("max_runtime")
        minMyRating = try arguments.value("min_my_rating", expecting: "a number from 0 to 10", Self.rating)
        watched = try arguments.value(
            "watched", expecting: "a year, a month or a day of the calendar, or a range such as 2023-06..2023-08-15",
            Self.days)
        isUnwatched = try arguments.yesOrNo("unwatched")
        languages = arguments.list("language").map(Codes.language)
        countries = arguments.list("country").map(Codes.country)
        certifications = arguments.list("certification")
        services = arguments.list("service")
        isOutDigitally = try arguments.yesOrNo("out_digitally")
        series = arguments["series"]
        season = try arguments.count("season")

        let names = [
            genres, excludedGenres, people, directors, actors, feeds, excludedFeeds, languages, countries,
            certifications, services,
        ]
        guard names.joined().count <= 50 else {
            throw Failure(.usage, "there are more than 50 filters", hint: "Use fewer, or write the query in SQL.")
        }
    }

    private static func rating(_ text: String) -> Double? {
        Double(text.replacing(",", with: ".")).flatMap { (0...10).contains($0) ? $0 : nil }
    }

    private static func years(_ text: String) -> ClosedRange<Int>? {
        range(text, within: 0...9999) { Int($0).map { $0...$0 } }
    }

    private static func days(_ text: String) -> ClosedRange<String>? {
        range(text, within: "0000-01-01"..."9999-12-31") { time in
            let parts = time.split(separator: "-", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
            let first = parts + [1, 1]
            guard parts.count <= 3, (1000...9999).contains(first[0]),
                Gregorian.has(year: first[0], month: first[1], day: first[2])
            else { return nil }
            func day(completedBy rest: [Int]) -> String {
                (parts + rest.dropFirst(parts.count - 1)).map { $0.padded(to: 2) }.joined(separator: "-")
            }
            return day(completedBy: [1, 1])...day(completedBy: [12, 31])
        }
    }

    /// Reads `A`, `A..B`, `A..` or `..B`, where `span` gives all that one end stands for.
    private static func range<Bound>(
        _ text: String, within whole: ClosedRange<Bound>, span: (Substring) -> ClosedRange<Bound>?
    ) -> ClosedRange<Bound>? {
        let ends = text.split(separator: "..", omittingEmptySubsequences: false)
        let spans = ends.compactMap { $0.isEmpty ? whole : span($0) }
        guard ends.count <= 2, spans.count == ends.count, ends.contains(where: { !$0.isEmpty }),
            let first = spans.first?.lowerBound, let last = spans.last?.upperBound, first <= last
        else { return nil }
        return first...last
    }
}
