import Encodings
import MovieModel
import SyncAPI

extension Route {
    static let status: [Route] = [
        Route(
            method: "GET", path: "/v1/status", summary: "The daemon and each feed", response: (.json, .schema("Status"))
        ) {
            $0.reply(try await $0.engine.status())
        },
        Route(
            method: "GET", path: "/v1/runs", summary: "Past runs, newest first",
            parameters: [Parameter("feed", "FEED", "Only this feed's")] + Parameter.limits,
            response: (.json, .list(of: .schema("Run")))
        ) { call in
            call.reply(
                try await call.engine.runs(feed: call.arguments["feed"], limit: call.arguments.limit(default: 20)))
        },
        Route(
            method: "GET", path: "/v1/feeds/{name}/problems", summary: "A feed's bad records and conflicting ids",
            response: (.json, .list(of: .schema("Problem")))
        ) { call in
            call.reply(try await call.context.read { try $0.problems(feed: call.subject) })
        },
        Route(method: "GET", path: "/metrics", summary: "Metrics for Prometheus", response: (.metrics, .type("string")))
        {
            $0.reply(Array(Metrics(try await $0.engine.status()).text.utf8), as: .metrics)
        },
        Route(method: "GET", path: "/v1/openapi.json", summary: "This description", response: (.json, .type("object")))
        {
            $0.reply(OpenAPI.document)
        },
    ]
}
