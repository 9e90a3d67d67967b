import Encodings
import MovieModel
import SyncAPI

/// The API's description, made from the routes themselves.
enum OpenAPI {
    static var document: JSON {
        var paths: JSON = [:]
        for route in Router.routes { paths[route.path][route.method.lowercased()] = operation(route) }
        return [
            "openapi": "3.1.0", "info": ["title": "moviesync", "version": Product.version] as JSON, "paths": paths,
            "security": securitySchemes.members.map { [$0.key: JSON.array([])] as JSON } + [[:] as JSON],
            "components": ["schemas": Schemas.all, "securitySchemes": securitySchemes] as JSON,
        ]
    }

    /// The ways to give the port its token or a profile's key. The socket needs none.
    private static let securitySchemes: JSON = [
        "bearer": ["type": "http", "scheme": "bearer"] as JSON,
        "basic": ["type": "http", "scheme": "basic", "description": "The token is the password."] as JSON,
        "query": ["type": "apiKey", "in": "query", "name": PortGate.tokenParameter] as JSON,
    ]

    /// Such as `getMoviesById`.
    private static func name(of route: Route) -> String {
        let words = route.path.replacing("{", with: "by/").split { !$0.isLetter && !$0.isNumber }.filter { $0 != "v1" }
        return route.method.lowercased() + words.map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
    }

    private static func operation(_ route: Route) -> JSON {
        func content(_ type: ContentType, _ schema: JSON) -> JSON { [type.rawValue: ["schema": schema] as JSON] }
        let subjects: [JSON] = route.subjectNames.map {
            ["name": $0, "in": "path", "required": true, "schema": JSON.type("string")]
        }
        let success =
            route.response.type == .lines ? "One JSON value on each line; an empty line is a heartbeat" : "Success"
        var operation: JSON = [
            "operationId": name(of: route), "summary": route.summary,
            "description": audience(of: route),
            "parameters": subjects + route.parameters.map(describe),
            "responses": [
                "200": ["description": success, "content": content(route.response.type, route.response.schema)] as JSON,
                "default": ["description": "An error", "content": content(.json, .schema("Error"))] as JSON,
            ] as JSON,
        ]
        if let name = route.requestSchema {
            operation["requestBody"] = ["required": true, "content": content(.json, .schema(name))]
        }
        return operation
    }

    private static func audience(of route: Route) -> String {
        switch route.access {
        case .owner: "Only for root and the daemon's own user."
        case .writer: "For the socket's readers, and on the port with that profile's key."
        case .local: "For the socket's readers."
        case .published: "For the socket's readers, and on the port."
        case .anyone: "For whoever can open the socket, and on the port."
        }
    }

    private static func describe(_ parameter: Parameter) -> JSON {
        let isNumber = ["N", "MINUTES", "SECONDS"].contains(parameter.placeholder)
        let schema: JSON =
            parameter.choices.isEmpty
            ? .type(parameter.placeholder == nil ? "boolean" : isNumber ? "number" : "string")
            : .choice(parameter.choices)
        return [
            "name": parameter.name, "in": "query", "required": parameter.name == "q", "description": parameter.help,
            "schema": parameter.name == "id" ? .list(of: schema) : schema,
        ]
    }
}
