import Encodings

/// Splits a title into the plain words by which it is found, whatever its case, accents and punctuation.
///
/// The search index holds these words, so a change to the rules needs a migration that rebuilds it.
package final class TitleWords {
    package struct Word {
        let start: Int
        let end: Int
        /// Whether only punctuation parts it from the word before, as in "Spider-Man".
        package let isAttached: Bool
    }

    private let letters: ByteBuffer = ByteBuffer()
    private let spare: ByteBuffer = ByteBuffer()
    package private(set) var words: [Word] = []
    private var wordStart: Int = 0
    private var followsSpace: Bool = true

    package init() {}

    /// All the words with nothing between them. Like the words, it lasts until the next `split`.
    package var squashed: Bytes { letters.bytes }

    package subscript(word: Word) -> Bytes { letters.bytes.slice(word.start, word.end) }

    /// From the start of one word to the end of a later one.
    package subscript(first: Word, last: Word) -> Bytes { letters.bytes.slice(first.start, last.end) }

    package var strings: [String] { words.map { self[$0].string } }

    package func split(_ title: Bytes, readingNumerals: Bool = true) {
        letters.removeAll()
        words.removeAll(keepingCapacity: true)
        wordStart = 0
        followsSpace = true
        var index = 0
        while index < title.count {
            if title[index] < 0x80 {
                take(ascii: title[index])
                index &+= 1
            } else {
                let (scalar, length) = title.scalar(at: index) ?? (" ", 1)
                take(scalar)
                index += length
            }
        }
        endWord()
        if readingNumerals { replaceRomanNumerals() }
    }

    /// Equal for the spellings of one person's name. Thirty-nine bits, which SQLite stores in six bytes at most.
    package func nameHash(_ name: Bytes) -> Int {
        split(name, readingNumerals: false)
        return Int(squashed.stableHash >> 25)
    }

    @inline(__always)
    private func take(ascii byte: UInt8) {
        if byte.isLetter || byte.isDigit {
            letters.append(byte.lowercased)
        } else if byte == "&" {
            endWord()
            letters.append("and")
            endWord()
        } else if byte != "'" && byte != "`" {
            endWord()
            if byte <= .space { followsSpace = true }
        }
    }

    private func take(_ scalar: Unicode.Scalar) {
        switch scalar.value {
        case 0x2018, 0x2019, 0x02BC, 0x00B4: break
        case 0xAC00...0xD7A3: takeAlone(scalar)  // Folding would break a Hangul syllable into its letters.
        default: scalar.forEachFolded(take(folded:))
        }
    }

    private func take(folded scalar: Unicode.Scalar) {
        switch scalar {
        case _ where scalar.isASCII: take(ascii: UInt8(scalar.value))
        case "ł": letters.append("l")
        case "ø": letters.append("o")
        case "đ", "ð": letters.append("d")
        case "ı": letters.append("i")
        case "ħ": letters.append("h")
        case "æ": letters.append("ae")
        case "œ": letters.append("oe")
        case "þ": letters.append("th")
        case _ where !scalar.isLetterOrNumber: endWord()
        case "\u{0E00}"..."\u{0EFF}", "\u{2E80}"..."\u{9FFF}", "\u{20000}"..."\u{3FFFF}": takeAlone(scalar)
        default: letters.append(scalar: scalar)
        }
    }

    /// Scripts that have no spaces are found character by character.
    private func takeAlone(_ scalar: Unicode.Scalar) {
        endWord()
        followsSpace = true
        letters.append(scalar: scalar)
        endWord()
        followsSpace = true
    }

    private func endWord() {
        guard letters.count > wordStart else { return }
        words.append(Word(start: wordStart, end: letters.count, isAttached: !followsSpace))
        wordStart = letters.count
        followsSpace = false
    }

    private func replaceRomanNumerals() {
        guard words.indices.contains(where: { numeral(at: $0) != nil }) else { return }
        spare.removeAll()
        words = words.indices.map { index in
            let start = spare.count
            if let value = numeral(at: index) { spare.append(decimal: value) } else { spare.append(self[words[index]]) }
            return Word(start: start, end: spare.count, isAttached: words[index].isAttached)
        }
        letters.removeAll()
        letters.append(spare.bytes)
    }

    /// A single I, V or X is a number only at the end of a title or after a word such as "part".
    private func numeral(at index: Int) -> Int? {
        let word = self[words[index]]
        guard word.count <= 5, word.allSatisfy({ $0 == "i" || $0 == "v" || $0 == "x" }) else { return nil }
        if word.count == 1 {
            guard index > 0, index == words.count - 1 || Self.counters.contains(self[words[index - 1]].string)
            else { return nil }
        }
        return Self.numerals.firstIndex(of: word.string).map { $0 + 1 }
    }

    private static let counters: Set<String> = ["part", "episode", "chapter", "vol", "volume"]
    private static let numerals: [String] = [
        "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x",
        "xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii", "xviii", "xix", "xx",
    ]
}
