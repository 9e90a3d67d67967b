import Encodings
import MovieModel

/// What the search index is asked for the films that have a form of a title in common with it.
///
/// Words hold only letters and digits, so in quotes no text can be FTS5 syntax.
struct TitleQuestions {
    /// For the titles that are one of its forms, with any article.
    let wholeTitles: String?
    /// For those that have all its words.
    let words: String?

    init(_ facts: Facts, forms: TitleForms) {
        var terms: [String] = []
        var phrases: [String] = []
        for case let title? in [facts.title, facts.originalTitle] {
            forms.forEach(of: title) { form, splitter in
                let words = splitter.strings
                let bare = words.dropFirst(words.count > 1 && SearchDocument.articles.contains(words[0]) ? 1 : 0)
                    .joined()
                terms += ([words.joined(), bare, "the" + bare, "a" + bare]).map {
                    "\"\(SearchDocument.term(wholeTitle: $0))\""
                }
                let telling = words.prefix(12).filter { !$0.withBytes(TitleForms.isFiller) }
                guard ![.main, .first, .subtitle].contains(form.part), !telling.isEmpty else { return }
                phrases.append("(" + telling.map(Self.spellings).joined(separator: " AND ") + ")")
            }
        }
        wholeTitles = terms.isEmpty ? nil : terms.distinct().joined(separator: " OR ")
        words = phrases.isEmpty ? nil : phrases.distinct().joined(separator: " OR ")
    }

    private static func spellings(of word: String) -> String {
        let number = TitleForms.numberWords.firstIndex(of: word).map { String($0 + 1) }
        let spelled = Int(word).flatMap {
            TitleForms.numberWords.indices.contains($0 - 1) ? TitleForms.numberWords[$0 - 1] : nil
        }
        let hasUmlaut = word.withBytes { $0.find("ae") != nil || $0.find("oe") != nil || $0.find("ue") != nil }
        let folded = hasUmlaut ? ["a", "o", "u"].reduce(word) { $0.replacing($1 + "e", with: $1) } : nil
        guard number != nil || spelled != nil || folded != nil else { return "\"\(word)\"" }
        return "("
            + [word, number, spelled, folded].compactMap(\.self).distinct().map { "\"\($0)\"" }.joined(
                separator: " OR ") + ")"
    }
}
