import LinuxSystem
import SQLite

extension StoreWriter {
    /// Whether so much has gone that rewriting the store costs no more than removing it did. Less is simply reused.
    package func isWorthCompacting(afterRemoving listings: Int) throws -> Bool {
        let remaining = try connection.integer("SELECT sum(listings) FROM feed") ?? 0
        let pages = try connection.integer("PRAGMA page_count") ?? 0
        let freePages = try connection.integer("PRAGMA freelist_count") ?? 0
        return listings * 20 > remaining || freePages * 10 > pages
    }

    /// Gives the room of what has been removed back to the disk. Without room for two copies it does nothing.
    package func compact() throws {
        let size = FileSystem.size(path)
        if let free = FileSystem.freeSpace(at: path), free < 2 * size { return }
        defer { editor.tables.discard() }
        try connection.transaction(writing: true) {
            try connection.execute(
                """
                DELETE FROM genre_set WHERE id NOT IN (SELECT genre_set FROM movie WHERE genre_set IS NOT NULL);
                DELETE FROM genre_member WHERE genre_set NOT IN (SELECT id FROM genre_set);
                INSERT INTO title_search (title_search) VALUES ('optimize');
                INSERT INTO person_search (person_search) VALUES ('optimize');
                INSERT INTO name_search (name_search) VALUES ('optimize');
                """)
        }
        try connection.execute("VACUUM")
    }
}
