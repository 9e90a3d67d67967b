import Encodings

/// One of the texts by which a title may be meant.
package struct TitleForm {
    package enum Part {
        /// The title, with or without what it has in brackets.
        case whole
        /// What it has in brackets.
        case second
        /// What stands before a colon or a dash.
        case main
        /// The same, if only `Part One` or the like follows. People call such a film by the bare title.
        case first
        /// What stands after that, or after an author's name.
        case subtitle
        /// What stands before an edition or a language, such as `Extended` or `German`.
        case withoutEdition
    }

    package let part: Part
    /// Equal for texts that differ only in case, accents, punctuation and roman numerals.
    package let exact: UInt64
    /// Equal also if they differ in articles, in "and" or "part", in spelled numbers, or in `ue` for `ü`. It is stored.
    package let core: UInt64
}

/// Takes titles apart, without an allocation for each.
package final class TitleForms {
    private let splitter: TitleWords = TitleWords()
    private let core: ByteBuffer = ByteBuffer()
    private let turned: ByteBuffer = ByteBuffer()

    package init() {}

    /// `body` also gets the form's words, which last until it returns.
    package func forEach(of title: Bytes, _ body: (TitleForm, TitleWords) -> Void) {
        func offer(_ text: Bytes, as part: TitleForm.Part) {
            if let form = form(of: text.trimmed, as: part) { body(form, splitter) }
        }
        offer(title, as: .whole)
        var unedited = title
        for _ in 0..<6 {
            guard let shorter = withoutEdition(unedited) else { break }
            unedited = shorter
            offer(unedited, as: .withoutEdition)
        }
        var bare = title
        if let bracket = title.find(" ("), title.last == UInt8(ascii: ")") {
            bare = title.slice(0, bracket)
            let isAlternative = bare.count > 3 && bare.slice(from: bare.count - 3).equals(" or")
            offer(isAlternative ? bare.slice(0, bare.count - 3) : bare, as: isAlternative ? .main : .whole)
            for piece in title.slice(from: bracket).split(whereSeparator: { $0 == "(" || $0 == ")" }).prefix(8) {
                let second = Bytes(rebasing: piece)
                offer(
                    second.slice(from: second.hasPrefix("a.k.a.") ? 6 : second.hasPrefix("aka ") ? 4 : 0), as: .second)
            }
        }
        if let (main, subtitle) = Self.splitAtSubtitle(bare) {
            let isFirstPart = form(of: subtitle.trimmed, as: .subtitle)?.core == Self.hashOfOne
            offer(main, as: isFirstPart ? .first : .main)
            offer(subtitle, as: .subtitle)
            if let (_, last) = Self.splitAtSubtitle(subtitle) { offer(last, as: .subtitle) }
        }
        if let work = Self.withoutAuthor(bare) { offer(work, as: .subtitle) }
    }

    /// Whether a word is left out of a title's core.
    package static func isFiller(_ word: Bytes) -> Bool {
        word.count <= 6 && fillerHashes.contains(word.stableHash)
    }

    /// From one upward.
    package static let numberWords: [String] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    ]

    private static let fillerHashes: [UInt64] = ["the", "a", "an", "and", "part", "vol", "volume"].map {
        $0.withBytes(\.stableHash)
    }
    private static let hashOfOne: UInt64 = "1".withBytes(\.stableHash)
    private static let numbersByHash: [UInt64] = numberWords.map { $0.withBytes(\.stableHash) }

    private func form(of text: Bytes, as part: TitleForm.Part) -> TitleForm? {
        splitter.split(withArticleInFront(text))
        guard !splitter.words.isEmpty else { return nil }
        core.removeAll()
        for range in splitter.words where !Self.isFiller(splitter[range]) {
            let word = splitter[range]
            if word.count <= 8, let number = Self.numbersByHash.firstIndex(of: word.stableHash) {
                core.append(decimal: number + 1)
                continue
            }
            for byte in word where !(byte == "e" && Self.takesUmlaut(core.bytes.last)) { core.append(byte) }
        }
        let exact = splitter.squashed.stableHash
        return TitleForm(part: part, exact: exact, core: core.isEmpty ? exact : core.bytes.stableHash)
    }

    /// Without its last word, if that is one for an edition.
    private func withoutEdition(_ text: Bytes) -> Bytes? {
        guard let space = text.lastIndex(of: .space), text.count - space <= 13 else { return nil }
        splitter.split(text.slice(from: space))
        return Self.editionHashes.contains(splitter.squashed.stableHash) ? text.slice(0, space).trimmed : nil
    }

    private static let editionHashes: Set<UInt64> = Set(editions.words.map { $0.withBytes(\.stableHash) })

    /// Editions, languages and sources, which may stand between a title and its year.
    private static let editions: Vocabulary = """
        extended, unrated, uncut, uncensored, remastered, restored, theatrical, directors, director, cut, edition, version, \
        final, special, ultimate, collectors, anniversary, criterion, imax, redux, dc, 3d, proper, repack, limited, \
        internal, german, french, truefrench, italian, spanish, dutch, swedish, danish, russian, hindi, tamil, korean, \
        japanese, english, eng, ita, ger, multi, vostfr, dl, dubbed, subbed, dvd, web, hd, cam
        """

    private static func takesUmlaut(_ letter: UInt8?) -> Bool {
        letter.map { $0 == "a" || $0 == "o" || $0 == "u" } ?? false
    }

    /// Catalogues sort "The Postman" as "Postman, The".
    private func withArticleInFront(_ text: Bytes) -> Bytes {
        guard let comma = text.suffix(6).lastIndex(of: .comma), case let article = text.slice(from: comma + 1).trimmed,
            Self.articles.contains(article.string)
        else { return text }
        turned.removeAll()
        turned.append(article)
        if article.last != UInt8(ascii: "'") { turned.append(.space) }
        turned.append(text.slice(0, comma))
        return turned.bytes
    }

    package static let articles: Set<String> = [
        "The", "A", "An", "Le", "La", "Les", "L'", "Un", "Une", "Il", "Lo", "Gli", "El", "Los", "Las", "Una", "Der",
        "Die", "Das", "Ein", "Eine", "Den", "Det", "De", "Het", "O", "Os",
    ]

    /// "Dracula", of "Bram Stoker's Dracula". A name has two words, or "Geri's Game" would be "Game".
    private static func withoutAuthor(_ text: Bytes) -> Bytes? {
        guard let end = text.find("'s ").map({ $0 + 3 }) ?? text.find("s' ").map({ $0 + 3 }) else { return nil }
        let name = text.slice(0, end)
        return name.count(where: { $0 == .space }) == 2 && !name.contains(UInt8(ascii: ":"))
            ? text.slice(from: end) : nil
    }

    private static func splitAtSubtitle(_ text: Bytes) -> (main: Bytes, subtitle: Bytes)? {
        var first: Range<Int>?
        func consider(_ separator: StaticString) {
            guard let start = text.find(separator), start < first?.lowerBound ?? .max else { return }
            first = start..<start + separator.utf8CodeUnitCount
        }
        consider(": ")
        consider("- ")
        consider("– ")
        consider(", or ")
        consider(" or: ")
        return first.map { (text.slice(0, $0.lowerBound), text.slice(from: $0.upperBound)) }
    }
}
