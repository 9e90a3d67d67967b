import Encodings
import MovieModel
import SyncAPI

/// The shapes of the API's bodies. A test holds every route's real answer against them.
enum Schemas {
    private static let text: JSON = .type("string")
    private static let integer: JSON = .type("integer")
    private static let number: JSON = .type("number")
    private static let flag: JSON = .type("boolean")
    private static let time: JSON = ["type": "string", "format": "date-time"]
    private static let texts: JSON = .list(of: text)
    private static let error: JSON = .schema("Error")

    private static let movie: JSON = .object(Field.all(.inJSON).map { JSON.Member($0.name, schema(of: $0)) })
    private static let entry: JSON = .record([
        "feed": text, "position": integer.orNull, "rating": number.orNull, "watched": text.orNull,
    ])

    private static func schema(of field: Field) -> JSON {
        let value: JSON =
            switch field.form {
            case .imdbID, .wikidataID, .text, .day: text
            case .id, .number: integer
            case .decimal: number
            case .flag: flag
            case .kind: .choice(Kind.names)
            case .names: texts
            case .object: .type("object")
            case .records: .list(of: entry)
            }
        return field.form.missingValue == .null && field != .id ? value.orNull : value
    }

    private static let card: JSON = [
        "credits": JSON.list(
            of: .record([
                "position": integer, "person_id": integer.orNull, "imdb_id": text.orNull, "name": text.orNull,
                "role": text, "character": text.orNull,
            ])),
        "alternate_titles": JSON.list(of: .record(["title": text, "region": text.orNull, "language": text.orNull])),
        "episode": JSON.record([
            "series_id": integer.orNull, "series_imdb_id": text.orNull, "series_title": text.orNull,
            "season": integer.orNull, "number": integer.orNull,
        ]).orNull,
        "seasons": JSON.list(of: .record(["season": integer.orNull, "episodes": JSON.list(of: episode)])),
        "listings": JSON.list(of: .record(["feed": text, "key": text])),
        "notices": texts,
        "sources": ["type": "object", "additionalProperties": text] as JSON,
    ]

    private static let episode: JSON = .record([
        "number": integer.orNull, "id": integer, "imdb_id": text.orNull, "title": text.orNull, "year": integer.orNull,
        "rating": number.orNull, "votes": integer.orNull,
    ])

    private static let person: JSON = [
        "imdb_id": text.orNull, "name": text.orNull, "birth_year": integer.orNull, "death_year": integer.orNull,
    ]
    private static let people: JSON = .list(of: .record(person, ["known_for": texts]))

    private static let counts: JSON = .object(Counts().json.members.map { JSON.Member($0.key, integer) })
    private static let outcome: JSON = .choice(Run.Outcome.allCases.map(\.rawValue))

    private static let feed: JSON = .record([
        "name": text, "state": text, "reason": text.orNull, "healthy": flag, "overdue": flag, "listings": integer,
        "progress": JSON.record([
            "fraction": number.orNull, "records": integer, "records_per_second": integer, "bytes": integer,
            "seconds_left": integer.orNull,
        ]).orNull,
        "last_success": time.orNull, "next_run": time.orNull, "last_run": JSON.schema("Run").orNull, "defined_in": text,
        "error": error.orNull, "unmatched": integer,
    ])

