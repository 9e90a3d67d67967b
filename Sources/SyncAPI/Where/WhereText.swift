import Encodings
import MovieModel

/// The text of a condition, cut into tokens.
struct WhereText {
    struct Token {
        enum Kind { case word, quoted, symbol, end }

        let kind: Kind
        let text: String
        /// The number of characters before it.
        let offset: Int

        /// Whether it is this keyword or symbol.
        func means(_ word: String) -> Bool { kind != .quoted && text.lowercased() == word }
    }

    private static var longest: Int { 4000 }
    /// Phones and word processors curl them.
    private static let closingQuotes: [Character: Character] = ["\"": "\"", "'": "'", "“": "”", "‘": "’"]

    /// The last one is the end.
    private(set) var tokens: [Token] = []
    private let characters: [Character]
    /// What messages call the text.
    private let name: String

    init(_ text: String, called name: String) throws {
        guard text.unicodeScalars.count <= Self.longest else {
            throw Failure(
                .usage, "\(name) is longer than \(Self.longest.grouped) characters",
                hint: "For many films, put them into a list and name that feed.")
        }
        self.name = name
        characters = Array(text)
        var rest = characters.drop(while: \.isWhitespace)
        while !rest.isEmpty {
            tokens.append(try token(from: &rest))
            rest = rest.drop(while: \.isWhitespace)
        }
        tokens.append(Token(kind: .end, text: "", offset: characters.count))
    }

    func failure(at offset: Int, _ cause: String, hint: String?, code: Failure.Code = .usage) -> Failure {
        let rest = characters[offset...]
        let excerpt = String(rest.prefix(24)) + (rest.count > 24 ? "…" : "")
        let place =
            rest.isEmpty
            ? "at its end"
            : "at character \(offset + 1) (\(excerpt.map { $0.isWhitespace ? " " : String($0) }.joined()))"
        return Failure(code, "\(name), \(place): \(cause)", hint: hint)
    }

    private func token(from rest: inout ArraySlice<Character>) throws -> Token {
        let offset = rest.startIndex
        if let text = try quoted(from: &rest) { return Token(kind: .quoted, text: text, offset: offset) }
        let isOperator: (Character) -> Bool = "=!<>".contains
        let isPunctuation: (Character) -> Bool = "(),".contains
        let symbol = isPunctuation(characters[offset]) ? rest.prefix(1) : rest.prefix(while: isOperator)
        rest = rest.dropFirst(symbol.count)
        guard symbol.isEmpty else { return Token(kind: .symbol, text: String(symbol), offset: offset) }

        let word = rest.prefix { !$0.isWhitespace && !isOperator($0) && !isPunctuation($0) }
        rest = rest.dropFirst(word.count)
        return Token(kind: .word, text: String(word), offset: offset)
    }

    /// Nil if no quote starts here. Within it, the quote is written twice.
    private func quoted(from rest: inout ArraySlice<Character>) throws -> String? {
        let offset = rest.startIndex
        guard let closing = rest.first.flatMap({ Self.closingQuotes[$0] }) else { return nil }
        var parts: [String] = []
        repeat {
            guard let end = rest.dropFirst().firstIndex(of: closing) else {
                throw failure(at: offset, "this quote is never closed", hint: "End the text with \(closing).")
            }
            parts.append(String(rest[rest.startIndex + 1..<end]))
            rest = rest[(end + 1)...]
        } while rest.first == closing
        return parts.joined(separator: String(closing))
    }
}
