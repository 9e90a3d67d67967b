import Encodings
import FoundationEssentials
import MovieModel
import SyncAPI

/// The schemas of the API's bodies. A test holds every route's real answer against them.
enum Schemas {
    private static let text: JSON = String.schema
    private static let integer: JSON = Int.schema
    private static let flag: JSON = Bool.schema
    private static let texts: JSON = [String].schema
    private static let error: JSON = Failure.schema

    static var all: [String: JSON] {
        let types: [any WireValue.Type] = [
            Failure.self, Movie.self, MovieCard.self, QuerySummary.self, PersonCard.self, Change.self, Run.self,
            Problem.self, Status.self, PortAccess.self, Match.self, Unmatched.self, ProfileSummary.self,
            ProfileKey.self, Receipt.self, Statistics.self,
        ]
        return types.reduce(into: untyped) { $0[$1.schemaName ?? ""] = $1.definition }
    }

    /// The bodies that are written piece by piece, or are too small for a type.
    private static let untyped: [String: JSON] = [
        "Page": .record(
            [
                "movies": JSON.list(of: .schema("Movie")), "next": text.orNull, "truncated": flag, "warnings": texts,
                "missing": texts,
            ], optional: ["missing"]),
        "Present": .record(["token": text]),
        "Count": .record(["count": integer, "warnings": texts], optional: ["warnings"]),
        "Event": .record([
            "id": integer, "type": JSON.choice(Event.Kind.allCases.map(\.rawValue)), "timestamp": Date.schema,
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
        "People": .record(["people": [PersonSummary].schema]),
        "ListRow": .record(
            [
                "id": integer, "title": text.orNull, "year": integer, "imdb_id": text.orNull, "poster_url": text.orNull,
                "imdbId": text, "tvdbId": integer,
            ],
            optional: ["id", "year", "imdb_id", "poster_url", "imdbId", "tvdbId"]),
        "WatchLine": .record(
            ["token": text, "movies": JSON.list(of: .schema("Movie")), "count": integer, "warnings": texts],
            optional: ["movies", "count"]),
        "MatchRequest": .record(["inputs": JSON.list(of: [:])]),
        "Statement": .record(["sql": text, "parameters": JSON.list(of: [:])], optional: ["parameters"]),
        "Rows": .record(["columns": texts, "rows": JSON.list(of: .list(of: [:]))]),
        "Viewing": .record(
            ["movie": JSON.oneOf(text, integer), "day": text.orNull, "rating": Double?.schema],
            optional: ["day", "rating"]),
        "Rating": .record(["rating": Double.schema]),
        "Queued": .record(["feed": text, "queued": flag]),
        "Restarting": .record(["restarting": flag]),
        "Paused": .record(["feed": text, "paused": flag]),
        "Removed": .record(["feed": text, "removed": integer]),
    ]
}
