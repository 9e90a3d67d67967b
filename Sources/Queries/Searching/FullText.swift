import Encodings

/// Questions for FTS5. Terms hold only letters, digits and `=`, so in quotes no text can be its syntax.
enum FullText {
    /// Empty if there are no terms.
    static func all(_ terms: [String]) -> String { terms.distinct().map { "\"\($0)\"" }.joined(separator: " AND ") }

    static func any(_ terms: [String]) -> String { "(" + terms.map { "\"\($0)\"" }.joined(separator: " OR ") + ")" }

    static func all(_ terms: [String], and question: String) -> String {
        terms.isEmpty ? question : "\(all(terms)) AND \(question)"
    }

    /// All the words, with a slip in one of them. Nil if that one is too short or too long to be corrected.
    static func misspelling(at index: Int, of words: [String]) -> String? {
        var others = words
        let variants = SearchText.typoVariants(of: others.remove(at: index))
        return variants.isEmpty ? nil : all(others, and: any(variants))
    }

    static func starting(with text: String) -> String { "\"\(text)\"*" }
}
