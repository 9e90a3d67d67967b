import Encodings
import MovieModel
import SyncAPI

extension Route {
    static let people: [Route] = [
        Route(
            method: "GET", path: "/v1/people", summary: "People by name, the best-known first", access: .published,
            parameters: [Parameter("q", "TEXT", "A name, or a part of it"), Parameter.limits[0]],
            response: (.json, .schema("People"))
        ) { call in
            guard let text = call.arguments["q"] else {
                throw Failure(.usage, "q is missing", hint: "Ask for /v1/people?q=NAME.")
            }
            let limit = try call.arguments.limit(default: 20)
            let people = try await call.context.read { try $0.people(named: text, limit: limit) }
            call.reply(["people": people] as JSON)
        },
        Route(
            method: "GET", path: "/v1/people/{id}", summary: "One person, by IMDb id or name, with their filmography",
            access: .published, parameters: [Parameter.profile], response: (.json, .schema("Person"))
        ) { call in
            call.reply(try await call.read { try $0.person(call.subject) })
        },
    ]
}
