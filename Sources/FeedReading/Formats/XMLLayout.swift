import Configuration
import Encodings
import MovieModel

/// Which elements of an XML file are its records.
package struct XMLLayout {
    enum Records: Equatable {
        /// The items of RSS, or the entries of Atom.
        case feedItems
        /// The elements whose path ends so.
        case elements([String])
    }

    let records: Records
    /// The root's prefix with its colon, which is left out of every name.
    let prefix: String

    init(_ window: InputWindow, settings: FeedSettings) throws {
        let opening = try window.peek(400).string.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        let survey = Survey()
        let stream = try XMLStream(window, forgivesHTMLEntities: true)
        while !stream.isDone, stream.bytesRead < InputWindow.maximumRecordSize, !survey.hasSeenEnough {
            try stream.parseMore(for: survey)
        }
        prefix = survey.prefix
        if survey.isFeed || (survey.elements.isEmpty && !stream.isDone) {
            records = .feedItems
            return
        }
        let wanted = settings.records?.split(separator: ".").map(String.init)
        let chosen = wanted.map { path in survey.elements.first { $0.path.suffix(path.count) == path[...] } }
        guard let element = chosen ?? Self.likeliest(of: survey.elements, settings: settings) else {
            throw Failure(
                .notAFeed,
                "the XML has no records of films\(settings.records.map { " at \($0)" } ?? ""); it says: "
                    + opening.printable.prefix(240),
                hint:
                    "If that is the server's error, check the url and the key. Else name the element with records = PATH."
            )
        }
        // Films may stand under several parents, while any other element may be a list's own too.
        records = .elements(wanted ?? (element.isNamedFilm ? element.path.suffix(1) : element.path))
    }

    /// An element that is named after a film, else the one with the most fields, else one that repeats.
    private static func likeliest(of elements: [Survey.Element], settings: FeedSettings) -> Survey.Element? {
        let candidates = elements.compactMap { element -> (element: Survey.Element, rank: (Int, Int, Int))? in
            if element.kind?.isFilm == false, element.path.count > 1 { return nil }
            let isNamedFilm = element.isNamedFilm
            let names = element.names.isEmpty ? Array(element.path.suffix(1)) : element.names
            let fields = Set(names.flatMap { ColumnNames.fields(for: $0, settings: settings, allowingVague: false) })
            let identifies = fields.contains(where: \.identifies)
            let repeats = element.count > 1
            // An error has a title too, but no year or id.
            let isFilm =
                identifies
                && (repeats
                    ? !element.names.isEmpty : !fields.isDisjoint(with: [.year, .releaseDate, .imdbID, .tmdbID]))
            guard isNamedFilm || isFilm || (repeats && element.names.count > 1) else { return nil }
            let standing = (isNamedFilm ? 4 : 0) + (isFilm ? 2 : 0) + (repeats ? 1 : 0)
            return (element, (standing, isFilm ? fields.count : 0, -element.path.count))
        }
        return candidates.sorted { $0.rank > $1.rank }.first?.element
    }
}

/// Counts the elements near the top of a file, and notes the names of their attributes and children.
private final class Survey: XMLListener {
    struct Element {
        let path: [String]
        var count: Int = 0
        var names: [String] = []
        var hasText: Bool = false

        var kind: Kind? { if case .title(let kind)? = Subject(word: path.last ?? "") { kind } else { nil } }

        /// False for `<movies>`, which has nothing but the elements that are.
        var isNamedFilm: Bool {
            guard kind != nil, path.last?.lowercased().hasSuffix("s") == false else { return false }
            let isOneOfSeveral = count > 1 && (hasText || !names.isEmpty)
            return isOneOfSeveral || names.count > 1 || names.map(\.plain) == ["title"] || (path.count == 2 && hasText)
        }
    }

    private(set) var elements: [Element] = []
    private(set) var prefix: String = ""
    private var places: [[String]: Int] = [:]
    private var path: [String] = []
    private var seen: Int = 0

    var isFeed: Bool { ["rss", "feed", "RDF"].contains(elements.first?.path.first) }
    var hasSeenEnough: Bool { isFeed || seen > 20_000 }

    func start(_ qualified: String, attributes: [(name: String, value: String)], line: Int) {
        if seen == 0, let colon = qualified.firstIndex(of: ":") { prefix = String(qualified[...colon]) }
        seen += 1
        let name = String(qualified.trimmingPrefix(prefix))
        note(name)
        path.append(name)
        if places[path] == nil, path.count <= 6, elements.count < 500 {
            places[path] = elements.count
            elements.append(Element(path: path))
        }
        if let place = places[path] { elements[place].count += 1 }
        for attribute in attributes { note(attribute.name) }
    }

    func characters(_ text: Bytes) {
        if !text.trimmed.isEmpty, let place = places[path] { elements[place].hasText = true }
    }

    func end() { _ = path.popLast() }

    private func note(_ name: String) {
        guard let place = places[path], elements[place].names.count < 100, !elements[place].names.contains(name) else {
            return
        }
        elements[place].names.append(name)
    }
}
