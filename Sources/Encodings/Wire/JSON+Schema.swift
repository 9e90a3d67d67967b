/// The pieces of JSON Schema.
extension JSON {
    package static func type(_ name: String) -> JSON { ["type": name] }
    package static func schema(_ name: String) -> JSON { ["$ref": "#/components/schemas/\(name)"] }
    package static func list(of element: JSON) -> JSON { ["type": "array", "items": element] }
    package static func oneOf(_ options: JSON...) -> JSON { ["oneOf": options] }
    package static func choice(_ words: [String]) -> JSON { ["type": "string", "enum": words] }

    /// An object with the members of each of `parts`, all of which it always has but for the `optional` ones.
    package static func record(_ parts: JSON..., optional: [String] = []) -> JSON {
        let members = parts.flatMap(\.members)
        return [
            "type": "object", "properties": JSON.object(members),
            "required": members.map(\.key).filter { !optional.contains($0) },
        ]
    }

    package var orNull: JSON { .oneOf(self, .type("null")) }
}
