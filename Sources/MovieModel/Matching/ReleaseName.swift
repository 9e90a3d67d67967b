import Encodings

/// The name of one file or folder, such as `[GRP] Pier.Directors.Cut.2003.1080p.BluRay.x264`.
struct ReleaseName {
    private(set) var readings: [FilmName.Reading] = []
    private(set) var isEpisode: Bool = false
    /// Whether it has a year or a word that only a release would.
    private(set) var hasTags: Bool = false

    /// Whether it has a word that only a release would, and with it a year, an episode or another such word.
    static func isRelease(_ name: String) -> Bool {
        let words = name.split(whereSeparator: isSeparator)
        // A remark can name a site too.
        let tags = words.dropFirst().count { isTag($0) && !$0.lowercased().contains("mdb") && !$0.hasPrefix("tt") }
        let isDated = words.dropFirst().contains { year($0) != nil }
        let isDotted = isDated && !name.contains(" ") && name.contains(".")
        return isDotted || tags > 1 || (tags == 1 && (isDated || hasEpisode(words)))
    }

    init(_ name: String) {
        let text = Self.withoutSite(name.trimmed[...])
        for start in Self.starts(of: text) { addReadings(of: text[start...]) }
    }

    private mutating func addReadings(of text: Substring) {
        let words = text.split(whereSeparator: Self.isSeparator)
        guard !words.isEmpty else { return }
        isEpisode = isEpisode || Self.hasEpisode(words)
        let firstTag = words.indices.dropFirst().first { Self.isTag(words[$0]) } ?? words.count
        let years = words.indices.dropFirst().filter { Self.year(words[$0]) != nil }
        hasTags = hasTags || firstTag < words.count || !years.isEmpty
        // Of two years, the first is part of the title, unless only that one has brackets.
        let before = years.filter { $0 < firstTag }
        let bracketed = before.first { "([".contains(text[text.index(before: words[$0].startIndex)]) }
        for place in ([bracketed].compactMap(\.self) + before.reversed()).distinct().prefix(2) {
            // Whatever shares the year's brackets is no part of the title: `Pier (Drama 2003)`.
            let bracket = text[..<words[place].startIndex].lastIndex(where: "([)]".contains).flatMap {
                "([".contains(text[$0]) ? $0 : nil
            }
            let title = words[..<place].prefix { $0.startIndex < bracket ?? text.endIndex }
            add(title.isEmpty ? words[..<place] : title, in: text, year: Self.year(words[place]))
        }
        if before.isEmpty, let late = years.first { add(words[..<firstTag], in: text, year: Self.year(words[late])) }
        if years.isEmpty, firstTag > 1, let year = Self.year(words[0]) {
            add(words[1..<firstTag], in: text, year: year)
        }
        if bracketed == nil { add(words[..<firstTag], in: text, year: nil) }
    }

    private mutating func add(_ words: ArraySlice<Substring>, in text: Substring, year: Int?) {
        guard let first = words.first, let last = words.last(where: { !$0.plain.isEmpty }) ?? words.last else { return }
        // Brackets are kept whole, so that a second title in them can be told.
        let start = text[..<first.startIndex].hasSuffix("(") ? text.index(before: first.startIndex) : first.startIndex
        let end = text[last.endIndex...].hasPrefix(")") ? text.index(after: last.endIndex) : last.endIndex
        readings.append(FilmName.Reading(title: Self.spaced(text[start..<end]), year: year))
    }

