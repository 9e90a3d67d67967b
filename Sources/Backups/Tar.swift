import CArchive
import Encodings
import Glibc
import LinuxSystem
import MovieModel

/// Writes regular files to a tar, with libarchive.
final class TarWriter {
    private let archive: OpaquePointer? = archive_write_new()

    init(to file: File) throws {
        archive_write_set_format_pax_restricted(archive)
        // A name's bytes are kept as they are, whatever the locale.
        archive_write_set_options(archive, "hdrcharset=BINARY")
        guard archive_write_open_fd(archive, file.descriptor) == ARCHIVE_OK else { throw failure }
    }

    deinit { archive_write_free(archive) }

    /// Returns the digest of what it wrote. Of a file that grows meanwhile, that is its start.
    func add(_ file: File, as name: String) throws -> String {
        let entry = archive_entry_new()
        defer { archive_entry_free(entry) }
        var rest = try file.size()
        archive_entry_set_pathname(entry, name)
        archive_entry_set_mode(entry, ARCHIVE_REGULAR_FILE | 0o600)
        archive_entry_set_size(entry, Int64(rest))
        archive_entry_set_mtime(entry, time(nil), 0)
        guard archive_write_header(archive, entry) >= ARCHIVE_WARN else { throw failure }
        let digest = Digest()
        try file.forEachChunk { chunk in
            let bytes = chunk.slice(0, min(rest, chunk.count))
            guard archive_write_data(archive, bytes.baseAddress, bytes.count) == bytes.count else { throw failure }
            digest.update(bytes)
            rest -= bytes.count
        }
        guard rest == 0 else { throw Failure(.busy, "\(file.path) changed while it was read", hint: "Try again.") }
        return digest.text
    }

    func finish() throws {
        guard archive_write_close(archive) == ARCHIVE_OK else { throw failure }
    }

    private var failure: Failure { .system("cannot write the backup", errno: archive_errno(archive)) }
}

/// Reads the regular files of a tar, and passes over links and all else.
final class TarReader {
    private let archive: OpaquePointer? = archive_read_new()
    private let file: File

    init(_ file: File) throws {
        self.file = file
        archive_read_support_format_tar(archive)
        guard archive_read_open_fd(archive, file.descriptor, 64 << 10) == ARCHIVE_OK else { throw failure }
    }

    deinit { archive_read_free(archive) }

    /// Nil after the last.
    func nextName() throws -> String? {
        var entry: OpaquePointer?
        while case let status = archive_read_next_header(archive, &entry), status != ARCHIVE_EOF {
            guard status >= ARCHIVE_WARN else { throw failure }
            if archive_entry_filetype(entry) == ARCHIVE_REGULAR_FILE, let name = archive_entry_pathname(entry) {
                return String(cString: name)
            }
        }
        return nil
    }

    /// Copies the file that was named last, and returns its digest.
    func copy(to target: File) throws -> String {
        let digest = Digest()
        var buffer = [UInt8](repeating: 0, count: 128 << 10)
        while case let count = archive_read_data(archive, &buffer, buffer.count), count != 0 {
            guard count > 0 else { throw failure }
            try buffer[..<count].withUnsafeBufferPointer { bytes in
                try target.write(bytes)
                digest.update(bytes)
            }
        }
        return digest.text
    }

    private var failure: Failure {
        .damagedBackup(archive_error_string(archive).map { String(cString: $0) } ?? "bad data")
    }
}
