import Configuration
import Encodings
import MovieModel

/// Where the records are in a JSON file.
package struct JSONLayout {
    package enum Shape: Equatable {
        /// An array at the top, or under these keys.
        case array([String])
        /// The values of the object at the top, or under these keys.
        case members([String])
        /// One value after another.
        case lines
        /// The whole file is one record.
        case single

        var path: [String]? {
            switch self {
            case .array(let path), .members(let path): path
            case .lines, .single: nil
            }
        }
    }

    package private(set) var shape: Shape = .array([])
    /// The whole numbers at the top of the file, where a page says which one it is.
    private(set) var topNumbers: [String: Int] = [:]

    private struct List {
        let path: [String]
        let isEmpty: Bool
        /// Whether its first element names a title or an id.
        let isOfFilms: Bool
        /// Whether that has a value such as only a film's record would.
        let mayBeOfFilms: Bool
    }

    private var lists: [List] = []
    /// The objects whose members are all films, such as one that has them by their ids.
    private var collections: [[String]] = []
    private var plainKeys: [String] = []
    private var listsErrors: Bool = false

    private static let listNames: Set<String> = [
        "results", "items", "movies", "films", "data", "records", "entries", "list", "parts", "docs", "hits", "rows",
        "search", "titles", "edges", "bindings", "metadata",
    ]

    package init(_ window: InputWindow, settings: FeedSettings) throws {
        guard settings.format != .jsonl else {
            shape = .lines
            return
        }
        let opening = try window.peek(400).trimmed.string
        let looksLikeLines = try Self.looksLikeLines(window.peek(FileLayout.headSize))
        let wanted = settings.records?.replacing("[]", with: "").split(separator: ".").map(String.init)
        let stream = JSONStream(window)
        if try stream.peek() == UInt8(ascii: "["), wanted?.isEmpty ?? true { return }
        if looksLikeLines, wanted == nil {
            shape = .lines
            return
        }
        try survey(stream, path: [], settings: settings)
        if wanted != nil || lists.contains(where: \.isOfFilms) { try stream.expectEnd() }
        if try stream.peek() != nil {
            shape = .lines
        } else if let shape = wanted.map(shape(at:)) ?? likeliestShape(settings) {
            self.shape = shape
        } else {
            let arrays = lists.prefix(8).map { $0.path.joined(separator: ".") }.joined(separator: ", ").printable
            throw Failure(
                .notAFeed,
                "the JSON has no list of records\(settings.records.map { " at \($0)" } ?? ""); it says: "
                    + opening.split(whereSeparator: \.isWhitespace).joined(separator: " ").printable.prefix(240),
                hint: arrays.isEmpty
                    ? "If that is the server's error, check the url and the key."
                    : "If one of its arrays (\(arrays)) holds the films, name it with records = PATH.")
        }
    }

    /// Two lines that each start an object, so that even a broken first line does not hide the format.
    private static func looksLikeLines(_ head: Bytes) -> Bool {
        let text = head.trimmed
        let first = text.slice(0, text.lineEnd(from: 0))
        guard first.first == UInt8(ascii: "{"), let last = first.trimmed.last, last != "[", last != ":", last != ","
        else { return false }
        // An open bracket may be that of the list itself.
        guard !first.contains(UInt8(ascii: "[")) || JSON(parsing: first) != nil else { return false }
        return text.slice(from: first.count).trimmed.first == UInt8(ascii: "{")
    }

    private func shape(at path: [String]) -> Shape? {
        lists.contains { $0.path == path } ? .array(path) : collections.contains(path) ? .members(path) : nil
    }

    private func likeliestShape(_ settings: FeedSettings) -> Shape? {
        func isWellKnown(_ path: [String]) -> Bool { Self.listNames.contains(path.last?.lowercased() ?? "") }
        let fields = Set(plainKeys.flatMap { ColumnNames.fields(for: $0, settings: settings, allowingVague: false) })
        let isError =
            listsErrors
            || plainKeys.contains { ["error", "status_message", "detail", "message"].contains($0.lowercased()) }
        let isFilm = fields.contains(where: \.identifies) && !isError
        let topList = lists.first { $0.path.count == 1 && isWellKnown($0.path) && $0.isOfFilms }
        // A collection has an original name too, but no date.
        let hasEmptyList = lists.contains { $0.path.count == 1 && isWellKnown($0.path) && $0.isEmpty }
        let marksOfFilm: Set<Field> =
            hasEmptyList ? [.year, .releaseDate, .imdbID] : [.year, .releaseDate, .imdbID, .originalTitle]
        if isFilm, topList == nil, !fields.isDisjoint(with: marksOfFilm) { return .single }
        if topList == nil, let path = collections.last,
            !lists.contains(where: { $0.isOfFilms && !$0.path.starts(with: path) })
        {
            return .members(path)
        }
        let list =
            topList ?? lists.first { isWellKnown($0.path) && $0.isOfFilms }
            ?? lists.first { $0.path.count == 1 && isWellKnown($0.path) && $0.isEmpty && !isError }
            ?? lists.first(where: \.isOfFilms) ?? lists.first { isWellKnown($0.path) && $0.mayBeOfFilms }
            ?? lists.first { isWellKnown($0.path) && !isError }
        if let list { return .array(list.path) }
        if isFilm, !plainKeys.contains("status") { return .single }
        return isError ? nil : lists.first(where: \.mayBeOfFilms).map { .array($0.path) }
    }

    /// Walks the objects around the records, noting each array.
    ///
    /// Returns whether the value is an object that has a film's title or id.
    @discardableResult
    private mutating func survey(_ stream: JSONStream, path: [String], settings: FeedSettings) throws -> Bool {
        let opener = try stream.peek() ?? 0
        var isFirst = true
        if opener == "{", path.count < 8 {
            return try surveyObject(stream, path: path, settings: settings)
        } else if opener == "[" {
            var signs = (names: false, values: false)
            try stream.open()
            while try stream.hasElement(isFirst: isFirst) {
                let element = try stream.value()
                if isFirst { signs = Self.signsOfFilm(in: element, settings: settings) }
                isFirst = false
            }
            // The errors of a JSON API have titles too.
            let isOfErrors = path.contains { ["error", "errors"].contains($0.lowercased()) }
            if isOfErrors, !isFirst { listsErrors = true }
            if !isOfErrors, lists.count < 200 {
                lists.append(List(path: path, isEmpty: isFirst, isOfFilms: signs.names, mayBeOfFilms: signs.values))
            }
        } else {
            let number = try stream.value().wholeNumber
            guard path.count == 1, plainKeys.count < 200 else { return false }
            plainKeys.append(path[0])
            topNumbers[path[0]] = number
        }
        return false
    }

    private mutating func surveyObject(_ stream: JSONStream, path: [String], settings: FeedSettings) throws -> Bool {
        var members = 0
        var films = 0
        var isFilm = false
        try stream.open()
        while let key = try stream.nextKey(isFirst: members == 0) {
            members += 1
            // After so many films, the other members are sure to be films too.
            guard films < 20 || films < members - 1 else {
                try stream.skipValue()
                films += 1
                continue
            }
            let name = String(key.prefix(200))
            if try survey(stream, path: path + [name], settings: settings) { films += 1 }
            isFilm = isFilm || (members < 100 && Self.identifies(name, settings: settings))
        }
        if members > 1, films == members, collections.count < 200 { collections.append(path) }
        return isFilm
    }

    private static func identifies(_ column: String, settings: FeedSettings) -> Bool {
        ColumnNames.fields(for: column, settings: settings, allowingVague: false).contains(where: \.identifies)
    }

    private static func signsOfFilm(in element: Bytes, settings: FeedSettings) -> (names: Bool, values: Bool) {
        let record = Record()
        guard let reader = try? JSONRecordReader(InputWindow(MemorySource(element), capacity: 4096), shape: .single),
            (try? reader.next(into: record)) == true
        else { return (false, false) }
        let isNamed = reader.columns.contains { column in
            identifies(column, settings: settings) || identifies(ColumnNames.unwrapped(column), settings: settings)
        }
        let values = record.cells.prefix(200).filter { $0.form != .container }.map(\.bytes.string)
        let hasYear = record.defect == nil && values.count > 1 && values.contains(where: ValueShape.year.fits)
        return (
            isNamed || Provider(ofColumns: reader.columns) != nil,
            hasYear || values.contains { ValueShape.imdbID.fits($0) || ValueShape.titleWithYear.fits($0) }
        )
    }
}
