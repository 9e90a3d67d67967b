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

    private init?(_ typed: String, year: Int?) {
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

    /// The text as it is; without a file name's tags; and without a year at the end of either.
    static func readings(of text: String) -> [SearchText] {
        let text = String(text.trimmed.prefix(300))
        func isSeparator(_ character: Character) -> Bool { character.isWhitespace || "._()[]".contains(character) }
        func year(_ piece: Substring) -> Int? {
            piece.count == 4 ? Int(piece).flatMap { (1870...2100).contains($0) ? $0 : nil } : nil
        }
        func title(before piece: Substring) -> String {
            String(String(piece.base[..<piece.startIndex]).reversed().drop { isSeparator($0) || $0 == "," }.reversed())
        }
        let isPath = text.hasPrefix("/") && endings.contains { text.lowercased().hasSuffix(".\($0)") }
        let name = isPath ? String(text.split(separator: "/").last ?? "") : text
        let pieces = name.split(whereSeparator: isSeparator)
        let tag = pieces.indices.dropFirst().first { index in
            let word = pieces[index].prefix { $0 != "-" }.lowercased()
            return tags.contains(word) || (index == pieces.count - 1 && endings.contains(word))
        }
        var readings = [SearchText(text, year: nil)]
        if let tag { readings.append(SearchText(title(before: pieces[tag]), year: nil)) }
        // In a file name, words such as EXTENDED may stand between the year and the first known tag.
        let candidates = pieces.indices.dropFirst().filter {
            $0 < tag ?? .max && (tag != nil || $0 == pieces.count - 1)
        }
        if let last = candidates.last(where: { year(pieces[$0]) != nil }) {
            readings.append(SearchText(title(before: pieces[last]), year: year(pieces[last])))
        }
        return readings.compactMap(\.self)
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

    private static let articles: Set<String> = ["the", "a", "an"]
    private static let endings: Set<String> = [
        "mkv", "mp4", "avi", "m4v", "mov", "wmv", "mpg", "webm", "iso", "srt", "nfo",
    ]
    private static let tags: Set<String> = [
        "2160p", "1080p", "1080i", "720p", "576p", "480p", "4k", "uhd", "bluray", "bdrip", "brrip", "dvdrip", "dvdscr",
        "webrip", "webdl", "hdtv", "hdrip", "remux", "x264", "x265", "h264", "h265", "hevc", "xvid", "divx",
    ]
}
