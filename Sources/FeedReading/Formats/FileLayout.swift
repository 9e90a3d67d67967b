import Configuration
import Encodings
import MovieModel

/// A file's format, told from its content, and all that a reader needs to know of it.
package enum FileLayout {
    case json(JSONLayout)
    case table(TableLayout)
    case xml

    /// How much of a file decides its format.
    static var headSize: Int { 64 << 10 }

    package init(_ window: InputWindow, settings: FeedSettings) throws {
        let head = try window.peek(Self.headSize)
        let text = head.trimmed
        guard !text.isEmpty else { throw Failure(.emptyResponse, "the file is empty", hint: Failure.mayMendItself) }
        guard !Self.isWebPage(text) else {
            throw Failure(
                .notAFeed, "this is an HTML page, not a feed",
                hint: "Check the url, and whether the site wants a sign-in or a key.")
        }
        guard head.prefix(512).count(where: { $0 < .tab }) < 16 else {
            throw Failure(.notAFeed, "this is binary data, not a feed", hint: "Use JSON, CSV, TSV, RSS or Atom.")
        }
        switch settings.format ?? (text[0] == "<" ? .rss : Self.isJSON(text) ? .json : .csv) {
        case .rss: self = .xml
        case .json, .jsonl: self = .json(try JSONLayout(window, settings: settings))
        case .csv, .tsv: self = .table(try TableLayout(head: head, settings: settings))
        }
    }

    package var format: FeedSettings.Format {
        switch self {
        case .json(let layout): layout.shape == .lines ? .jsonl : .json
        case .table(let layout): layout.delimiter == .tab ? .tsv : .csv
        case .xml: .rss
        }
    }

    package func reader(for window: InputWindow) throws -> any RecordReader {
        switch self {
        case .json(let layout): try JSONRecordReader(window, shape: layout.shape)
        case .table(let layout): try TableReader(window, layout: layout)
        case .xml: try XMLFeedReader(window)
        }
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
        cursor.open()
        guard opener == "[", let next = try? cursor.peek(), next.isLetter else { return true }
        return (try? cursor.scalar()) != nil
    }
}
