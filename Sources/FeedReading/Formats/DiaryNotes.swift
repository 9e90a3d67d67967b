import Encodings

/// What a line of a diary has around its film, as in `2024-03-09 Heat (1995) 9/10`.
struct DiaryNotes {
    /// The line without them.
    private(set) var rest: Substring
    private(set) var day: String?
    private(set) var rating: String?
    private(set) var isTicked: Bool = false

    /// Titles have dates too, so a day is taken only if the list `hasDays`.
    init(_ line: Substring, hasDays: Bool) {
        rest = line
        if hasDays { takeLeadingDay() }
        while takeTick() || takeRating() || (hasDays && takeTrailingDay()) {}
    }

    private static let longestDay: Int = 3
    private static let punctuation: Set<Character> = [",", ";", ":", "|", "-", "–", "—", " ", "\t"]

    private var words: [Substring] { rest.split(whereSeparator: \.isWhitespace) }

    private mutating func takeLeadingDay() {
        for word in words.dropLast().prefix(Self.longestDay) {
            guard let found = Self.day(in: rest[..<word.endIndex]) else { continue }
            day = found
            rest = rest[word.endIndex...].drop(while: Self.punctuation.contains)
            return
        }
    }

    private mutating func takeTrailingDay() -> Bool {
        guard day == nil else { return false }
        for word in words.dropFirst().suffix(Self.longestDay).reversed() {
            day = Self.day(in: rest[word.startIndex...])
            if day != nil { return cut(at: word) }
        }
        return false
    }

    private mutating func takeRating() -> Bool {
        guard rating == nil, let word = words.dropFirst().last else { return false }
        let bare = Self.bare(word)
        let hasScale = ["/5", "/10", "/100"].contains(where: bare.hasSuffix) && bare.count { $0 == "/" } == 1
        guard hasScale || bare.hasPrefix("★") || bare.hasPrefix("⭐"),
            bare.withBytes({ try? Numbers.rating($0, scale: 10) }) != nil
        else { return false }
        rating = bare
        return cut(at: word)
    }

    private mutating func takeTick() -> Bool {
        guard let word = words.dropFirst().last, word.count == 1,
            let isTick = word.unicodeScalars.first.flatMap(SeenMark.isTick)
        else { return false }
        isTicked = isTicked || isTick
        return cut(at: word)
    }

    private mutating func cut(at word: Substring) -> Bool {
        rest = rest[..<word.startIndex]
        while let last = rest.last, Self.punctuation.contains(last) { rest.removeLast() }
        return true
    }

    private static func day(in text: Substring) -> String? {
        let bare = bare(text)
        guard !bare.allSatisfy(\.isNumber), !bare.contains(where: "()".contains) else { return nil }
        let cell = bare.withBytes(DayCell.init)
        // "12 Monkeys 3 2024" has three numbers as well.
        let isOneWord = !bare.contains(where: \.isWhitespace)
        let isSpelled = cell.written.namedMonth != nil && cell.written.otherWords == 0
        return cell.isDay && (isOneWord || isSpelled) ? bare : nil
    }

    private static func bare(_ text: Substring) -> String {
        var bare = text.drop { "([".contains($0) }
        while let last = bare.last, ")]".contains(last) || punctuation.contains(last) { bare.removeLast() }
        return String(bare)
    }
}
