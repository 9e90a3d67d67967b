import Encodings
import MovieModel

/// What a line says of its film.
struct LineContent {
    /// Where a list writes a year that has no brackets. Titles have numbers too, so most lines have to agree.
    enum YearPlace: String, CaseIterable, Codable {
        case afterSeparator = "after-separator"
        case start, end
    }

    private(set) var title: String
    private(set) var year: Int?
    /// Addresses and IMDb ids.
    private(set) var links: [String] = []

    /// Whether the title is the name of a file or a release, which the mapper takes apart.
    private(set) var isRelease: Bool = false

    init(_ line: Substring, yearPlace: YearPlace?) {
        let marked = Markup.parts(ofMarkdown: String(line))
        title = marked.map { $0.label + $0.rest } ?? String(line)
        links = marked?.link.map { [$0] } ?? []
        // What follows a year in brackets is a remark, unless it is the rest of a file's name.
        isRelease = marked == nil && FilmName.isRelease(title) && (FilmName.isVideo(title) || !title.contains(") "))
        guard !isRelease else { return }
        takeLinks()
        if !cutAfterBracketedYear(), let yearPlace { takeYear(at: yearPlace) }
        if let label = marked?.label.trimmed, !label.isEmpty, title.hasPrefix(label) { cutRemark(after: label) }
        if title.count > 2, let first = title.first, first == "\"" || first == "“",
            title.last.map("\"”".contains) == true
        {
            title = String(title.dropFirst().dropLast())
        }
    }

    var isDated: Bool { year != nil || isRelease || title.withBytes { BracketedTitle($0)?.year != nil } }

    /// Whether it has more than a title, which an error's text would not.
    var isPlainlyAFilm: Bool {
        isDated || links.contains { ValueShape.imdbID.fits($0) || ValueShape.tmdbLink.fits($0) }
    }

    private mutating func takeLinks() {
        guard title.contains("tt") || title.contains("tmdb:") else { return }
        let words = title.split(whereSeparator: \.isWhitespace).filter { word in
            let bare = String(word.drop { "([<{".contains($0) }.prefix { !")]>},".contains($0) })
            let isLink = ValueShape.address.fits(bare) || ValueShape.imdbID.fits(bare) || ValueShape.tmdbLink.fits(bare)
            if isLink { links.append(bare) }
            return !isLink
        }
        title = Self.withoutSeparators(words.joined(separator: " ")[...])
    }

    /// Of what follows a title in bold or a link, only the year and the kind are wanted.
    private mutating func cutRemark(after label: String) {
        let bracket = title.withBytes { text in BracketedTitle(text).map { text.slice(from: $0.title.count).string } }
        if let bracket, !label.hasSuffix(bracket) { title = label + bracket } else { title = label }
    }

    /// What follows the year is a remark. The brackets stay where they may hold a kind too.
    private mutating func cutAfterBracketedYear() -> Bool {
        if title.withBytes({ BracketedTitle($0)?.year }) != nil { return true }
        for digits in Self.years(in: title[...]) {
            guard let opener = title[..<digits.startIndex].lastIndex(where: { "([)]".contains($0) }),
                "([".contains(title[opener]), opener > title.startIndex,
                let closer = title[digits.endIndex...].firstIndex(where: { ")]".contains($0) })
            else { continue }
            let kept = String(title[...closer])
            let isUnderstood = kept.withBytes { BracketedTitle($0)?.year != nil }
            year = isUnderstood ? nil : Int(digits)
            title = isUnderstood ? kept : title[..<opener].trimmed
            return true
        }
        return false
    }

    private mutating func takeYear(at place: YearPlace) {
        for digits in Self.years(in: title[...]) {
            let before = title[..<digits.startIndex]
            let after = title[digits.endIndex...]
            let rest: Substring? =
                switch place {
                case .start: before.isEmpty && after.first.map(Self.separators.contains) == true ? after : nil
                case .end: before.last?.isWhitespace == true && after.isEmpty ? before : nil
                case .afterSeparator:
                    Self.endsInSeparator(before) && after.trimmed.first.map(Self.separators.contains) != false
                        ? before : nil
                }
            guard let remaining = rest.map(Self.withoutSeparators), !remaining.isEmpty else { continue }
            year = Int(digits)
            title = remaining
            return
        }
    }

    private static let separators: Set<Character> = [" ", "\t", ",", ";", ":", "|", "/", "-", "–", "—"]

    private static func endsInSeparator(_ text: Substring) -> Bool {
        // What follows a colon is part of the title, as in "Fear Street: 1994".
        text.last == "\t" || text.trimmed.last.map { $0 != ":" && separators.contains($0) } == true
    }

    private static func withoutSeparators(_ text: Substring) -> String {
        var rest = text.drop(while: separators.contains)
        while let last = rest.last, separators.contains(last) { rest.removeLast() }
        return String(rest)
    }

    private static func years(in text: Substring) -> [Substring] {
        text.split { !$0.isNumber }.filter { ValueShape.year.fits(String($0)) }
    }
}
