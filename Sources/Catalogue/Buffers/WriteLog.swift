import Encodings
import SQLite

/// The writes to one table that are waiting, to be made in the order of its key.
///
/// In any other order SQLite's cache would spill, and the same pages would be written again and again.
final class WriteLog {
    private enum Tag: UInt8 { case null, integer, real, text, blob }

    private let connection: Connection
    private var statements: [Upsert] = []
    /// Each has its row, whether it has a key, the key, the number of its statement, and the other values.
    private var records: ByteBuffer = ByteBuffer()
    private var offsets: [Int] = []

    init(_ connection: Connection) { self.connection = connection }

    var byteCount: Int { records.count + offsets.count * 8 }

    /// One of the statements that a log can hold.
    struct Write {
        let log: WriteLog
        fileprivate let number: Int

        /// Sorts by `row` and then `key`. Writes to the same row keep their order. The values are copied.
        ///
        /// The statement's parameters are `row`, then `key` if there is one, and then the other values.
        @inline(__always)
        func callAsFunction(row: Int, key: Bytes? = nil, _ values: Value...) {
            log.begin(number, row: row, key: key)
            for value in values { log.append(value) }
        }

        /// The same, where `values` hands them over one by one.
        func callAsFunction(row: Int, values: ((Value) -> Void) throws -> Void) rethrows {
            log.begin(number, row: row, key: nil)
            try values(log.append)
        }
    }

    func prepare(_ sql: String, orElse fallback: String? = nil) throws -> Write {
        statements.append(try Upsert(sql, orElse: fallback, connection: connection))
        return Write(log: self, number: statements.count - 1)
    }

    func flush() throws {
        defer { discard() }
        var entries = offsets.map { (row: Record(records.bytes, at: $0).row, offset: $0) }
        // The sort is stable.
        entries.sort { $0.row != $1.row ? $0.row < $1.row : key(at: $0.offset).compare(key(at: $1.offset)) < 0 }
        for entry in entries {
            let record = Record(records.bytes, at: entry.offset)
            try statements[record.statement].run(binding: record.bind)
        }
    }

    func discard() {
        guard !offsets.isEmpty else { return }
        offsets = []
        records = ByteBuffer()
    }

    private struct Record {
        let row: Int
        let key: Bytes?
        let statement: Int
        private var values: ByteReader

        init(_ records: Bytes, at offset: Int) {
            values = ByteReader(records.slice(from: offset))
            row = values.integer()
            key = values.integer() == 1 ? values.counted() : nil
            statement = values.integer()
        }

        func bind(to statement: Statement) {
            statement.bind(.integer(row), at: 1)
            if let key { statement.bind(.text(key), at: 2) }
            var values = values
            for index in stride(from: key == nil ? 2 : 3, through: Int32(statement.parameterCount), by: 1) {
                statement.bind(WriteLog.value(from: &values), at: index)
            }
        }
    }

    private func key(at offset: Int) -> Bytes { Record(records.bytes, at: offset).key ?? .empty }

    private func begin(_ statement: Int, row: Int, key: Bytes?) {
        offsets.append(records.count)
        records.append(varint: UInt64(row))
        records.append(varint: key == nil ? 0 : 1)
        if let key { records.append(counted: key) }
        records.append(varint: UInt64(statement))
    }

    private func append(_ value: Value) {
        switch value {
        case .null:
            records.append(Tag.null.rawValue)
        case .integer(let number):
            records.append(Tag.integer.rawValue)
            records.append(varint: UInt64(truncatingIfNeeded: number))
        case .real(let number):
            records.append(Tag.real.rawValue)
            records.append(varint: number.bitPattern)
        case .text(let bytes):
            records.append(Tag.text.rawValue)
            records.append(counted: bytes)
        case .blob(let bytes):
            records.append(Tag.blob.rawValue)
            records.append(counted: bytes)
        }
    }

    private static func value(from record: inout ByteReader) -> Value {
        switch Tag(rawValue: UInt8(truncatingIfNeeded: record.varint())) {
        case .integer: .integer(record.integer())
        case .real: .real(Double(bitPattern: record.varint()))
        case .text: .text(record.counted())
        case .blob: .blob(record.counted())
        case .null, nil: .null
        }
    }
}

/// The logs of all tables.
final class WriteLogs {
    let connection: Connection
    private var logs: [WriteLog] = []

    init(_ connection: Connection) { self.connection = connection }

    /// There is room for a whole batch of merges, since each flush writes pages all over the store.
    var isFull: Bool { logs.reduce(0) { $0 + $1.byteCount } > 18 << 20 }

    func newLog() -> WriteLog {
        let log = WriteLog(connection)
        logs.append(log)
        return log
    }

    func flush() throws { for log in logs { try log.flush() } }
    func discard() { for log in logs { log.discard() } }
}
