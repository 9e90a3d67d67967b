import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// The values that only a feed's keys take. Errors never quote an address or a header, which may hold a secret.
extension Setting {
    func url() throws -> String {
        let hint = "Write an https://, http:// or file:// address, or a path."
        guard !value.isEmpty else { throw invalid(hint) }
        try checkPlaceholders()
        guard let separator = value.firstRange(of: "://") else { return value.absolutePath(from: folder) }
        let scheme = value[..<separator.lowerBound].lowercased()
        let rest = value[separator.upperBound...]
        switch scheme {
        case "http", "https":
            guard let first = rest.first, first != "/" else { throw failure("the address has no host", hint: hint) }
            return "\(scheme)://\(rest)"
        case "file":
            let path = rest.hasPrefix("localhost/") ? rest.dropFirst("localhost".count) : rest
            let decoded = path.contains("{date:") ? nil : URLComponents(string: String(path))?.path
            return (decoded ?? String(path)).absolutePath(from: folder)
        default:
            throw failure("\(scheme.quoted()) is not a supported protocol", hint: hint)
        }
    }

    func header() throws -> FeedSettings.Header {
        guard let colon = value.firstIndex(of: ":"), case let name = value[..<colon].trimmed, !name.isEmpty,
            name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || $0 == "-" || $0 == "_" }),
            !value.utf8.contains(where: { $0 < .space && $0 != .tab })
        else { throw failure("this is not a header", hint: "Write it as Name: value.") }
        try checkPlaceholders()
        return FeedSettings.Header(name: name, value: value[colon...].dropFirst().trimmed, isOptional: isFromPreset)
    }

    func kinds() throws -> KindSet {
        guard value.lowercased() != "all" else { return .all }
        let hint = "Write all, or some of \(Kind.names.joined(separator: ", "))."
        guard !words.isEmpty else { throw invalid(hint) }
        return KindSet(
            try words.map { word in
                guard let kind = Kind(name: word) else { throw invalid(word.suggestion(from: Kind.names) ?? hint) }
                return kind
            })
    }

    func parts() throws -> Set<IMDbPart> {
        if value.lowercased() == "all" { return Set(IMDbPart.allCases) }
        return Set(try words.map { try choice($0) } + [.basics])
    }

    func delimiter() throws -> String? {
        let named = ["tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "]
        if let delimiter = named[value.lowercased()] { return delimiter }
        guard value.utf8.count <= 16, !value.contains("\"") else {
            throw invalid("Write what stands between two cells, such as ; or ::, or the word tab.")
        }
        return text
    }

    /// A name may be empty, for a cell that is of no use.
    func columns() throws -> [String]? {
        guard text != nil else { return nil }
        let names = value.split(separator: ",", omittingEmptySubsequences: false).map(\.trimmed)
        guard names.contains(where: { !$0.isEmpty }) else {
            throw invalid("Write a name for each cell, such as id, title, genres.")
        }
        return names
    }

    func encoding() throws -> String? {
        guard let text else { return nil }
        guard CharacterConverter(from: text) != nil else {
            throw invalid("Write a character set that iconv knows, such as utf-8, windows-1251 or shift_jis.")
        }
        return text
    }

    func columnAndValues() throws -> (column: String, values: [String])? {
        guard text != nil else { return nil }
        let colon = value.firstRange(of: ": ") ?? value.firstRange(of: ":")
        let column = colon.map { value[..<$0.lowerBound].trimmed } ?? ""
        let values = colon.map { value[$0.upperBound...].split(separator: ",").map { $0.trimmed.lowercased() } } ?? []
        guard !column.isEmpty, !values.isEmpty else { throw invalid("Write it as COLUMN: VALUE, VALUE.") }
        return (column, values)
    }

    func timeZone() throws -> String? {
        guard let text else { return nil }
        guard Zone(named: text) != nil else {
            throw invalid("Write a zone such as Europe/Berlin; timedatectl list-timezones has them all.")
        }
        return text
    }

    /// Nil for an empty value.
    func secretText() throws -> String? {
        try checkPlaceholders()
        return text
    }

    private func checkPlaceholders() throws {
        guard SecretTemplate(value) != nil else {
            throw failure("a ${…} is not understood", hint: "Write ${secret:NAME}, with letters, digits, . _ or -.")
        }
    }
}

/// Text in which `${secret:NAME}` stands for a secret.
package struct SecretTemplate {
    private let head: Substring
    private let pieces: [(name: String, tail: Substring)]

    package init?(_ text: String) {
        let parts = text.split(separator: "${", omittingEmptySubsequences: false)
        var pieces: [(name: String, tail: Substring)] = []
        for part in parts.dropFirst() {
            guard part.hasPrefix("secret:"), let end = part.firstIndex(of: "}") else { return nil }
            let name = String(part[..<end].dropFirst("secret:".count))
            guard !name.isEmpty, !name.hasPrefix("."),
                name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "._-".utf8.contains($0) })
            else { return nil }
            pieces.append((name, part[end...].dropFirst()))
        }
        head = parts.first ?? ""
        self.pieces = pieces
    }

    package var names: [String] { pieces.map(\.name) }

    package func filled(with secret: (String) throws -> String) rethrows -> String {
        try head + pieces.map { try secret($0.name) + $0.tail }.joined()
    }
}
