import Encodings

/// One line of a plain list, less its number, bullet or tick.
struct ListLine {
    enum Mark {
        case none
        /// `-`, `*`, `[x]` and the like.
        case bullet
        /// `12.`, `12)` or `#12`
        case number
        /// A number that could be the start of a title, as in `12 Monkeys` and `2001: A Space Odyssey`.
        case looseNumber(Int)
    }

    let whole: String
    let indent: Int
    private(set) var mark: Mark = .none
    private(set) var unmarked: Substring
    /// The number in its mark.
    private(set) var rank: Int?
    private(set) var isTicked: Bool = false

    init(_ text: String) {
        whole = text.trimmed
        // Numbers are aligned with spaces, and a single one is a slip.
        indent =
            text.trimmed.first?.isNumber == true
            ? 0 : text.prefix(while: \.isWhitespace).reduce(0) { $0 + ($1 == "\t" ? 2 : 1) } / 2
        unmarked = whole[...]
        if takeBullet() { mark = .bullet }
        takeNumber()
        if takeBullet(), case .none = mark { mark = .bullet }
    }

    /// Whether it is a sentence, or a line of a program's output.
    static func isProse(_ title: String) -> Bool {
        let words = title.split(separator: " ")
        let isSentence = words.count >= 9 && words.count { $0.first?.isLowercase == true } * 2 > words.count
        return isSentence || title.count > 150 || title.hasPrefix("at ") || title.contains("=")
    }

    /// A heading, a comment, a rule or the fence of a block of code.
    var isDecoration: Bool {
        let isHeading = whole.hasPrefix("#") && whole.drop { $0 == "#" }.first?.isWhitespace != false
        let isRule = whole.withBytes { $0.allSatisfy { "-=*_~ ".utf8.contains($0) } }
        return isHeading || isRule || whole.hasSuffix(":") || ["```", "//", "<!--"].contains(where: whole.hasPrefix)
    }

    private mutating func takeBullet() -> Bool {
        let before = unmarked
        if let first = unmarked.first, Self.bullets.contains(first.unicodeScalars.first ?? " ") {
            let rest = unmarked.dropFirst()
            if rest.first?.isWhitespace == true || !first.isASCII { unmarked = rest.drop(while: \.isWhitespace) }
        }
        if let box = ["[ ]", "[]", "[x]", "[X]", "[✓]", "[-]"].first(where: unmarked.hasPrefix),
            !unmarked.dropFirst(box.count).hasPrefix("(")
        {
            unmarked = unmarked.dropFirst(box.count).drop(while: \.isWhitespace)
        }
        let bullet = before[..<unmarked.startIndex]
        if bullet.unicodeScalars.contains(where: { "xX".unicodeScalars.contains($0) || SeenMark.isTick($0) == true }) {
            isTicked = true
        }
        return !bullet.isEmpty
    }

    private mutating func takeNumber() {
        let hasHash = unmarked.hasPrefix("#")
        let digits = unmarked.dropFirst(hasHash ? 1 : 0).prefix { $0.isASCII && $0.isNumber }
        guard digits.count <= 5, let number = Int(digits) else { return }
        let after = unmarked[digits.endIndex...]
        let punctuation = after.prefix { $0.isWhitespace || ".):,-–、".contains($0) }
        let rest = after.dropFirst(punctuation.count)
        let isDecimal =
            punctuation.count == 1 && punctuation.first?.isWhitespace == false && rest.first?.isNumber == true
        guard !punctuation.isEmpty, !rest.isEmpty, !isDecimal else { return }
        let isFirm = hasHash || punctuation.first.map(".)、\t".contains) == true
        if case .bullet = mark, !isFirm { return }
        mark = isFirm ? .number : .looseNumber(number)
        rank = number
        unmarked = rest
    }

    private static let bullets: Set<Unicode.Scalar> = Set("-*+>•·◦‣▪●○–—☐☑☒✓✔✗✘✅❌⬜□■".unicodeScalars)
}
