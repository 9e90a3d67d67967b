import Encodings
import SQLite

/// Tells whether a movie has an IMDb id already, for ids that are their listings' keys and so ascend.
///
/// It remembers the next id that is taken, so a first import of millions needs one look-up for each batch.
struct IMDbProbe {
    private let editor: CatalogueEditor

    private let nextTaken: ByteBuffer = ByteBuffer()

    init(editor: CatalogueEditor) { self.editor = editor }

    func isTaken(_ id: Bytes) throws -> Bool {
        if nextTaken.bytes.compare(id) < 0 {
            try editor.flushAdditions()
            let found = try editor.connection.one("SELECT min(imdb_id) FROM movie WHERE imdb_id >= ?", id) {
                $0.string(0)
            }
            nextTaken.removeAll()
            // A tilde sorts after every id.
            nextTaken.append(text: found.flatMap(\.self) ?? "~")
        }
        return nextTaken.bytes.equals(id)
    }

    /// Call this when an id may have been taken out of order.
    func forget() { nextTaken.removeAll() }
}
