import Encodings

/// The lines of a plain list, as records.
final class ListReader: RecordReader {
    let columns: [String]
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

    private func fill(_ record: Record, from item: ListLine) {
        if layout.isOtherFile(item) {
            record.isOfOtherThing = true
        } else if isFirst, item.whole == layout.habits.heading {
            record.defect =
                "this first line is unlike the others, and is taken for a heading; if it is a film, write it as they are"
        } else if let content = layout.content(of: item) {
            record.append(Record.Cell(arena.copy(content.title)), column: 0)
            if let year = content.year { record.append(Record.Cell(arena.copy(String(year))), column: 1) }
            for link in content.links { record.append(Record.Cell(arena.copy(link)), column: 2) }
            if let position = layout.position(of: item) {
                record.append(Record.Cell(arena.copy(String(position))), column: 3)
            }
        } else {
            record.defect =
                "the line is not numbered, bulleted or indented as the films are; if it is one, write it as they are"
        }
    }
}
