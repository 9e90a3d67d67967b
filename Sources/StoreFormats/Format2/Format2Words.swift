import Encodings

/// The words of a title or a name, by the rules of format 2's indexes.
struct Format2Words {
    private static let spellings: [Unicode.Scalar: String] = [
        "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th",
    ]
    private static let counters: Set<String> = ["part", "episode", "chapter", "vol", "volume"]
    private static let numerals: [Substring] =
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split(separator: " ")

    /// A word is attached if only punctuation parts it from the one before.
    private(set) var words: [(text: String, isAttached: Bool)] = []
    private var letters: String = ""
    private var followsSpace: Bool = true

    init(_ text: String) {
        for scalar in text.unicodeScalars {
            switch scalar.value {
            case ..<0x80: take(scalar)
            case 0x2018, 0x2019, 0x02BC, 0x00B4: break
            case 0xAC00...0xD7A3: takeAlone(scalar)
            default: scalar.forEachFolded { take($0) }
            }
        }
        endWord()
        for index in words.indices { words[index].text = numeral(at: index).map(String.init) ?? words[index].text }
    }

    /// Each word, and each run of attached words as one.
    var terms: [String] {
        var runs: [[String]] = []
        for word in words {
            if word.isAttached, !runs.isEmpty {
                runs[runs.count - 1].append(word.text)
            } else {
                runs.append([word.text])
            }
        }
        return runs.flatMap { $0.count > 1 ? $0 + [$0.joined()] : $0 }
    }

    private mutating func take(_ scalar: Unicode.Scalar) {
        switch scalar {
        case "a"..."z", "A"..."Z", "0"..."9": letters.unicodeScalars.append(.init(UInt8(scalar.value).lowercased))
        case "'", "`": break
        case "&":
            endWord()
            letters = "and"
            endWord()
        case ..."\u{7F}":
            endWord()
            if scalar <= " " { followsSpace = true }
        case _ where !scalar.isLetterOrNumber: endWord()
        case "\u{0E00}"..."\u{0EFF}", "\u{2E80}"..."\u{9FFF}", "\u{20000}"..."\u{3FFFF}": takeAlone(scalar)
        default: letters += Self.spellings[scalar] ?? String(scalar)
        }
    }

    private mutating func takeAlone(_ scalar: Unicode.Scalar) {
        endWord()
        words.append((String(scalar), false))
        followsSpace = true
    }

    private mutating func endWord() {
        guard !letters.isEmpty else { return }
        words.append((letters, !followsSpace))
        letters = ""
        followsSpace = false
    }

    /// A single I, V or X is a number only at the end of a title or after a word such as "part".
    private func numeral(at index: Int) -> Int? {
        let word = words[index].text
        guard word.utf8.allSatisfy("ivx".utf8.contains) else { return nil }
        let isCounted = index > 0 && (index == words.count - 1 || Self.counters.contains(words[index - 1].text))
        return word.count > 1 || isCounted ? Self.numerals.firstIndex(of: word[...]).map { $0 + 1 } : nil
    }
}
