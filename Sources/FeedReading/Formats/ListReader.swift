import Encodings

/// The lines of a plain list, as records.
final class ListReader: RecordReader {
    private(set) var columns: [String]
    private(set) var line: Int = 0

    private let window: InputWindow
    private let layout: ListLayout
    private let arena: Arena = Arena()
    private var isFirst: Bool = true

    init(_ window: InputWindow, layout: ListLayout) {
        self.window = window
        self.layout = layout
        columns = ["title", "year", "link"] + (layout.isNumbered ? ["position"] : [])
    }

    func next(into record: Record) throws -> Bool {
        while let (text, length) = try window.peekLine() {
            let item = ListLine(text.slice(0, min(text.count, 4000)).string)
            window.consume(length)
            line += 1
            guard !item.isDecoration else { continue }
            arena.reset()
            record.reset()
            fill(record, from: item)
            isFirst = false
            return true
        }
        return false
    }

    private func add(_ text: String?, as name: String, to record: Record) {
        guard let text else { return }
        let column = columns.firstIndex(of: name) ?? columns.count
        if column == columns.count { columns.append(name) }
        record.append(Record.Cell(arena.copy(text)), column: column)
    }

    private func fill(_ record: Record, from item: ListLine) {
        if layout.isOtherFile(item) {
            record.isOfOtherThing = true
        } else if isFirst, item.whole == layout.habits.heading {
            record.defect =
                "this first line is unlike the others, and is taken for a heading; if it is a film, write it as they are"
        } else if let content = layout.content(of: item) {
            add(content.title, as: "title", to: record)
            add(content.year.map(String.init), as: "year", to: record)
            for link in content.links { add(link, as: "link", to: record) }
            add(layout.position(of: item).map(String.init), as: "position", to: record)
            let notes = layout.notes(of: item)
            let isDiary = layout.habits.days == .viewings
            add(notes.day, as: isDiary ? "date watched" : "date", to: record)
            add(notes.rating, as: isDiary ? "my rating" : "rating", to: record)
            add(item.isTicked || notes.isTicked ? "yes" : nil, as: "is seen", to: record)
        } else {
            record.defect =
                "the line is not numbered, bulleted or indented as the films are; if it is one, write it as they are"
        }
    }
}
