import Encodings
import MovieModel

/// A title with a year or a kind in brackets at its end, as in `Pier (2003)` and `Harbour (2014 TV Series)`.
struct BracketedTitle {
    private(set) var title: Bytes
    private(set) var year: Int?
    private(set) var kind: Kind?

    /// Nil if the text ends in no such brackets. `title` borrows from it.
    init?(_ text: Bytes) {
        title = text
        guard takeBracket() else { return nil }
        // What stands before a year is left alone, since that is where second titles are.
        if year == nil { _ = takeBracket() }
    }

    private mutating func takeBracket() -> Bool {
        guard let (rest, inside) = Self.splitAtLastBracket(title), !rest.isEmpty, inside.count <= 40 else {
            return false
        }
        if inside.count == 4, let number = inside.wholeNumber, PartialDate.years.contains(number) {
            year = number
        } else if !take(words: inside.string) {
            return false
        }
        title = rest
        return true
    }

    private mutating func take(words text: String) -> Bool {
        let words = text.split { !$0.isLetter && !$0.isNumber }
        let years = words.compactMap { $0.count == 4 ? Int($0) : nil }.filter(PartialDate.years.contains)
        let others = words.filter { Int($0).map(years.contains) != true }
        let word = others.joined().plain
        if case .title(let named)? = Self.abbreviations[word].map(Subject.title) ?? Subject(word: word) {
            kind = named
        } else if !years.isEmpty, others.last == "film" {
            kind = .movie
        } else if !years.isEmpty, word.allSatisfy("ivx".contains) {
            // IMDb numbers the namesakes of one year, and leaves the years of a running series open.
            if text.trimmed.last.map("-–—".contains) == true { kind = .tvSeries }
        } else {
            return false
        }
        year = years.first
        return true
    }

    private static let abbreviations: [String: Kind] = ["tv": .tvMovie, "vg": .videoGame, "c": .short]

    private static func splitAtLastBracket(_ text: Bytes) -> (rest: Bytes, inside: Bytes)? {
        guard let last = text.last else { return nil }
        if last == ")" || last == "]" {
            guard let start = text.lastIndex(of: UInt8(ascii: last == ")" ? "(" : "[")) else { return nil }
            return (text.slice(0, start).trimmed, text.slice(start + 1, text.count - 1))
        }
        // Chinese and Japanese have wide brackets, of three bytes each.
        guard last == 0x89, text.count > 10, text.slice(from: text.count - 3).equals("）"),
            text.slice(text.count - 10, text.count - 7).equals("（")
        else { return nil }
        return (text.slice(0, text.count - 10).trimmed, text.slice(text.count - 7, text.count - 3))
    }
}
