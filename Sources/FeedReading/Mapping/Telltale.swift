import Encodings
import MovieModel

/// A column in which only a show has a value, such as its number of seasons.
struct Telltale {
    private enum Sign: Sendable {
        /// A smaller number says nothing: lists of anime give a film one episode.
        case number(atLeast: Int)
        case anyValue
        /// Films have it too, but not at Trakt.
        case anyValueAtTrakt
    }

    let column: Int
    let path: String
    private let sign: Sign

    static func all(among candidates: [ColumnChoice.Candidate]) -> [Telltale] {
        let isTrakts = candidates.contains { $0.name.plain == "idstrakt" }
        return candidates.compactMap { candidate in
            guard !candidate.isOutside, let sign = signs[candidate.name.plain] else { return nil }
            if case .anyValueAtTrakt = sign, !isTrakts { return nil }
            return Telltale(column: candidate.index, path: candidate.column.path, sign: sign)
        }
    }

    static func isNamed(_ name: ColumnName) -> Bool { signs[name.plain] != nil }

    func isShown(by value: Bytes) -> Bool {
        guard case .number(let least) = sign else { return true }
        return (try? Numbers.count(value, isJSON: false)).map { $0 >= least } ?? false
    }

    private static let signs: [String: Sign] = Vocabulary.index([
        (.anyValue, "first air date"), (.anyValueAtTrakt, "ids tvdb, first aired"),
        (.number(atLeast: 1), "aired episodes, number of seasons, total seasons, season count, seasons"),
        (.number(atLeast: 2), "episodes, number of episodes, episode count, total episodes"),
    ])
}
