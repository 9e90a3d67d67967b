import Encodings
import MovieModel

/// Reads where a film is from, and where it can be seen.
extension Mapper {
    func readOriginAndOffers() {
        // Where a file lists all that is spoken, the main language comes first.
        facts.originalLanguage = names(in: .originalLanguage).first.map { values.arena.copy(Codes.language($0)) }
        facts.countries = list(names(in: .countries).map(Codes.country))
        facts.services = list(names(in: .services))
        facts.collection = values[.collection].flatMap { collection(in: $0.text) }
        facts.digitalDate = read(.digitalDate) { value throws(Unreadable) in
            guard let day = try PartialDate(value.text, order: settings.dateOrder).text else {
                throw Unreadable("is not a certain day; write it as 1999-03-31, or set date-order")
            }
            return values.arena.copy(day)
        }
    }

    private func names(in field: Field) -> [String] {
        var names: [String] = []
        values.forEachName(in: field) { names.append($0.string) }
        return names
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
