import Configuration
import Encodings
import MovieModel

/// A file's format, told from its content, and all that a reader needs to know of it.
package enum FileLayout {
    case json(JSONLayout)
    case table(TableLayout)
    case list(ListLayout)
    case xml(XMLLayout)

    /// How much of a file decides its format.
    static var headSize: Int { 64 << 10 }

    package init(_ window: InputWindow, settings: FeedSettings, after precedent: Precedent = Precedent()) throws {
        let head = try window.peek(Self.headSize)
        let text = head.trimmed
        guard !text.isEmpty else { throw Failure(.emptyResponse, "the file is empty", hint: Failure.mayMendItself) }
        guard !Self.isSpreadsheet(text) else {
            throw Failure(.notAFeed, "this is a table in HTML, or a spreadsheet in XML", hint: Failure.saveAsCSV)
        }
        guard !Self.isWebPage(text) else {
            throw Failure(
                .notAFeed, "this is an HTML page, not a feed",
                hint: "Check the url, and whether the site wants a sign-in or a key.")
        }
        let isXML = Self.isXML(head, settings: settings)
        guard isXML || head.prefix(512).count(where: { $0 < .tab }) < 16 else {
            throw Failure(
                .notAFeed, "this is binary data, not a feed",
                hint: "Use JSON, CSV, TSV, XML or plain text. For UTF-16, set encoding = utf-16le.")
        }
        switch settings.format ?? (isXML ? .xml : Self.isJSON(text) ? .json : .csv) {
        case .rss, .xml: self = .xml(try XMLLayout(window, settings: settings))
        case .json, .jsonl: self = .json(try JSONLayout(window, settings: settings))
        case .csv, .tsv: self = try Self.tableOrList(head, settings: settings, after: precedent)
        case .text: self = .list(ListLayout(head: head, after: precedent.list, mayHaveHeading: false))
        }
    }

    /// The feed's keys decide, or else a header with known names, or else the last import, and only then the values.
    private static func tableOrList(_ head: Bytes, settings: FeedSettings, after precedent: Precedent) throws
        -> FileLayout
    {
        let survey = try TableSurvey(head: head, settings: settings)
        let list = ListLayout(head: head, after: precedent.list, mayHaveHeading: settings.columns == nil)
        if let names = settings.columns {
            let isList = names.map(\.plain) == ["title"] && !survey.hasGivenDelimiter
            return isList ? .list(list) : .table(try survey.layout(naming: names))
        }
        if !survey.hasGivenDelimiter { try OtherText.refuse(list.filmLines) }
        // The lines of a numbered list can have commas in the same places, and a heading that reads as a header.
        let isPlainlyList = list.isPlainlyMarked && !survey.hasGivenDelimiter
        if let table = try survey.named(), !(table.delimiter.isEmpty && (isPlainlyList || precedent.list != nil)) {
            return .table(table)
        }
        if let table = try precedent.headerlessDelimiter.flatMap(survey.headerless) { return .table(table) }
        guard precedent.list == nil else { return .list(list) }
        if let table = try survey.inferred(onlyIfTabbed: isPlainlyList) { return .table(table) }
        let opening = head.slice(0, min(head.count, 400)).string.split(whereSeparator: \.isWhitespace)
        try list.requireFilms(opening: opening.joined(separator: " ").quoted(limit: 200))
        return .list(list)
    }

    package var format: FeedSettings.Format {
        switch self {
        case .json(let layout): layout.shape == .lines ? .jsonl : .json
        case .table(let layout): layout.delimiter == "\t" ? .tsv : .csv
        case .list: .text
        case .xml(let layout): layout.records == .feedItems ? .rss : .xml
        }
    }

    package func reader(for window: InputWindow) throws -> any RecordReader {
        switch self {
        case .json(let layout): try JSONRecordReader(window, shape: layout.shape)
        case .table(let layout): try TableReader(window, layout: layout)
        case .list(let layout): ListReader(window, layout: layout)
        case .xml(let layout): try XMLRecordReader(window, layout: layout)
        }
    }

    /// Whether its first character is an angle bracket, in any of the encodings that XML may come in unannounced.
    static func isXML(_ head: Bytes, settings: FeedSettings) -> Bool {
        if let format = settings.format { return format == .xml || format == .rss }
        let marksAndPadding: [UInt8] = [0xEF, 0xBB, 0xBF, 0xFE, 0xFF]
        return head.first { $0 > .space && !marksAndPadding.contains($0) } == UInt8(ascii: "<")
    }

    /// Sites hand out such files as `.xls`.
    private static func isSpreadsheet(_ text: Bytes) -> Bool {
        guard text.first == UInt8(ascii: "<") else { return false }
        let start = text.slice(0, min(text.count, 4096)).string.lowercased()
        let isPage = isWebPage(text) || start.hasPrefix("<table") || start.hasPrefix("<meta")
        return ["office:spreadsheet\"", "opendocument:xmlns"].contains(where: start.contains)
            || (isPage && start.contains("<tr") && !start.contains("<form"))
    }

    private static func isWebPage(_ text: Bytes) -> Bool {
        let start = text.slice(0, min(text.count, 1024)).string.lowercased()
        return start.hasPrefix("<") && !["<rss", "<feed", "<rdf"].contains(where: start.contains)
            && ["<!doctype html", "<html", "<head", "<body", "<h1", "<script"].contains(where: start.contains)
    }

    /// A table may start with a bracket too, as in `[Title]`, so the next token has to fit.
    private static func isJSON(_ text: Bytes) -> Bool {
        var cursor = JSONCursor(text)
        guard let opener = try? cursor.peek(), opener == "{" || opener == "[" else { return text.spells("null") }
        // A list's first box, ticked or not, is followed by a title.
        let isBox = ["[ ] ", "[] "].contains(where: text.slice(0, min(4, text.count)).string.hasPrefix)
        if isBox, text.find(.lineFeed) != nil { return false }
        cursor.open()
        guard opener == "[", let next = try? cursor.peek(), next.isLetter else { return true }
        return (try? cursor.scalar()) != nil
    }
}
