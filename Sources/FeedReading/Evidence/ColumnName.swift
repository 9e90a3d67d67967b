import Encodings
import MovieModel

/// What a column's name or path says.
struct ColumnName {
    /// Its plain form, and then ever simpler ones: `credits.cast[].person.name` ends as `cast`.
    private(set) var forms: [String]
    /// For `Star1` or `actor_2_name`, the plain form without the number.
    let unnumbered: String?
    private let words: Set<String>

    /// Whether it is a database's note about a record, such as `_score` or `_index`.
    let isBookkeeping: Bool

    var plain: String { forms[0] }

    init(_ path: String) {
        let whole = path.trimmed == "#" ? "position" : path.plain
        forms = [whole]
        let letters = whole.filter { !$0.isNumber }
        unnumbered = letters.count < whole.count ? letters : nil
        isBookkeeping = path.hasPrefix("_") && !path.contains(".") && whole != "id"
        words = Self.words(in: path)
        addForms(of: Self.withoutUnit(path).split(separator: ".")[...])
    }

    /// Whether one of its words is in the vocabulary. A long word also counts within a compound, such as `Filmtitel`.
    func mentions(_ vocabulary: Vocabulary) -> Bool {
        vocabulary.words.contains { words.contains($0) || ($0.utf8.count >= 5 && plain.contains($0)) }
    }

    private mutating func addForms(of components: ArraySlice<Substring>) {
        var parts = components
        while parts.count > 1, let first = parts.first, first == "_source" || Self.containers.contains(first.plain),
            !first.contains("[")
        {
            parts.removeFirst()
        }
        let isInArray = { (index: Int) in parts[..<index].contains { $0.contains("[") } }
        if let index = parts.firstIndex(where: { Qualifier(path: $0) != nil }), !isInArray(index),
            let qualifier = Qualifier(path: parts[index])
        {
            addForms(droppingLeavesOf: parts)
            parts = [qualifier.rawValue[...]] + parts[(index + 1)...]
        }
        addForms(droppingLeavesOf: parts)
    }

    private mutating func addForms(droppingLeavesOf components: ArraySlice<Substring>) {
        var parts = components.map(\.plain)
        while true {
            if case let form = parts.joined(), !forms.contains(form) { forms.append(form) }
            guard parts.count > 1, let leaf = parts.popLast(), Self.leaves.contains(leaf) else { return }
            // What is left of `movie.url` or `movies[].title` is no title.
            let rest = parts.joined()
            if ColumnNames.wrappers.contains(where: { rest == $0 || rest == $0 + "s" }) { return }
        }
    }

    /// Objects that only group a film's own values.
    private static let containers: Vocabulary = """
        info, details, detail, data, meta, metadata, attributes, fields, properties, general, basic, credits, \
        crew, people, ids, externalIds, externalId, providerIds, identifiers, links, art, images, media, @attributes
        """

    /// Members that only hold the value of the object around them.
    private static let leaves: Vocabulary = """
        value, text, plainText, rendered, name, fullName, displayName, tag, label, title, person, node, nodes, edges, \
        data, attributes, item, string, en, default, numberInt, numberLong, numberDouble, date, url, remoteUrl, src
        """

    private static let units: Vocabulary =
        "min, mins, minutes, in minutes, s, sec, secs, seconds, ms, of, out of, stars, en"

    /// `Runtime (mins)`, `Rating [0-10]` and `Score/100` lose their ends, and `Year (watched)` does not.
    private static func withoutUnit(_ path: String) -> Substring {
        guard let start = path.lastIndex(where: { "([/".contains($0) }), start > path.startIndex, !path.contains("[]")
        else { return path[...] }
        let letters = path[start...].plain.filter { !$0.isNumber }
        return letters.isEmpty || units.contains(letters) ? path[..<start] : path[...]
    }

    private static func words(in path: String) -> Set<String> {
        var spaced = ""
        for character in path {
            let startsWord = character.isUppercase && spaced.last?.isLowercase == true
            if startsWord || character.isNumber != spaced.last?.isNumber { spaced += " " }
            spaced.append(character)
        }
        let words = TitleWords()
        spaced.withBytes { words.split($0, readingNumerals: false) }
        // "IMDbRating" has no small letter before its second capital.
        return Set(words.strings + ["imdb", "tmdb"].filter { path.lowercased().contains($0) })
    }
}
