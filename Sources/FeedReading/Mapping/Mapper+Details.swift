import Encodings
import ISOCodes
import MovieModel

extension Field {
    /// Whether it is one of the details that are read apart from every other field.
    var isPlain: Bool {
        uses.contains(.inDetailTable) && !identifies
            && ![.releaseDate, .overview, .posterURL, .certification].contains(self)
    }
}

/// Reads the details that stand alone, most of them by their form.
extension Mapper {
    func readPlain(_ field: Field) {
        switch (field, field.form) {
        case (.originalLanguage, _):
            // Where a file lists all that is spoken, the main language comes first.
            facts[text: field] = names(in: field).first.map { values.arena.copy($0) }
        case (.collection, _): facts[text: field] = values[field].flatMap { collection(in: $0.text) }
        case (_, .names): facts[text: field] = list(names(in: field))
        case (_, .day): facts[text: field] = readDay(field).map(values.arena.copy)
        case (_, .id): facts[number: field] = readID(field, \.idNumber)
        case (_, .number):
            facts[number: field] = read(field) { value throws(Unreadable) in
                try Numbers.count(value.text, isJSON: value.isJSONNumber)
            }
        default: facts[text: field] = values[field].map { cleaned($0.text) }
        }
    }

    private func readDay(_ field: Field) -> String? {
        read(field) { value throws(Unreadable) in
            guard let day = try PartialDate(DayCell(value.text).written, order: plan.dateOrders[field]).text else {
                throw Unreadable("is not a certain day; write it as 1999-03-31, or set date-order")
            }
            return day
        }
    }

    private func names(in field: Field) -> [String] {
        var names: [String] = []
        values.forEachName(in: field) { names.append($0.string) }
        return codes[field]?.codes(for: names) ?? names
    }

    private func list(_ names: [String]) -> Bytes? {
        names.isEmpty ? nil : values.arena.copy(names.distinct().json.text)
    }

    /// A name may have commas in it. Some tables have TMDB's whole object in the cell.
    private func collection(in text: Bytes) -> Bytes? {
        guard text.hasPrefix("{") else {
            return NameList.isName(text) && !text.spells("true") && !text.spells("false") ? cleaned(text) : nil
        }
        var name: Bytes?
        NameList.forEachName(in: values.arena.copy("[\(text.string)]")) { name = name ?? values.arena.copy($0) }
        return name
    }
}