    /// Where the title may start: at once, after a group in brackets, or after a number.
    private static func starts(of text: Substring) -> [String.Index] {
        var starts = [text.startIndex]
        var rest = text
        while let opener = rest.first, "[({【".contains(opener), let closer = rest.firstIndex(where: "])}】".contains) {
            rest = rest[closer...].dropFirst().drop { $0.isWhitespace || "._-".contains($0) }
            let isYear = year(text[text.startIndex..<closer].dropFirst()) != nil
            // "[REC] (2007)" has nothing else for a title.
            let hasTitle = rest.split(whereSeparator: isSeparator).first.map {
                year($0) == nil || rest.first?.isNumber == true
            }
            if !isYear, hasTitle == true { starts.insert(rest.startIndex, at: opener == "(" ? starts.count : 0) }
        }
        let digits = rest.prefix(while: \.isNumber)
        let gap = rest[digits.endIndex...].prefix { $0.isWhitespace || "._-)".contains($0) }
        if (1...3).contains(digits.count), !gap.isEmpty, gap.endIndex < rest.endIndex {
            starts.insert(gap.endIndex, at: digits.hasPrefix("0") ? 0 : starts.count)
        }
        // Groups put their name in front of short names in small letters: `grp-pier.2003.720p`.
        if let dash = rest.prefix(12).firstIndex(of: "-"), rest[..<dash].allSatisfy({ $0.isLowercase || $0.isNumber }),
            !rest.contains(" ")
        {
            starts.append(rest.index(after: dash))
        }
        return starts
    }

    private static func withoutSite(_ text: Substring) -> Substring {
        guard text.lowercased().hasPrefix("www.") else { return text }
        let end = text.firstIndex { $0.isWhitespace || $0 == "_" || $0 == "@" } ?? text.firstIndex(of: "-")
        return end.map { text[$0...].drop { $0.isWhitespace || "-_@".contains($0) } } ?? text
    }

    private static func isSeparator(_ character: Character) -> Bool {
        switch character.utf8.first {
        case "."?, "_"?, "("?, ")"?, "["?, "]"?, "{"?, "}"?, ","?, " "?: true
        case let byte? where byte.isLetter || byte.isDigit: false
        default: character.isWhitespace
        }
    }

    private static func spaced(_ title: Substring) -> String {
        let isDotted = !title.utf8.contains(.space)
        let bytes = title.utf8.map { $0 == "_" || (isDotted && $0 == ".") ? .space : $0 }
        return String(decoding: bytes, as: UTF8.self).trimmed
    }

    static func year(_ word: Substring) -> Int? {
        // A group can follow with no gap, as in `2003-GRP`.
        let digits = word.prefix { $0 != "-" }
        return digits.count == 4 ? Int(digits).flatMap { (1874...2040).contains($0) ? $0 : nil } : nil
    }

    private static func isTag(_ word: Substring) -> Bool {
        let lower = word.lowercased()
        guard word.utf8.contains(where: { $0.isDigit || $0 == "-" }) else { return tags.contains(lower) }
        let first = String(lower.prefix { $0 != "-" })
        let isID = (lower.hasPrefix("tt") && lower.count >= 9 && lower.dropFirst(2).allSatisfy(\.isNumber))
        let isPart = ["cd", "disc", "disk"].contains { first.hasPrefix($0) && Int(first.dropFirst($0.count)) != nil }
        return tags.contains(first) || tags.contains(lower.filter { $0 != "-" }) || isID || isPart
    }

    private static func hasEpisode(_ words: [Substring]) -> Bool {
        words.indices.contains { index in
            guard let first = words[index].utf8.first, first.isDigit || "sS".utf8.contains(first) else { return false }
            let word = words[index].lowercased().prefix { $0 != "-" }
            let pattern = word.map { $0.isNumber ? "0" : String($0) }.joined()
            let nextNumber = words.dropFirst(index + 1).first.flatMap { Int($0) }
            let isCounted = nextNumber.map { $0 < 100 } ?? false
            let isSeason = ["season", "staffel", "saison"].contains(word) && isCounted
            return isSeason || ["s00e0", "s0e0", "s0000e0"].contains(where: pattern.hasPrefix)
                || (index > 0 && ["s00", "0x00", "00x00"].contains(pattern))
        }
    }

    /// Words that no title has. The title ends at the first.
    private static let tags: Vocabulary = """
        2160p, 1080p, 1080i, 720p, 576p, 480p, 360p, 4k, uhd, hdr, 10bit, bluray, bdrip, brrip, bdremux, dvdrip, dvdscr, \
        dvdr, dvd5, dvd9, webrip, webdl, hdtv, hdrip, hdcam, camrip, hdts, telesync, vhsrip, tvrip, remux, x264, x265, h264, \
        h265, hevc, xvid, divx, av1, ac3, aac, dts, truehd, imdb, imdbid, tmdb, tmdbid
        """
}
