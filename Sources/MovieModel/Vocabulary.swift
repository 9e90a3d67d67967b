import Encodings

/// Words that count as one whatever their case, accents and punctuation.
package struct Vocabulary: Sendable, ExpressibleByStringLiteral {
    /// In their plain form, and in the order in which they were written.
    package let words: [String]
    private let set: Set<String>

    /// Commas part the words.
    package init(stringLiteral list: String) {
        words = list.split(separator: ",").map { String($0).plain }
        set = Set(words)
    }

    package func contains(_ plainWord: String) -> Bool { set.contains(plainWord) }

    /// What each word means. The first meaning of a word stays.
    package static func index<Meaning>(_ entries: [(Meaning, Vocabulary)]) -> [String: Meaning] {
        Dictionary(entries.flatMap { meaning, vocabulary in vocabulary.words.map { ($0, meaning) } }) { first, _ in
            first
        }
    }
}

extension StringProtocol {
    /// Letters and digits alone, in lower case and without accents.
    package var plain: String {
        let words = TitleWords()
        String(self).withBytes { words.split($0, readingNumerals: false) }
        return withExtendedLifetime(words) { words.squashed.string }
    }
}
