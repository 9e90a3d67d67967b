import Catalogue
import Encodings
import MovieModel

/// One way to read what was typed: as a title, or as a title and a year.
package struct SearchText {
    /// How well a title answers, best first.
    enum Fit: Int, Comparable {
        case exact, nearlyExact, start, allWords, halfTyped, misspelt, wordMisspelt

        static func < (left: Fit, right: Fit) -> Bool { left.rawValue < right.rawValue }

        /// Smaller is better. One year off comes next within the fit, and more than that after every fit.
        func rank(yearsOff: Int) -> Int { rawValue * 2 + (yearsOff <= 1 ? yearsOff : 20) }
    }

    let typed: String
    let year: Int?
    let words: [String]
    /// The last word as typed, in which "vi" may be the start of "vice" rather than six.
    let lastWord: String
    let squashed: String
    private let wordBytes: [[UInt8]]
    private let lastWordBytes: [UInt8]
    private let squashedBytes: [UInt8]
    /// Characters of a script without spaces are indexed one by one, but are meant in a row.
    private let mustBeContiguous: Bool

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
        wordBytes = words.map { Array($0.utf8) }
        lastWordBytes = Array(last.utf8)
        squashedBytes = Array(squashed.utf8)
        let areAllUnspaced = words.allSatisfy { $0.unicodeScalars.count == 1 && $0.utf8.count >= 3 }
        mustBeContiguous = areAllUnspaced && !typed.contains(where: \.isWhitespace)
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

    /// Whether it is that reading without its first words.
    func isEnd(of other: SearchText) -> Bool {
        year == nil && words.count < other.words.count && other.words.suffix(words.count).elementsEqual(words)
    }

    /// How well the title that `title` has just split fits; nil if not at all.
    func fit(of title: TitleWords, isShown: Bool) -> Fit? {
        let whole = title.squashed
        if whole.elementsEqual(squashedBytes) { return isShown ? .exact : .nearlyExact }
        let article = title.words.first.map { title[$0] }.flatMap { Self.isArticle($0) ? $0 : nil }
        let bare = whole.slice(from: article?.count ?? 0)
        if bare.elementsEqual(squashedBytes) { return .nearlyExact }
        if isShown, starts(title, at: 0) || (article != nil && starts(title, at: 1)) { return .start }

        var have = title.words.map { title[$0] }
        var runStart = 0
        for (index, word) in title.words.enumerated() {
            if word.isAttached { have.append(title[title.words[runStart], word]) } else { runStart = index }
        }
        let missing = wordBytes.indices.filter { index in !have.contains { $0.elementsEqual(wordBytes[index]) } }
        if missing.isEmpty, !mustBeContiguous || whole.string.contains(squashed) { return .allWords }
        let isHalfTyped = missing.last == words.count - 1 && have.contains { $0.starts(with: lastWordBytes) }
        if isHalfTyped, missing.count == 1 { return .halfTyped }
        if Self.isTypo(squashedBytes, for: whole) || Self.isTypo(squashedBytes, for: bare) { return .misspelt }
        guard missing.count == (isHalfTyped ? 2 : 1) else { return nil }
        return have.contains { Self.isTypo(wordBytes[missing[0]], for: $0) } ? .wordMisspelt : nil
    }

    /// The words as `KnownTitles` has them, for a text that goes on.
    var beginning: String { (words.dropLast() + [lastWord]).joined(separator: " ") }

    /// Whether the title's words from that one on are the typed ones, of which the last may be unfinished.
    private func starts(_ title: TitleWords, at first: Int) -> Bool {
        let rest = title.words.dropFirst(first)
        guard rest.count >= wordBytes.count else { return false }
        return zip(rest, wordBytes.indices).allSatisfy { word, index in
            let isLast = index == wordBytes.count - 1
            return title[word].elementsEqual(wordBytes[index]) || (isLast && title[word].starts(with: lastWordBytes))
        }
    }

    private static func isArticle(_ word: Bytes) -> Bool {
        word.count <= 3 && SearchDocument.articles.contains(word.string)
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

    /// Whether one letter is missing, added, wrong or swapped with its neighbour.
    static func isTypo(_ typed: [UInt8], for meant: Bytes) -> Bool {
        guard abs(typed.count - meant.count) <= 4 else { return false }
        func continuesLetter(_ byte: UInt8) -> Bool { byte & 0xC0 == 0x80 }
        // What the two have in common at their ends is left out, by whole letters.
        var head = zip(typed, meant).prefix { $0 == $1 }.count
        while head > 0, head < typed.count, continuesLetter(typed[head]) { head -= 1 }
        var tail = zip(typed[head...].reversed(), meant[head...].reversed()).prefix { $0 == $1 }.count
        while tail > 0, continuesLetter(typed[typed.count - tail]) { tail -= 1 }
        guard typed.count - head - tail <= 8 else { return false }

        let wrong = String(decoding: typed[head...].dropLast(tail), as: UTF8.self).unicodeScalars
        let right = String(decoding: meant[head...].dropLast(tail), as: UTF8.self).unicodeScalars
        let isOneSlip =
            (wrong.count <= 1 && right.count <= 1) || (wrong.count == 2 && wrong.elementsEqual(right.reversed()))
        return isOneSlip && typed.count { !continuesLetter($0) } >= 2 && meant.count { !continuesLetter($0) } >= 3
    }
}