    static let all: [String: JSON] = [
        "Error": .record(["code": text, "message": text, "hint": text.orNull]),
        "Movie": .record(movie),
        "MovieCard": .record(movie, card),
        "Page": .record([
            "movies": JSON.list(of: .schema("Movie")), "next": text.orNull, "truncated": flag, "warnings": texts,
        ]),
        "Count": .record(["count": integer, "warnings": texts], optional: ["warnings"]),
        "Query": .record(
            [
                "name": text, "filters": JSON.list(of: .record(["name": text, "value": text])), "defined_in": text,
                "path": text, "count": integer.orNull, "error": error.orNull, "warnings": texts,
                "formats": JSON.list(
                    of: .record([
                        "format": text, "reader": text, "path": text, "rows": integer, "left_out": integer,
                        "hint": text.orNull, "error": error.orNull,
                    ])),
            ], optional: ["path", "count", "error", "warnings", "formats"]),
        "Event": .record([
            "id": integer, "type": JSON.choice(Event.Kind.allCases.map(\.rawValue)), "timestamp": time,
            "data": JSON.oneOf(
                .record([
                    "query": text, "count": integer, "movies": JSON.list(of: .schema("Movie")),
                    "ids": JSON.list(of: integer),
                ]),
                .record(["feed": text, "run": integer, "error": error.orNull]),
                .record(["query": text, "error": error.orNull])),
        ]),
        "Delivery": .record(["delivered": flag, "status": integer.orNull, "answer": text.orNull, "error": error.orNull]
        ),
        "People": .record(["people": people]),
        "Person": .record(
            person,
            ["filmography": JSON.list(of: .record(movie, ["roles": texts])), "truncated": flag, "others": people]),
        "ListRow": .record(
            [
                "id": integer, "title": text.orNull, "year": integer, "imdb_id": text.orNull, "poster_url": text.orNull,
                "imdbId": text, "tvdbId": integer,
            ],
            optional: ["id", "year", "imdb_id", "poster_url", "imdbId", "tvdbId"]),
        "WatchLine": .record(
            ["token": text, "movies": JSON.list(of: .schema("Movie")), "count": integer, "warnings": texts],
            optional: ["movies", "count"]),
        "Change": .record(
            [
                "token": text, "change": JSON.choice(["upsert", "delete", "merge"]), "id": integer,
                "movie": JSON.schema("Movie"), "into": integer,
            ],
            optional: ["movie", "into"]),
        "Run": .record(
            ["id": integer, "feed": text, "outcome": outcome, "started": time, "seconds": number], counts,
            [
                "changed": integer, "error": error.orNull, "gap": text.orNull,
                "parts": JSON.list(of: .record(["file": text, "outcome": outcome], counts)),
            ]),
        "Problem": .record([
            "file": text.orNull, "line": integer.orNull, "field": text.orNull, "message": text, "count": integer,
            "lines": JSON.list(of: integer),
        ]),
        "Status": .record([
            "version": text, "healthy": flag, "uptime_seconds": integer, "uid": integer, "movies": integer,
            "token": text,
            "database": JSON.record(["path": text, "bytes": integer, "error": error.orNull, "checking": flag]),
            "config": JSON.record(["path": text, "error": error.orNull]),
            "feeds": JSON.list(of: feed),
            "queries": JSON.list(of: .record(["name": text, "healthy": flag, "error": error.orNull])),
            "port": JSON.record(["url": text, "needs_token": flag, "error": error.orNull]).orNull,
            "notifications": JSON.list(
                of: .record([
                    "name": text, "type": text, "healthy": flag, "waiting": integer, "delivered": integer,
                    "error": error.orNull,
                    "next_try": time.orNull, "defined_in": text,
                ])),
            "unconfigured_feeds": JSON.list(of: .record(["name": text, "listings": integer])),
        ]),
        "Port": .record(["url": text.orNull, "token": text.orNull, "error": error.orNull]),
        "MatchRequest": .record(["inputs": JSON.list(of: [:])]),
        "Match": .record([
            "input": [:] as JSON, "confidence": JSON.choice(Verdict.Confidence.allCases.map(\.rawValue)),
            "movie": JSON.schema("Movie").orNull, "candidates": JSON.list(of: .schema("Movie")),
        ]),
        "Unmatched": .record([
            "feed": text, "key": text, "title": text.orNull, "year": integer.orNull, "reason": text,
            "candidates": JSON.list(of: .schema("Movie")),
        ]),
        "Statement": .record(["sql": text, "parameters": JSON.list(of: [:])], optional: ["parameters"]),
        "Rows": .record(["columns": texts, "rows": JSON.list(of: .list(of: [:]))]),
        "Queued": .record(["feed": text, "queued": flag]),
        "Paused": .record(["feed": text, "paused": flag]),
        "Removed": .record(["feed": text, "removed": integer]),
    ]
}
