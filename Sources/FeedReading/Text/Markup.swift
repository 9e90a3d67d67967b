import Encodings

/// Takes the text out of Markdown.
enum Markup {
    static func mayBeMarkdown(_ text: Bytes) -> Bool {
        text.hasPrefix("**") || text.hasPrefix("~~") || (text.first == UInt8(ascii: "[") && text.find("](") != nil)
    }

    /// The stressed or linked text at the start, what follows it, and the link. Nil if it starts with neither.
    static func parts(ofMarkdown markup: String) -> (label: String, rest: String, link: String?)? {
        for mark in ["**", "~~", "__", "*", "_", "`"] where markup.hasPrefix(mark) {
            let inside = markup.dropFirst(mark.count)
            // A lone asterisk may be part of a title, so the closing one has to end a word.
            guard let end = inside.firstRange(of: mark), end.lowerBound > inside.startIndex,
                inside[end.upperBound...].first?.isLetter != true
            else { continue }
            let label = String(inside[..<end.lowerBound])
            let linked = parts(ofLink: label)
            return (linked.map { $0.label + $0.rest } ?? label, String(inside[end.upperBound...]), linked?.link)
        }
        return parts(ofLink: markup)
    }

    private static func parts(ofLink text: String) -> (label: String, rest: String, link: String?)? {
        guard text.hasPrefix("["), let middle = text.firstRange(of: "]("),
            let end = closingBracket(in: text[middle.upperBound...])
        else { return nil }
        let label = String(text[..<middle.lowerBound].dropFirst()).replacing("**", with: "")
        return (label, String(text[end...].dropFirst()), String(text[middle.upperBound..<end]))
    }

    /// Wikipedia's addresses have brackets of their own.
    private static func closingBracket(in text: Substring) -> String.Index? {
        var depth = 1
        return text.firstIndex { character in
            if character == "(" { depth += 1 }
            if character == ")" { depth -= 1 }
            return depth == 0
        }
    }
}
