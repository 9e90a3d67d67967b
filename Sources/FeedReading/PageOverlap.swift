import Encodings

/// Tells whether a record came on two pages, in which case another was probably on none.
final class PageOverlap {
    private let keys: ExternalSort
    private let payload: ByteBuffer = ByteBuffer()

    init(scratchFolder: String) { keys = ExternalSort(folder: scratchFolder, memory: 1 << 20) }

    func note(_ key: Bytes, onPage page: Int) throws {
        payload.removeAll()
        payload.append(word: UInt64(page))
        try keys.add(key: key, payload: payload.bytes)
    }

    /// Nothing may be noted after this.
    func isFound() throws -> Bool {
        let sorted = try keys.sorted()
        let lastKey = ByteBuffer()
        var lastPage: UInt64 = 0
        while let item = try sorted.next() {
            let page = item.payload.word(at: 0)
            if page != lastPage, item.key.equals(lastKey.bytes) { return true }
            lastKey.removeAll()
            lastKey.append(item.key)
            lastPage = page
        }
        return false
    }
}
