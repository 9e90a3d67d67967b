import Encodings
import FoundationEssentials
import MovieModel

/// The shortest codes of languages and countries, by their other codes and their names, from Debian's iso-codes.
package struct Codes: Sendable {
    private struct Item: Decodable {
        let alpha2: String?
        let alpha3: String
        let bibliographic: String?
        let name: String
        let commonName: String?
        let officialName: String?
    }

    private static let folder: String = "/usr/share/iso-codes/json"

    // Lists of films also use these names, and TMDB has a code of its own for Cantonese.
    private static let languages: Result<Codes, Failure> = load(
        "639-2",
        adding: [
            "cn": "Cantonese", "zh": "Mandarin", "fa": "Farsi", "tl": "Filipino, fil", "el": "Greek", "de": "Deutsch",
            "es": "Español", "fr": "Français", "it": "Italiano",
        ])
    private static let countries: Result<Codes, Failure> = load(
        "3166-1",
        adding: [
            "DE": "West Germany, Deutschland", "GB": "UK, Great Britain", "KR": "Korea", "RU": "Russia",
            "SU": "Soviet Union, USSR", "TR": "Turkey",
        ])

    private let byName: [String: String]
    private let isUpperCase: Bool

    /// Nil for a field that has no codes.
    package static func of(_ field: Field) throws -> Codes? {
        switch field {
        case .originalLanguage: try languages.get()
        case .countries: try countries.get()
        default: nil
        }
    }

    /// Such as `ko` or `KR`. A word that is not known stays as it is.
    package func codes(for words: [String]) -> [String] {
        var rest = words[...]
        var codes: [String] = []
        while let word = rest.popFirst() {
            // A list that is split at its commas has "Korea, Republic of" as two words.
            if let next = rest.first, let code = byName[(word + next).plain] {
                codes.append(code)
                rest.removeFirst()
            } else {
                codes.append(code(for: word))
            }
        }
        return codes
    }

    private func code(for word: String) -> String {
        if let code = byName[word.plain] { return code }
        guard word.count == 2 else { return word }
        return isUpperCase ? word.uppercased() : word.lowercased()
    }

    private static func load(_ standard: String, adding aliases: [String: Vocabulary]) -> Result<Codes, Failure> {
        let path = "\(folder)/iso_\(standard).json"
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return Result { try decoder.decode([String: [Item]].self, from: Data(contentsOf: URL(filePath: path))) }
            .map { Codes($0[standard] ?? [], aliases: aliases) }
            .mapError { Failure(.system, "cannot read \(path): \($0)", hint: "Install the package iso-codes.") }
    }

    private init(_ items: [Item], aliases: [String: Vocabulary]) {
        var byName: [String: String] = [:]
        for item in items {
            let names =
                [item.commonName, item.officialName].compactMap(\.self)
                + item.name.split(separator: ";").map(String.init)
            // A name as short as "Ga" is far more often another language's code.
            for name in names where name.count > 2 { byName[name.plain] = item.alpha2 ?? item.alpha3 }
        }
        for item in items {
            for code in [item.alpha3, item.bibliographic].compactMap(\.self) {
                byName[code.plain] = item.alpha2 ?? item.alpha3
            }
        }
        for (code, names) in aliases {
            for name in names.words { byName[name] = code }
        }
        self.byName = byName
        isUpperCase = items.first?.alpha2?.first?.isUppercase == true
    }
}
