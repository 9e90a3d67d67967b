import Encodings
import ISOCodes
import MovieModel

/// A flag or query parameter that says what a movie has to be like.
struct Filter: Sendable {
    let parameter: Parameter
    /// None if the arguments lack it.
    private let conditions: @Sendable (Arguments, _ name: String, _ today: String) throws -> [Condition]

    static let all: [Filter] = [
        .one(
            "year", "YEAR[..YEAR]", "Only from this year or range, such as 1999 or 1990..1999",
            expecting: "a year or a range such as 1990..1999"
        ) { text, _ in Spans.years(text).map { .field(.year, .number($0)) } },
        .each("genre", "GENRE", "Only with this genre; repeat it to require several") { .meets(.genre($0)) },
        .each("not_genre", "GENRE", "Leave out this genre") { .not(.meets(.genre($0))) },
        Filter(
            parameter: Parameter("kind", "KIND", "Only of these kinds, such as movie or tvSeries", choices: Kind.names),
            conditions: kinds),
        .one("collection", "NAME", "Only of this collection, such as Alien", expecting: "a name") { text, _ in
            .field(.collection, .text(anyOf: [text]))
        },
        .each("person", "NAME", "Only with this person, by full name or IMDb id") { .meets(.person($0, in: nil)) },
        .each("director", "NAME", "Only directed by this person") { .meets(.person($0, in: .directors)) },
        .each("actor", "NAME", "Only with this person in the cast") { .meets(.person($0, in: .cast)) },
        .each("feed", "FEED", "Only what this feed lists") { .meets(.feed($0)) },
        .each("not_feed", "FEED", "Leave out what this feed lists") { .not(.meets(.feed($0))) },
        .one("min_rating", "N", "Only rated at least this, out of 10", expecting: ratings) { text, _ in
            rating(text).map { .field(.rating, .atLeast($0)) }
        },
        .count("min_votes", "N", "Only with at least so many votes") {
            $0 > 0 ? .field(.votes, .atLeast(Double($0))) : nil
        },
        .count("max_runtime", "MINUTES", "Only up to this long") { .field(.runtimeMinutes, .atMost(Double($0))) },
        .one("min_my_rating", "N", "Only what you rated at least this, out of 10", expecting: ratings) {
            text, profile in
            rating(text).map { .myRating(.atLeast($0), of: profile) }
        },
        .one(
            "watched", "WHEN[..WHEN]", "Only what you saw then, such as 2023 or 2023-06-01..2023-08-31",
            expecting: "a year, a month or a day of the calendar, or a range such as 2023-06..2023-08-15"
        ) { text, profile in Spans.days(text).map { .watched($0, by: profile) } },
        .flag("unwatched", "Only what you have neither seen nor rated") { profiles, _ in
            .all(profiles.map { .not(.meets(.seen(by: $0))) })
        },
        .flag("wanted", "Only what is on your watchlist") { profiles, _ in
            .any(profiles.map { .meets(.wanted(by: $0)) })
        },
        .anyOf("language", "CODES", "Only in one of these original languages, such as ko,ja", .originalLanguage),
        .anyOf("country", "CODES", "Only from one of these countries, such as KR,JP", .countries),
        .anyOf("certification", "RATINGS", "Only with one of these age ratings, such as G,PG", .certification),
        .anyOf("service", "NAMES", "Only on one of these services, such as Netflix,MUBI", .services),
        .flag("out_digitally", "Only what has had its digital release") { _, today in
            .meets(.field(.digitalDate, .day(Comparison.firstDay...today)))
        },
        .one("series", "ID", "Only this series' episodes, in their order", expecting: "a series") { text, _ in
            .series(text)
        },
        .count("season", "N", "Only the episodes of this season") { .field(.season, .exactly(Double($0))) },
    ]

    /// All that the arguments' filters ask for.
    static func conditions(in arguments: Arguments, today: String) throws -> [Condition] {
        try all.flatMap { try $0.conditions(arguments, $0.parameter.name, today) }
    }
}

// The ways in which a filter takes its values.
extension Filter {
    private static func one(
        _ name: String, _ placeholder: String, _ help: String, expecting expected: String,
        _ read: @escaping @Sendable (_ text: String, _ profile: String) -> Criterion?
    ) -> Filter {
        Filter(parameter: Parameter(name, placeholder, help)) { arguments, name, _ in
            try arguments.value(name, expecting: expected) { read($0, arguments.profiles[0]) }.map { [.meets($0)] }
                ?? []
        }
    }

    private static func each(
        _ name: String, _ placeholder: String, _ help: String, _ make: @escaping @Sendable (String) -> Condition
    ) -> Filter {
        Filter(parameter: Parameter(name, placeholder, help)) { arguments, name, _ in arguments.all(name).map(make) }
    }

    private static func count(
        _ name: String, _ placeholder: String, _ help: String, _ make: @escaping @Sendable (Int) -> Criterion?
    ) -> Filter {
        Filter(parameter: Parameter(name, placeholder, help)) { arguments, name, _ in
            try arguments.count(name).flatMap(make).map { [.meets($0)] } ?? []
        }
    }

    private static let ratings: String = "a number from 0 to 10"

    private static func flag(
        _ name: String, _ help: String, _ make: @escaping @Sendable (_ profiles: [String], _ today: String) -> Condition
    ) -> Filter {
        Filter(parameter: Parameter(name, nil, help)) { arguments, name, today in
            let condition = make(arguments.profiles, today)
            return try arguments.yesOrNo(name).map { [$0 ? condition : .not(condition)] } ?? []
        }
    }

    private static func anyOf(_ name: String, _ placeholder: String, _ help: String, _ field: Field) -> Filter {
        Filter(parameter: Parameter(name, placeholder, help)) { arguments, name, _ in
            let words = arguments.list(name)
            guard !words.isEmpty else { return [] }
            return [.meets(.field(field, .text(anyOf: try Codes.of(field)?.codes(for: words) ?? words)))]
        }
    }

    @Sendable private static func kinds(in arguments: Arguments, _ name: String, _: String) throws -> [Condition] {
        let kinds = try arguments.list(name).map { word in
            guard let kind = Kind(name: word) else { throw arguments.unknown(word, for: name, among: Kind.names) }
            return kind
        }
        return kinds.isEmpty ? [] : [.meets(.kinds(kinds))]
    }

    private static func rating(_ text: String) -> Double? {
        Double(text.replacing(",", with: ".")).flatMap { (0...10).contains($0) ? $0 : nil }
    }

}
