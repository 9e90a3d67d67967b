import Catalogue
import Encodings
import MovieModel
import Queries
import SyncAPI
import SyncEngine

extension Route {
    static let streams: [Route] = [
        Route(
            method: "GET", path: "/v1/watch", summary: "A list now, and again whenever a save changes it",
            access: .published,
            parameters: MovieQuery.parameters, response: (.lines, .schema("WatchLine")), handle: watch),
        Route(
            method: "GET", path: "/v1/changes", summary: "Each movie changed, removed or merged since a token",
            access: .published,
            parameters: Parameter.changes, response: (.lines, .oneOf(.schema("Change"), .schema("Present"))),
            handle: changes),
        Route(
            method: "GET", path: "/v1/events",
            summary: "Movies entering and leaving saved queries, and feeds' troubles",
            access: .published, parameters: Parameter.events, response: (.lines, .schema("Event")), handle: events),
    ]

    private static func watch(_ call: Call) async throws {
        let query = try WatchedQuery(call.arguments, saved: call.engine.savedQueries, today: call.engine.today)
        let request = ListRequest(query.first)
        if request.mustBeSettled { try await call.engine.read(request, in: call.context) { _ in } }
        try await call.context.watch(query, of: call.engine) { live in
            var result = try await live.result(differingFrom: nil)
            call.beginStream(of: .lines)
            while true {
                try await call.exchange.send(result.line)
                result = try await call.sendingHeartbeats { [result] in try await live.result(differingFrom: result) }
            }
        }
    }

    private static func events(_ call: Call) async throws {
        let follows = try call.arguments.isOn("follow")
        var last =
            try call.arguments["since"] == "now"
            ? await call.context.read { try $0.lastEventID } : call.arguments.count("since") ?? 0
        var body = ChunkedBody(call, type: .lines, isEndless: follows)
        while true {
            let seen = call.engine.didAddEvents.generation
            let events = try await call.context.read { [last] in try $0.events(after: last) }
            try await body.append(events.flatMap { call.discreet($0, as: .event).line })
            last = events.last?.id ?? last
            guard events.isEmpty else { continue }
            guard follows else { return try await body.finish() }
            try await body.flush()
            try await call.sendingHeartbeats { try await call.engine.didAddEvents.wait(after: seen) }
        }
    }

    /// The store is the queue: a client that falls behind holds nothing but its token.
    private static func changes(_ call: Call) async throws {
        let context = call.context
        let follows = try call.arguments.isOn("follow")
        let skipsScores = try call.arguments.isOn("skip_scores")
        var token: Token? =
            switch call.arguments["since"] {
            case nil: nil
            case "now": try await context.read { try $0.overview().token }
            case let text?: try Token(parsing: text)
            }
        if let token, call.arguments["since"] == "now", !follows {
            return call.reply(.whole((["token": token.description] as JSON).line), as: .lines)
        }
        var body = ChunkedBody(call, type: .lines, isEndless: follows)
        while true {
            let save = context.didSave.generation
            let page = try await call.read { [token] in try $0.changes(since: token, skippingScores: skipsScores) }
            try await body.append(page.changes.flatMap(\.json.line))
            token = page.end
            guard !page.hasMore else { continue }
            guard follows else { return try await body.finish() }
            try await body.flush()
            try await call.sendingHeartbeats { try await context.didSave.wait(after: save) }
        }
    }
}
