import CExpat
import Encodings
import MovieModel

/// The items of an RSS or Atom feed, with a column for each element (`title`) and attribute (`link.href`).
package final class XMLFeedReader: RecordReader {
    private struct Item {
        let line: Int
        var cells: [(column: Int, text: String)] = []
    }

    private let window: InputWindow
    // The text has been converted, whatever its declaration says.
    private let parser: XML_Parser? = XML_ParserCreate("UTF-8")
    private let arena: Arena = Arena()
    private var depth: Int = 0
    private var item: Item?
    /// The elements that are open inside the item, each with where its text begins.
    private var open: [(path: String, start: Int)] = []
    private let text: ByteBuffer = ByteBuffer()
    private var finished: ArraySlice<Item> = []
    private var bytesSinceItem: Int = 0
    private var failure: Failure?
    private var isDone: Bool = false
    private var columnsByName: [String: Int] = [:]
    package private(set) var columns: [String] = []
    package private(set) var line: Int = 0

    package init(_ window: InputWindow) throws {
        self.window = window
        while let first = try window.peek(1).first, first <= .space { window.consume(1) }
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetElementHandler(
            parser,
            { context, name, attributes in
                guard let name, var next = attributes else { return }
                var pairs: [(String, String)] = []
                while let key = next[0], let value = next[1] {
                    pairs.append((String(cString: key), String(cString: value)))
                    next += 2
                }
                reader(context)?.start(String(cString: name), attributes: pairs)
            }, { context, _ in reader(context)?.end() })
        XML_SetCharacterDataHandler(parser) { context, characters, length in
            guard let reader = reader(context), !reader.open.isEmpty else { return }
            reader.text.append(Bytes(characters, count: Int(length)))
        }
        // Feeds have no use for entities of their own, so refusing them all rules out every kind of expansion.
        XML_SetEntityDeclHandler(parser) { context, _, _, _, _, _, _, _, _ in
            reader(context)?.stop(.tooLarge, "the XML declares entities, which are never expanded")
        }
        XML_SetAttlistDeclHandler(parser) { context, _, _, _, _, _ in
            reader(context)?.stop(.tooLarge, "the XML declares attributes, which are never expanded")
        }
    }

    deinit { XML_ParserFree(parser) }

    package func next(into record: Record) throws -> Bool {
        while finished.isEmpty, !isDone { try parseMore() }
        guard let item = finished.popFirst() else { return false }
        line = item.line
        arena.reset()
        record.reset()
        for (column, text) in item.cells { record.append(Record.Cell(arena.copy(text)), column: column) }
        return true
    }

    private func parseMore() throws {
        let bytes = try window.peek(64 << 10)
        isDone = bytes.isEmpty
        bytesSinceItem += bytes.count
        guard bytesSinceItem <= InputWindow.maximumRecordSize else { throw Failure.recordTooLarge }
        let start = UnsafeRawPointer(bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
        guard XML_Parse(parser, start, Int32(bytes.count), isDone ? 1 : 0) == XML_STATUS_OK else {
            let place = "line \(XML_GetCurrentLineNumber(parser))"
            let cause = String(cString: XML_ErrorString(XML_GetErrorCode(parser)))
            throw failure
                ?? Failure(
                    isDone ? .cutShort : .malformed,
                    isDone ? "the XML ends early, at \(place)" : "the XML is broken at \(place): \(cause)",
                    hint: Failure.mayMendItself)
        }
        window.consume(bytes.count)
    }

    private func start(_ name: String, attributes: [(String, String)]) {
        depth += 1
        if depth == 1, !["rss", "feed", "RDF"].contains(name.split(separator: ":").last) {
            return stop(.notAFeed, "this XML is neither RSS nor Atom: it starts with \(name.quoted())")
        }
        guard depth <= 64, name.utf8.count < 200 else {
            return stop(.tooLarge, "the XML is nested more than 64 deep, or has an overlong name")
        }
        guard item != nil else {
            if name == "item" || name == "entry" { item = Item(line: Int(XML_GetCurrentLineNumber(parser))) }
            return
        }
        let path = open.last.map { "\($0.path).\(name)" } ?? name
        open.append((path, text.count))
        for (key, value) in attributes where !key.hasPrefix("xmlns") { add(value, at: "\(path).\(key.prefix(200))") }
    }

    private func end() {
        depth -= 1
        if let (path, start) = open.popLast() {
            // Deeper elements are markup, whose text is part of the element around them.
            if open.count < 3 { add(text.bytes.slice(from: start).trimmed.string, at: path) }
            if open.isEmpty { text.removeAll() }
        } else if let item {
            finished.append(item)
            self.item = nil
            bytesSinceItem = 0
        }
    }

    private func add(_ value: String, at path: String) {
        if columnsByName[path] == nil, columns.count < Record.maximumColumns {
            columnsByName[path] = columns.count
            columns.append(path)
        }
        if let column = columnsByName[path], !value.isEmpty { item?.cells.append((column, value)) }
    }

    private func stop(_ code: Failure.Code, _ message: String) {
        failure = failure ?? Failure(code, message, hint: Failure.checkWithPreview)
        XML_StopParser(parser, 0)
    }
}

private func reader(_ context: UnsafeMutableRawPointer?) -> XMLFeedReader? {
    context.map { Unmanaged<XMLFeedReader>.fromOpaque($0).takeUnretainedValue() }
}
