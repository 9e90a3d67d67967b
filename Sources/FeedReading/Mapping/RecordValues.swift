import Encodings
import MovieModel

/// A record's cells as a plan sees them: trimmed, unescaped, and without those that mean no value.
final class RecordValues {
    struct Value {
        let text: Bytes
        let isJSONNumber: Bool
    }

    let record: Record
    /// Holds text that had to be rewritten, until the next record.
    let arena: Arena = Arena()
    var plan: ColumnPlan { didSet { slots.update(repeating: nil) } }
    private let buffer: ByteBuffer = ByteBuffer()
    private let slots: UnsafeMutableBufferPointer<Value?> = .allocate(capacity: Field.limit)

    init(record: Record, plan: ColumnPlan) {
        self.record = record
        self.plan = plan
        slots.initialize(repeating: nil)
    }

    deinit { slots.deallocate() }

    /// Takes in the record that has just been read.
    func load() {
        arena.reset()
        for source in plan.sources { slots[source.field.rawValue] = nil }
        for source in plan.sources where slots[source.field.rawValue] == nil {
            guard let cell = record[source.column], let text = text(of: cell) else { continue }
            let isMissing = source.field == .title || source.field == .originalTitle ? text.isBlank : text.meansNoValue
            if !isMissing { slots[source.field.rawValue] = Value(text: text, isJSONNumber: cell.form == .number) }
        }
    }

    /// The value in the field's best column that has one.
    subscript(field: Field) -> Value? { slots[field.rawValue] }

    func text(column: Int) -> Bytes? { record[column].flatMap(text).flatMap { $0.meansNoValue ? nil : $0 } }

    /// Every value of a column, which in JSON and XML can have several.
    func forEachText(in column: Int, _ body: (Bytes) -> Void) {
        var next = record[column]
        while let cell = next {
            next = record.cell(after: cell)
            if let text = text(of: cell), !text.meansNoValue { body(text) }
        }
    }

    var meetsConditions: Bool {
        plan.conditions.allSatisfy { _, columns, values in
            columns.flatMap(cells).compactMap(text).contains { values.contains($0.string.lowercased()) }
        }
    }

    func has(_ plainName: String) -> Bool { plan.columns(named: plainName).contains { record[$0] != nil } }

    func texts(named plainName: String) -> [String] {
        plan.columns(named: plainName).flatMap(cells).compactMap(text).map(\.string)
    }

    /// Of the JSON array in that column.
    func elements(named plainName: String) -> [JSON] {
        plan.columns(named: plainName).compactMap { record[$0] }.filter { $0.form == .container }
            .flatMap { JSON(parsing: $0.bytes)?.elements ?? [] }
    }

    /// Calls `body` with each name in the list field's best column that has any.
    func forEachName(in field: Field, _ body: (Bytes) -> Void) {
        guard plan.has(field) else { return }
        var found = false
        func offer(_ candidate: Bytes) {
            guard case let name = candidate.trimmed, NameList.isName(name) else { return }
            found = true
            body(name.composed(in: arena))
        }
        func offerEach(in text: Bytes) {
            let people =
                field.isOfPeople ? NameList.people(joinedIn: text.trimmed, mayShareSurname: field == .directors) : nil
            guard let people else { return offer(text) }
            for person in people { person.withBytes(offer) }
        }
        for index in plan.range(of: field) {
            let source = plan.sources[index]
            if found, !source.continuesList { continue }
            forEachText(in: source.column) { cell in
                guard !cell.equals("true"), !cell.equals("false") else { return }
                let text = cell.decodingEntities(in: arena)
                if source.hasSurnamesFirst {
                    for person in NameList.people(surnameFirstIn: text.string) { person.withBytes(offer) }
                } else if source.isElement {
                    offer(text)
                } else {
                    NameList.forEachName(in: text, offerEach)
                }
            }
        }
    }

    /// The `extra.*` columns as a JSON object, with the types that the feed gave them.
    var extra: Bytes? {
        guard !plan.extras.isEmpty else { return nil }
        let members = plan.extras.compactMap { name, column, isElement -> JSON.Member? in
            let values = cells(column).compactMap { cell -> JSON? in
                if cell.form != .text, cell.form != .escapedText { return JSON(parsing: cell.bytes) }
                return text(of: cell).flatMap { $0.meansNoValue ? nil : .string($0.string) }
            }
            return values.first.map { JSON.Member(name, isElement || values.count > 1 ? .array(values) : $0) }
        }
        return members.isEmpty ? nil : arena.copy(JSON.object(members).text)
    }

    private func cells(_ column: Int) -> [Record.Cell] {
        record[column].map { Array(sequence(first: $0, next: record.cell(after:))) } ?? []
    }

    private func text(of cell: Record.Cell) -> Bytes? {
        let text = cell.text(unescapingIn: buffer)
        return cell.form == .escapedText ? text.map(arena.copy) : text
    }
}
