import Encodings

/// A word by which one of several elements says what it is, as in `{"Name": "Ada Example", "Type": "Director"}`.
///
/// Readers give such an element a path of its own, here `People[director].Name`, so that a field can be mapped to it.
enum Qualifier: String, CaseIterable {
    case actor, director, poster, imdb, tmdb

    init?(_ value: Bytes) {
        guard value.count <= 8, let qualifier = Self.allCases.first(where: { $0.isSpelled(by: value) }) else {
            return nil
        }
        self = qualifier
    }

    /// The one that a path has, if any.
    init?(path: some StringProtocol) {
        guard path.contains("]"), let found = Self.allCases.first(where: { path.contains($0.suffix) }) else {
            return nil
        }
        self = found
    }

    var suffix: String { "[\(rawValue)]" }

    /// Whether an attribute or a member of this name can hold one.
    static func isKey(_ name: String) -> Bool { keys.contains(name.lowercased()) }

    private static let keys: Set<String> = ["type", "role", "job", "name", "source", "aspect", "covertype", "category"]

    private func isSpelled(by value: Bytes) -> Bool {
        switch self {
        case .actor: value.spells("actor") || value.spells("actress")
        case .director: value.spells("director")
        case .poster: value.spells("poster")
        case .imdb: value.spells("imdb")
        case .tmdb: value.spells("tmdb")
        }
    }
}
