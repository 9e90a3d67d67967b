import Encodings
import MovieModel
import SQLite

/// The rows of `packed`, one for each column and block, and of `mark`, one for each feed and block.
package struct PackedTables {
    /// In place of a feed's id, for the mark that every movie has.
    package static var catalogue: Int { -1 }

    private let connection: Connection

    package init(_ connection: Connection) { self.connection = connection }

    package func read(_ column: PackedColumn, block: Int) throws -> ColumnBlock {
        let stored = try connection.one("SELECT keys, codes FROM packed WHERE id = ?", Self.id(column, block)) { row in
            try ColumnBlock(keys: row.bytes(0) ?? .empty, codes: row.bytes(1) ?? .empty)
        }
        return stored ?? .empty
    }

    /// For each block in which some movie has a key, the lowest and the highest.
    package func bounds(of column: PackedColumn) throws -> [(block: Int, lowest: Int, highest: Int)] {
        let first = Self.id(column, 0)
        return try connection.all(
            "SELECT id, lowest, highest FROM packed INDEXED BY packed_bounds WHERE id BETWEEN ? AND ?", first,
            Self.id(column, Self.lastBlock)
        ) { ($0[0] - first, $0[1], $0[2]) }
    }

    package func hasAnyKey(in column: PackedColumn) throws -> Bool {
        try connection.hasAny("packed WHERE id BETWEEN \(Self.id(column, 0)) AND \(Self.id(column, Self.lastBlock))")
    }

    /// The movies that a feed lists, by block.
    package func marks(of feed: Int) throws -> [Int: Selection] {
        let rows = try connection.all("SELECT block, bits FROM mark WHERE feed = ?", feed) {
            ($0[0], try Selection(stored: $0.bytes(1)))
        }
        return Dictionary(uniqueKeysWithValues: rows)
    }

    func marks(of feed: Int, block: Int) throws -> Selection {
        try connection.one("SELECT bits FROM mark WHERE feed = ? AND block = ?", feed, block) {
            try Selection(stored: $0.bytes(0))
        } ?? .none
    }

    func write(_ content: ColumnBlock, of column: PackedColumn, block: Int) throws {
        let id = Self.id(column, block)
        guard let bounds = content.bounds else { return try connection.run("DELETE FROM packed WHERE id = ?", id) }
        try content.withStoredForm { keys, codes in
            try connection.run(
                "INSERT OR REPLACE INTO packed VALUES (?, ?, ?, ?, ?)", id, bounds.lowerBound, bounds.upperBound,
                Value.blob(keys), Value.blob(codes))
        }
    }

    func write(_ marks: Selection, of feed: Int, block: Int) throws {
        guard !marks.isEmpty else {
            return try connection.run("DELETE FROM mark WHERE feed = ? AND block = ?", feed, block)
        }
        try withUnsafeBytes(of: marks.words) { bits in
            try connection.run(
                "INSERT OR REPLACE INTO mark VALUES (?, ?, ?)", feed, block,
                Value.blob(bits.assumingMemoryBound(to: UInt8.self)))
        }
    }

    private static var lastBlock: Int { 1 << 32 - 1 }

    /// A column's blocks lie side by side.
    private static func id(_ column: PackedColumn, _ block: Int) -> Int { column.rawValue << 32 | block }
}

extension Selection {
    fileprivate init(stored bits: Bytes?) throws {
        guard let bits, bits.count == Self.slots / 8 else {
            throw Failure.corruptStore("a block of marks is cut short")
        }
        self.init(words: UnsafeRawBufferPointer(bits).loadUnaligned(as: InlineArray<64, UInt64>.self))
    }
}
