import Encodings
import MovieModel

/// One way to read what was typed: as a title, or as a title and a year.
struct SearchText {
    /// How well a title answers, best first.
    enum Fit: Int, Comparable {
        case exact, nearlyExact, allWords, halfTyped, misspelt, wordMisspelt

        static func < (left: Fit, right: Fit) -> Bool { left.rawValue < right.rawValue }
    }

    let typed: String
    let year: Int?
    let words: [String]
    /// The last word as typed, in which "vi" may be the start of "vice" rather than six.
    let lastWord: String
    let squashed: String

    init?(_ typed: String, year: Int?) {
        let splitter = TitleWords()
        typed.withBytes { splitter.split($0) }
        self.typed = typed
        self.year = year
        words = Array(splitter.strings.prefix(30))
        squashed = splitter.squashed.string
        typed.withBytes { splitter.split($0, readingNumerals: false) }
        guard let last = splitter.strings.prefix(30).last else { return nil }
        lastWord = last
    }

    /// The text as it is, and then its likeliest reading as a name without a year and with one.
    static func readings(of text: String, as name: FilmName) -> [SearchText] {
        let typed = String(text.trimmed.prefix(300))
        let undated = name.readings.first { $0.year == nil && $0.title != typed }
        let dated = name.readings.first { $0.year != nil }
        let others = [undated, dated].compactMap {
            $0.flatMap { SearchText(String($0.title.prefix(300)), year: $0.year) }
        }
        let own = SearchText(typed, year: nil)
        return [own].compactMap(\.self) + others.filter { $0.year != nil || $0.words != own?.words }
    }

    /// How well the title that `title` has just split fits; nil if not at all.
    func fit(of title: TitleWords, isShown: Bool) -> Fit? {
        let whole = title.squashed.string
        if whole == squashed { return isShown ? .exact : .nearlyExact }
        var have = title.strings
        if let first = have.first, Self.articles.contains(first),
            whole.utf8.dropFirst(first.utf8.count).elementsEqual(squashed.utf8)
        {
            return .nearlyExact
        }
        var runStart = 0
        for (index, word) in title.words.enumerated() {
            if word.isAttached { have.append(title[title.words[runStart], word].string) } else { runStart = index }
        }
        let missing = words.indices.filter { !have.contains(words[$0]) }
        if missing.isEmpty, isContiguousWhereUnspaced(in: whole) { return .allWords }
        let isHalfTyped = missing.last == words.count - 1 && have.contains { $0.utf8.starts(with: lastWord.utf8) }
        if isHalfTyped, missing.count == 1 { return .halfTyped }
        if Self.isTypo(squashed, for: whole) { return .misspelt }
        guard missing.count == (isHalfTyped ? 2 : 1) else { return nil }
        return have.contains { Self.isTypo(words[missing[0]], for: $0) } ? .wordMisspelt : nil
    }

    /// Every text that is one slip of the finger away.
    static func typoVariants(of text: String) -> [String] {
        let letters = Array(text.unicodeScalars)
        guard (2...40).contains(letters.count) else { return [] }
        let alphabet = Set("abcdefghijklmnopqrstuvwxyz".unicodeScalars).union(letters)
        var typoVariants: Set<String> = []
        for index in 0...letters.count {
            func add(_ middle: [Unicode.Scalar], replacing count: Int) {
                guard index + count <= letters.count else { return }
                typoVariants.insert(
                    String(String.UnicodeScalarView(letters[..<index] + middle + letters[(index + count)...])))
            }
            add([], replacing: 1)
            if index + 1 < letters.count { add([letters[index + 1], letters[index]], replacing: 2) }
            for letter in alphabet {
                add([letter], replacing: 0)
                add([letter], replacing: 1)
            }
        }
        return typoVariants.subtracting([text]).sorted()
    }

    private static func isTypo(_ typed: String, for meant: String) -> Bool {
        let typed = Array(typed.unicodeScalars)
        let meant = Array(meant.unicodeScalars)
        return typed.count >= 2 && meant.count >= 3 && abs(typed.count - meant.count) <= 1
            && typed.editDistance(to: meant) <= 1
    }

    /// Characters of a script without spaces are indexed one by one, but are meant in a row.
    private func isContiguousWhereUnspaced(in whole: String) -> Bool {
        typed.contains(where: \.isWhitespace)
            || !words.allSatisfy { $0.unicodeScalars.count == 1 && $0.utf8.count >= 3 }
            || whole.contains(squashed)
    }

    static let articles: Set<String> = ["the", "a", "an"]
}
