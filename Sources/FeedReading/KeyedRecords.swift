import Encodings
import MovieModel

/// A feed's records, on their way to being sorted by key.
final class KeyedRecords {
    struct Item {
        let key: Bytes
        let form: ListingKey.Form
        /// Its place among the feed's records.
        let ordinal: Int
        /// Nil for a rejected record.
        let encoded: Bytes?

        init(_ item: ExternalSort.Item) {
            var payload = ByteReader(item.payload)
            key = item.key
            form = ListingKey.Form(rawValue: UInt8(truncatingIfNeeded: payload.integer())) ?? .unique
            ordinal = payload.integer()
            encoded = payload.rest.isEmpty ? nil : payload.rest
        }
    }

    private let sort: ExternalSort
    private let payload: ByteBuffer = ByteBuffer()

    init(folder: String, memory: Int = ExternalSort.usualMemory) { sort = ExternalSort(folder: folder, memory: memory) }

    var count: Int { sort.count }

    func add(_ key: Bytes, form: ListingKey.Form, ordinal: Int, facts: Facts?) throws {
        payload.removeAll()
        payload.append(form.rawValue)
        payload.append(varint: UInt64(ordinal))
        facts?.encode(to: payload)
        try sort.add(key: key, payload: payload.bytes)
    }

    func sorted() throws -> SortedItems { try sort.sorted() }

    /// Hands over each in order, and with it the first record of its key, if that is another and must be the same film.
    func forEachItem(_ body: (Item, _ first: Bytes?) throws -> Void) throws {
        let items = try sorted()
        let key = ByteBuffer()
        let first = ByteBuffer()
        while let item = try items.next().map(Item.init) {
            if item.form == .unique, item.key.equals(key.bytes) {
                try body(item, first.bytes)
                continue
            }
            key.removeAll()
            key.append(item.key)
            first.removeAll()
            first.append(item.encoded ?? .empty)
            try body(item, nil)
        }
    }
}
