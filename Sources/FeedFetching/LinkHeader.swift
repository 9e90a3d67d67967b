import Encodings

/// The links in a `Link` header, as RFC 8288 has them. A parameter's quotes may hold any of the separators.
package struct LinkHeader {
    private var links: [(target: String, relations: [Substring]?)] = []

    package init(_ text: String) {
        var rest = text[...]
        while let next = rest.popFirst() {
            if next == "<" {
                let target = rest.prefix { $0 != ">" }
                rest = rest.dropFirst(target.count)
                links.append((String(target), nil))
            } else if next == ";" {
                let (name, value) = Self.takeParameter(from: &rest)
                guard name == "rel", let last = links.indices.last, links[last].relations == nil else { continue }
                links[last].relations = value.lowercased().split { $0.isWhitespace || $0 == "'" }
            }
        }
    }

    package func target(of relation: Substring) -> String? {
        links.first { $0.relations?.contains(relation) == true }?.target
    }

    private static func takeParameter(from rest: inout Substring) -> (name: String, value: String) {
        let name = rest.prefix { !"=;,".contains($0) }
        rest = rest.dropFirst(name.count)
        var value = ""
        var isQuoted = false
        while let next = rest.first, isQuoted || !";,".contains(next) {
            rest.removeFirst()
            if next == "\"" {
                isQuoted.toggle()
            } else if next == "\\", isQuoted, let escaped = rest.popFirst() {
                value.append(escaped)
            } else {
                value.append(next)
            }
        }
        // The value starts with the equals sign.
        return (name.trimmed.lowercased(), String(value.dropFirst()))
    }
}
