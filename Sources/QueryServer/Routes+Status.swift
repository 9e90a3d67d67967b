import Encodings
import MovieModel
import SyncAPI

extension Route {
    static let status: [Route] = [
        Route(
            method: "GET", path: "/v1/status", summary: "The daemon and each feed", access: .anyone,
            response: (.json, .schema("Status"))
        ) {
            $0.reply($0.discreet(try await $0.engine.status(reading: $0.context), as: .status))
        },
        Route(
            method: "GET", path: "/v1/port", summary: "The port's address and token",
            response: (.json, .schema("Port"))
        ) { call in
            let port = call.engine.port.status
            var access = PortAccess()
            access.url = port?.url
            access.token = port?.token
            access.error = port?.error
            call.reply(access)
        },
        Route(
            method: "GET", path: "/v1/runs", summary: "Past runs, newest first", access: .published,
            parameters: [Parameter("feed", "FEED", "Only this feed's")] + Parameter.limits,
            response: (.json, .list(of: .schema("Run")))
        ) { call in
            let limit = try call.arguments.limit(default: 20)
            call.reply(
                call.discreet(
                    try await call.engine.runs(feed: call.arguments["feed"], limit: limit, reading: call.context),
                    as: .run))
        },
        Route(
            method: "GET", path: "/v1/feeds/{name}/problems", summary: "A feed's bad records and conflicting ids",
            access: .published,
            response: (.json, .list(of: .schema("Problem")))
        ) { call in
            call.reply(call.discreet(try await call.context.read { try $0.problems(feed: call.subject) }, as: .problem))
        },
        Route(
            method: "GET", path: "/metrics", summary: "Metrics for Prometheus", access: .anyone,
            response: (.metrics, .type("string"))
        ) {
            $0.reply(.whole(Array(Metrics(try await $0.engine.status(reading: $0.context)).text.utf8)), as: .metrics)
        },
        Route(
            method: "GET", path: "/v1/openapi.json", summary: "This description", access: .published,
            response: (.json, .type("object"))
        ) {
            $0.reply(OpenAPI.document)
        },
    ]
}
