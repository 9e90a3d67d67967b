import Encodings
import MovieModel

/// The text under which a feed knows a record.
enum ListingKey {
    enum Form: UInt8 {
        /// A second record with this key is a duplicate.
        case unique
        /// The key is `Title|1999|`, and each record that has it adds its occurrence.
        case counted
    }

    private static var maximumLength: Int { 500 }

    /// Writes the key of the record that `mapper` has read; nil if it has nothing to be known by.
    static func write(for mapper: Mapper, to key: ByteBuffer) -> Form? {
        let values = mapper.values
        let chosen = values.plan.chosenKey.flatMap(values.text(column:))
        let idLike = { values.plan.idLikeKeys.lazy.compactMap(values.text(column:)).first }
        return write(for: mapper.facts, chosen: chosen, idLike: idLike, to: key)
    }

    /// `chosen` and `idLike` are the values of the columns that can be a key.
    static func write(for facts: Facts, chosen: Bytes? = nil, idLike: () -> Bytes? = { nil }, to key: ByteBuffer)
        -> Form?
    {
        key.removeAll()
        if let chosen {
            append(chosen, to: key)
        } else if let imdb = facts.ids.imdb {
            imdb.write(to: key)
        } else if let tmdb = facts.ids.tmdb {
            key.append("tmdb:")
            key.append(decimal: tmdb)
        } else if let wikidata = facts.ids.wikidata {
            key.append("Q")
            key.append(decimal: wikidata)
        } else if let id = idLike() {
            append(id, to: key)
        } else if let title = facts.title {
            append(title, to: key, replacingBars: true)
            key.append("|")
            if let year = facts.year { key.append(decimal: year) }
            key.append("|")
            return .counted
        }
        return key.isEmpty ? nil : .unique
    }

    /// Appends 1 to 9, then a10 to a99, then b100, so that occurrences sort as they are counted.
    static func append(occurrence: Int, to key: ByteBuffer) {
        if occurrence > 9 { key.append(UInt8(ascii: "a") + UInt8(occurrence.digitCount - 2)) }
        key.append(decimal: occurrence)
    }

    private static func append(_ text: Bytes, to key: ByteBuffer, replacingBars: Bool = false) {
        guard text.count <= maximumLength else { return key.append(text: "#" + Digest.of(text.string)) }
        for byte in text { key.append(replacingBars && byte == "|" ? UInt8(ascii: "/") : max(byte, .space)) }
    }
}
