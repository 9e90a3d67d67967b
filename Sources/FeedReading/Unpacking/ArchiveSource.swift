import CArchive
import Encodings
import Glibc
import LinuxSystem
import MovieModel

/// Unpacks a zip's member, or an xz, zstd or bzip2 stream, with libarchive.
final class ArchiveSource: ByteSource {
    private let archive: OpaquePointer? = archive_read_new()
    private let file: File
    private let onProgress: @Sendable (_ offset: Int) -> Void

    init(path: String, packing: Packing, onProgress: @escaping @Sendable (Int) -> Void = { _ in }) throws {
        file = try File(reading: path)
        self.onProgress = onProgress
        if packing == .zip {
            // The streaming reader would accept a file that is cut short.
            archive_read_support_format_zip_seekable(archive)
        } else {
            archive_read_support_filter_xz(archive)
            archive_read_support_filter_zstd(archive)
            archive_read_support_filter_bzip2(archive)
            archive_read_support_format_raw(archive)
            archive_read_support_format_empty(archive)
        }
        guard archive_read_open_fd(archive, file.descriptor, 64 << 10) == ARCHIVE_OK else { throw failure }
    }

    deinit { archive_read_free(archive) }

    /// Moves to the next member and returns its path; nil after the last.
    func nextMember() throws -> String? {
        // libarchive gives names in the thread's locale, and gives none that the locale cannot spell.
        let previous = uselocale(Self.utf8Locale)
        defer { uselocale(previous) }
        var entry: OpaquePointer?
        let status = archive_read_next_header(archive, &entry)
        guard status != ARCHIVE_EOF else { return nil }
        guard status >= ARCHIVE_WARN else { throw failure }
        return archive_entry_pathname(entry).map { String(cString: $0) } ?? ""
    }

    func read(into buffer: WritableBytes) throws -> Int {
        // A wrong CRC is only a warning to libarchive, but that too is below zero.
        let count = archive_read_data(archive, buffer.baseAddress, buffer.count)
        guard count >= 0 else { throw failure }
        onProgress(Int(archive_filter_bytes(archive, -1)))
        return count
    }

    private var failure: Failure { .corrupt(archive_error_string(archive).map { String(cString: $0) } ?? "bad data") }

    // Safe to share because a locale never changes once it is made.
    private nonisolated(unsafe) static let utf8Locale: locale_t? = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)
}
