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
            "components": ["schemas": Schemas.all] as JSON,
        ]
    }

    private static func operation(_ route: Route) -> JSON {
        func content(_ type: ContentType, _ schema: JSON) -> JSON { [type.rawValue: ["schema": schema] as JSON] }
        let subjects: [JSON] = route.subjectNames.map {
            ["name": $0, "in": "path", "required": true, "schema": JSON.type("string")]
        }
        let success =
            route.response.type == .lines ? "One JSON value on each line; an empty line is a heartbeat" : "Success"
        var operation: JSON = [
            "summary": route.summary,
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
            "schema": schema,
        ]
    }
}
