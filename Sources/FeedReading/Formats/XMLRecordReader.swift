import Encodings
import MovieModel

/// The records of an XML file, with a column for each element (`title`) and attribute (`year`, `link.href`).
///
/// An element with a `Qualifier` has its cells a second time, as in `uniqueid[imdb]`.
final class XMLRecordReader: RecordReader, XMLListener {
    private struct Item {
        let line: Int
        var cells: [(column: Int, text: String)] = []
        var unreadPaths: Int = 0
    }

    private struct OpenElement {
        /// Its column, and then its qualified one if it has any.
        let paths: [String]
        let textStart: Int
        var hasChildren: Bool = false
        /// Whether it has text outside its children, which are then markup.
        var hasOwnText: Bool = false
    }

    private let stream: XMLStream
    private let layout: XMLLayout
    private let arena: Arena = Arena()
    /// The elements that are open around the item, and the item's own.
    private var outside: [String] = []
    private var item: Item?
    private var open: [OpenElement] = []
    private let text: ByteBuffer = ByteBuffer()
    private var finished: ArraySlice<Item> = []
    private var bytesAtLastItem: Int = 0
    private var columnsByName: [String: Int] = [:]
    private(set) var columns: [String] = []
    private(set) var line: Int = 0

    init(_ window: InputWindow, layout: XMLLayout) throws {
        self.layout = layout
        stream = try XMLStream(
            window, forgivesHTMLEntities: layout.records == .feedItems)
    }

    func next(into record: Record) throws -> Bool {
        while finished.isEmpty, !stream.isDone {
            guard stream.bytesRead - bytesAtLastItem < InputWindow.maximumRecordSize else {
                throw Failure.recordTooLarge
            }
            try stream.parseMore(for: self)
        }
        guard let item = finished.popFirst() else { return false }
        line = item.line
        arena.reset()
        record.reset()
        for (column, text) in item.cells { record.append(Record.Cell(arena.copy(text)), column: column) }
        if item.unreadPaths > 0 { record.noteUnreadPaths(atTop: item.unreadPaths) }
        return true
    }

    func start(_ qualified: String, attributes: [(name: String, value: String)], line: Int) {
        let name = String(qualified.trimmingPrefix(layout.prefix))
        guard item != nil else { return startOutside(name, attributes: attributes, line: line) }
        var paths = open.last?.paths.map { "\($0).\(name)" } ?? [name]
        let qualifier = attributes.lazy.filter { Qualifier.isKey($0.name) }.compactMap {
            $0.value.withBytes(Qualifier.init)
        }.first
        if let qualifier, paths.count == 1 { paths.append(paths[0] + qualifier.suffix) }
        if open.isEmpty { text.removeAll() } else { open[open.count - 1].hasChildren = true }
        open.append(OpenElement(paths: paths, textStart: text.count))
        for path in paths {
            for attribute in attributes { add(attribute.value, at: "\(path).\(attribute.name)") }
        }
    }

    func characters(_ characters: Bytes) {
        guard item != nil else { return }
        text.append(characters)
        if !open.isEmpty, !characters.trimmed.isEmpty { open[open.count - 1].hasOwnText = true }
    }

    func end() {
        if let element = open.popLast() {
            // In a feed, deeper elements are markup, whose text is part of the element around them.
            if layout.records == .feedItems ? open.count < 3 : element.hasOwnText || !element.hasChildren {
                let value = text.bytes.slice(from: element.textStart).trimmed.string
                for path in element.paths { add(value, at: path) }
            }
            if open.isEmpty { text.removeAll() }
            return
        }
        let name = outside.popLast()
        // What is outside any record is not kept, and so needs no limit.
        bytesAtLastItem = stream.bytesRead
        if layout.records != .feedItems, item != nil, let name, !text.bytes.trimmed.isEmpty {
            add(text.bytes.trimmed.string, at: name)
        }
        if let item = item.take() { finished.append(item) }
    }

    private func startOutside(_ name: String, attributes: [(name: String, value: String)], line: Int) {
        outside.append(name)
        let isRecord =
            switch layout.records {
            case .feedItems: name == "item" || name == "entry"
            case .elements(let path): outside.suffix(path.count) == path[...]
            }
        guard isRecord else { return }
        item = Item(line: line)
        text.removeAll()
        for attribute in attributes where layout.records != .feedItems { add(attribute.value, at: attribute.name) }
    }

    private func add(_ value: String, at path: String) {
        if columnsByName[path] == nil, columns.count < Record.maximumColumns {
            columnsByName[path] = columns.count
            columns.append(path)
        }
        guard !value.isEmpty else { return }
        if let column = columnsByName[path] { item?.cells.append((column, value)) } else { item?.unreadPaths += 1 }
    }
}
