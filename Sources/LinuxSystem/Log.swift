import CLinux
import Encodings
import Glibc

/// Writes to the journal under systemd, and otherwise to standard error.
package struct Log: Sendable {
    private enum Priority: Int {
        case error = 3
        case warning = 4
        case info = 6
    }

    private let feed: String?
    private let run: Int?

    package init(feed: String? = nil, run: Int? = nil) {
        self.feed = feed
        self.run = run
    }

    package func info(_ message: String) { write(message, priority: .info) }
    package func warning(_ message: String) { write(message, priority: .warning) }
    package func error(_ message: String) { write(message, priority: .error) }

    /// The variable is inherited, so it counts only if it still names standard error.
    private static let isJournal: Bool = {
        var status = stat()
        return fstat(STDERR_FILENO, &status) == 0
            && environment("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
    }()

    private func write(_ message: String, priority: Priority) {
        let line = (feed.map { "\($0): \(message)" } ?? message).printable
        if Self.isJournal, sendToJournal(line, priority: priority) { return }
        let label = priority == .info ? "" : "\(priority): "
        _ = "\(label)\(line)\n".withBytes { File.write($0, to: STDERR_FILENO) }
    }

    private func sendToJournal(_ line: String, priority: Priority) -> Bool {
        let fields: [String?] = [
            "MESSAGE=\(line)", "PRIORITY=\(priority.rawValue)", "SYSLOG_IDENTIFIER=moviesync",
            feed.map { "MOVIESYNC_FEED=\($0)" }, run.map { "MOVIESYNC_RUN=\($0)" },
        ]
        let vectors = fields.compactMap(\.self).map { iovec(iov_base: strdup($0), iov_len: $0.utf8.count) }
        defer { for vector in vectors { free(vector.iov_base) } }
        return sd_journal_sendv(vectors, Int32(vectors.count)) >= 0
    }
}
