import Encodings
import MovieModel

/// Lists of names as cells spell them.
enum NameList {
    /// Calls `body` with each name in `Drama|Romance`, `Drama, Romance` or `[{'name': 'Drama'}]`.
    static func forEachName(in text: Bytes, _ body: (Bytes) -> Void) {
        if text.first == UInt8(ascii: "[") || text.first == UInt8(ascii: "{"), let list = elements(of: text) {
            for name in list.compactMap({ $0.string ?? $0["name"].string }) { name.withBytes(body) }
            return
        }
        let mayHaveRareSeparator = !text.isASCII || text.contains { $0 == "/" || $0 == "-" }
        if mayHaveRareSeparator, let names = splitAtRareSeparator(text.string) {
            for name in names { String(name).withBytes(body) }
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

    /// The people in `Ada Example and Ben Sample`, or in the `and Cy Model` that ends a list; nil for one person.
    static func people(joinedIn text: Bytes, mayShareSurname: Bool) -> [String]? {
        guard text.count(where: { $0 == .space }) >= 2 || text.hasPrefix("and ") else { return nil }
        let words = text.string.split(separator: " ")
        let names = words.split { conjunctions.contains($0) }
        guard names.joined().count < words.count, let last = names.last else { return nil }
        if names.count == 1 { return words.first == "and" || words.first == "&" ? [last.joined(separator: " ")] : nil }
        // "Ortega y Gasset" and "Bill Haley and His Comets" are one name each.
        guard last.count >= 2, !["the", "his", "her"].contains(last.first?.lowercased()) else { return nil }
        return names.map { name in
            let lacksSurname = mayShareSurname && name.count == 1 && givenNames.contains(name.joined().plain)
            return (name + (lacksSurname ? last.suffix(1) : [])).joined(separator: " ")
        }
    }

    /// Whether most of the names in a cell are genres.
    static func hasGenres(_ text: String) -> Bool {
        var verdicts: [Bool] = []
        func judge(_ name: Bytes) {
            // Some write "Horror Movies".
            let words = name.string.split(separator: " ").filter { word in
                !["film", "movie"].contains(where: word.lowercased().hasPrefix)
            }
            verdicts.append(Genres.isKnown(name.string) || Genres.isKnown(words.joined()))
        }
        text.withBytes { forEachName(in: $0, judge) }
        return verdicts.count { $0 } * 2 > verdicts.count
    }

    /// Numbers, and bare ids such as `Q859369` and `nm0000206`, are not names.
    static func isName(_ text: Bytes) -> Bool {
        guard !text.meansNoValue else { return false }
        guard text[text.count - 1].isDigit else { return !text.spells("(no genres listed)") && !text.equals("-") }
        let number = text.slice(from: text.hasPrefix("nm") ? 2 : text.hasPrefix("Q") ? 1 : 0)
        return !number.allSatisfy { $0.isDigit || $0 == "." }
    }

    /// Any other single word may be all of a name, and gets no surname made up for it.
    private static let givenNames: Vocabulary = """
        Adam, Albert, Alex, Allen, Andy, Anthony, Auguste, Ben, Benny, Bobby, Chris, Dan, Daniel, Danny, David, Ethan, \
        Jay, Jean-Pierre, Jen, Jerry, Joe, Joel, John, Jonathan, Josh, Lana, Larry, Lilly, Louis, Luc, Mark, Matt, Michael, \
        Paolo, Paul, Peter, Ross, Stephen, Timothy, Tom, Vittorio
        """

    private static let conjunctions: Set<Substring> = ["and", "&", "und", "et", "y"]

    /// Of a list, of an object that has names by their ids, or of one of Python's sets.
    private static func elements(of text: Bytes) -> [JSON]? {
        guard let json = JSON(parsing: text) else {
            return JSON(parsing: "[\(text.string.dropFirst().dropLast())]")?.elements
        }
        return json["name"].nonNull.map { [$0] } ?? json.elements + json.members.map(\.value)
    }

    /// The people in `Example, Ada & Sample, Ben`, each with the given name first.
    static func people(surnameFirstIn text: String) -> [String] {
        text.replacing(" and ", with: "&").split { "&;|/".contains($0) }.map { person in
            let parts = person.split(separator: ",", maxSplits: 1).map(\.trimmed)
            return parts.reversed().joined(separator: " ")
        }
    }

    /// Whether a column's names are written as in an index. Lists of full names rarely start with a single word.
    static func areSurnameFirst(_ values: [String]) -> Bool {
        values.count >= 2
            && values.mostly(0.7) { value in
                let parts = value.prefix { !"&;|/".contains($0) }.split(separator: ",")
                return parts.count == 2 && !parts[0].contains(" ") && parts[1].hasPrefix(" ")
                    && value.first?.isUppercase == true
            }
    }

    private static func splitAtRareSeparator(_ text: String) -> [Substring]? {
        if let separator = [" / ", "、", "，", " · "].first(where: { text.contains($0) }) {
            return text.split(separator: separator)
        }
        // A bare slash is also in "AC/DC" and "N/A", and in addresses.
        let hasNoLatinLetter = !text.utf8.contains(where: \.isLetter)
        if hasNoLatinLetter, text.contains("/") { return text.split(separator: "/") }
        guard !text.utf8.contains(where: ",|;".utf8.contains), !Genres.isKnown(text) else { return nil }
        let names = text.split(separator: text.contains("/") ? "/" : "-")
        return names.count > 1 && names.allSatisfy(Genres.isKnown) ? names : nil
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

    var meansNoValue: Bool {
        isBlank || (count <= 4 && (spells("null") || spells("nan") || spells("n/a") || equals("NA") || equals("None")))
    }
}
