import Encodings
import LinuxSystem
import MovieModel

/// Where a feed's ledger is kept, and which files it is to be about.
package struct LedgerPlan: Sendable {
    let path: String
    let stored: String
    let incoming: String

    /// `stored` names the files and settings of which the store has a complete import, and `incoming` this run's.
    package init(path: String, stored: String, incoming: String) {
        self.path = path
        self.stored = stored
        self.incoming = incoming
    }
}

/// A digest of the rows of each title that an import listed, so that the next can pass over what has not changed.
///
/// It is only a cache. One that is about other files is ignored, and from any damage on, titles are read in full.
final class TitleLedger {
    /// For a title that must be read every time, such as one that has a problem to report.
    static var noDigest: UInt64 { 0 }

    private var old: InputWindow?
    /// The first old entry that no title has reached yet.
    private var next: (order: Int, digest: UInt64) = (0, noDigest)
    private let new: File
    private let pending: ByteBuffer = ByteBuffer()
    private var lastOrder: Int = 0

    /// `layout` is whatever else decides how a row reads.
    init(_ plan: LedgerPlan, layout: String) throws {
        func header(_ files: String) -> String { Digest.of("\(Product.version)\n\(layout)\n\(files)") + "\n" }
        let expected = header(plan.stored)
        if FileSystem.isRegularFile(plan.path) {
            let file = try File(reading: plan.path)
            let window = InputWindow(FileSource(file, range: 0..<(try file.size())))
            if try window.peek(expected.utf8.count).string == expected {
                window.consume(expected.utf8.count)
                old = window
            }
        }
        try FileSystem.remove(plan.path)
        new = try File(appending: plan.path, mode: 0o600)
        pending.append(text: header(plan.incoming))
        try advance()
    }

    /// Whether the last import listed this title from the same rows, right after the title that was last recorded.
    ///
    /// So the title behind a removed one is never passed over, and the store's scan always meets the removal.
    func follows(order: Int, digest: UInt64) -> Bool {
        next.order == order && next.digest == digest && digest != Self.noDigest
    }

    /// Call this for every title that is listed or passed over, in order.
    func record(order: Int, digest: UInt64) throws {
        while next.order <= order { try advance() }
        pending.append(varint: UInt64(order - lastOrder))
        pending.append(word: digest)
        lastOrder = order
        if pending.count >= InputWindow.usualCapacity { try flush() }
    }

    func flush() throws {
        try new.write(pending.bytes)
        pending.removeAll()
    }

    private func advance() throws {
        var entry = ByteReader(try old?.peek(18) ?? .empty)
        let step = entry.varint()
        guard entry.rest.count >= 8, step > 0, step < 1 << 40, next.order < 1 << 40 else {
            next = (.max, Self.noDigest)
            return
        }
        next = (next.order + Int(step), entry.rest.word(at: 0))
        old?.consume(entry.offset + 8)
    }
}
