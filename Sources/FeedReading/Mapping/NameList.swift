import Encodings

/// Lists of names as cells spell them.
enum NameList {
    /// Calls `body` with each name in `Drama|Romance`, `Drama, Romance` or `[{'name': 'Drama'}]`.
    static func forEachName(in text: Bytes, _ body: (Bytes) -> Void) {
        if text.first == UInt8(ascii: "["), let list = JSON(parsing: text) {
            for name in list.elements.compactMap({ $0.string ?? $0["name"].string }) { name.withBytes(body) }
            return
        }
        var separator = UInt8.comma
        for byte in text where byte == "|" || (byte == ";" && separator == .comma) { separator = byte }
        var start = 0
        var from = 0
        while let end = text.find(separator, from: from) {
            from = end + 1
            if separator == .comma, startsWithSuffix(text.slice(from: from).trimmed) { continue }
            body(text.slice(start, end))
            start = from
        }
        body(text.slice(from: start))
    }

    /// Bare ids such as `28`, `Q859369` and `nm0000206` are not names.
    static func isName(_ text: Bytes) -> Bool {
        guard !text.meansNoValue else { return false }
        guard text[text.count - 1].isDigit else { return !text.spells("(no genres listed)") }
        return text.slice(from: text.hasPrefix("nm") ? 2 : text.hasPrefix("Q") ? 1 : 0).wholeNumber == nil
    }

    /// The comma in "Sammy Davis, Jr." ends no name.
    private static func startsWithSuffix(_ text: Bytes) -> Bool {
        text.count >= 2 && text[1] == "r" && (text[0] == "J" || text[0] == "S")
            && (text.count == 2 || !text[2].isLetter)
    }
}

extension Bytes {
    /// Empty or `\N`, the only ways for a title to be missing: there are films called "Null" and "N/A".
    var isBlank: Bool { isEmpty || (count == 2 && self[0] == .backslash && self[1] == "N") }

    var meansNoValue: Bool { isBlank || (count <= 4 && (spells("null") || spells("nan") || spells("n/a"))) }
}
