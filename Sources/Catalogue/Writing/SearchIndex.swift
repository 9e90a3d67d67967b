import Encodings
import SQLite

/// Collects a transaction's changes to one full-text index, and applies them in order of row id.
///
/// FTS5 writes a new segment whenever row ids go backwards, which in any other order would be at nearly every row.
/// Terms are borrowed until `flush()`.
final class SearchIndex {
    private typealias Change = (rowID: Int, terms: Bytes, isDeletion: Bool)

    private let insertion: Statement
    private let deletion: Statement

    /// By tier. Within one, a first import's rows are in order already.
    private var tiers: [[Change]] = []

    init(table: String, connection: Connection) throws {
        insertion = try Statement("INSERT INTO \(table) (rowid, words) VALUES (?, ?)", connection: connection.handle)
        deletion = try Statement(
            "INSERT INTO \(table) (\(table), rowid, words) VALUES ('delete', ?, ?)", connection: connection.handle)
    }

    func add(_ terms: Bytes, at rowID: Int) {
        if !terms.isEmpty { note((rowID, terms, false)) }
    }

    func remove(_ terms: Bytes, at rowID: Int) {
        if !terms.isEmpty { note((rowID, terms, true)) }
    }

    private func note(_ change: Change) {
        let tier = change.rowID >> SearchDocument.movieBits
        while tiers.count <= tier { tiers.append([]) }
        tiers[tier].append(change)
    }

    func flush() throws {
        defer { discard() }
        // The sort is stable, so the changes to one row keep their order.
        for tier in tiers.indices {
            tiers[tier].sort { $0.rowID < $1.rowID }
            try apply(tiers[tier])
        }
    }

    /// The changes as one value that owns its text, for another connection's index.
    func takePacked() -> [UInt8] {
        defer { discard() }
        let buffer = ByteBuffer()
        for change in tiers.joined() {
            buffer.append(varint: UInt64(change.rowID << 1 | (change.isDeletion ? 1 : 0)))
            buffer.append(counted: change.terms)
        }
        return withExtendedLifetime(buffer) { Array(buffer.bytes) }
    }

    func apply(packed: [UInt8]) throws {
        try packed.withUnsafeBufferPointer { bytes in
            var reader = ByteReader(bytes)
            while !reader.rest.isEmpty {
                let number = reader.integer()
                note((number >> 1, reader.counted(), number & 1 == 1))
            }
            try flush()
        }
    }

    /// A removal and an addition of the same terms cancel out.
    private func apply(_ changes: [Change]) throws {
        var index = 0
        while index < changes.count {
            let change = changes[index]
            index += 1
            if index < changes.count, case let next = changes[index], next.rowID == change.rowID,
                next.isDeletion != change.isDeletion, next.terms.equals(change.terms)
            {
                index += 1
                continue
            }
            let statement = change.isDeletion ? deletion : insertion
            statement.bind(.integer(change.rowID), at: 1)
            statement.bind(.text(change.terms), at: 2)
            try statement.run()
        }
    }

    func discard() { tiers = [] }
}
