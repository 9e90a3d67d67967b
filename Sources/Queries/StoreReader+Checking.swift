import Catalogue
import Encodings
import LinuxSystem
import MovieModel
import SQLite

extension StoreReader {
    /// Whether a store is so large that opening it has not checked its pages.
    package static func isUnchecked(storeAt path: String) -> Bool { FileSystem.size(path) > StoreFile.fullCheckLimit }

    /// Reads every page, and throws if one is damaged.
    package func checkPages() throws { try connection.requireIntact(by: "quick_check") }

    /// Writes a copy of one snapshot to `path`, as a single file, and throws unless the copy is sound.
    package func backUp(to path: String) throws {
        do {
            let copy = try Connection(path: path, readOnly: false)
            try copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            try snapshot { try connection.copy(to: copy) }
        }
        try connection.execute("PRAGMA shrink_memory")
        let copy = try Connection(path: path, readOnly: false)
        copy.onProgress { Task.isCancelled }
        // The pages say that this is a WAL database, which a reader could open only beside two more files.
        try copy.execute("PRAGMA journal_mode = DELETE; PRAGMA cache_size = -8000")
        try copy.requireIntact(by: "integrity_check")
    }
}
