import Encodings

/// The writes to one table that are waiting, to be made in the order of its key.
///
/// In any other order SQLite's cache would spill, and the same pages would be written again and again.
final class WriteLog {
    private enum Tag: UInt8 { case null, integer, real, text, blob }

    private let connection: Connection
    private var statements: [(first: Statement, fallback: Statement?)] = []
    private var records: ByteBuffer = ByteBuffer()
    private var entries: [(row: Int, offset: Int)] = []

    init(_ connection: Connection) { self.connection = connection }

    var byteCount: Int { records.count + entries.count * 16 }

    /// One of the statements that a log can hold.
    struct Write {
        let log: WriteLog
        fileprivate let number: Int

        /// Sorts by `row` and then `key`. Writes to the same row keep their order. The values are copied.
        @inline(__always)
        func callAsFunction(row: Int, key: Bytes = .empty, _ values: Value...) {
            log.begin(number, row: row, key: key)
            for value in values { log.append(value) }
        }
    }

    /// `fallback` takes the same values, and runs if `sql` has changed no row.
    ///
    /// That is an upsert without its cost. For any statement that could abort half-way, as an upsert or a REPLACE with
    /// NOT NULL columns can, SQLite first copies each page that it touches to a journal.
    func prepare(_ sql: String, orElse fallback: String? = nil) throws -> Write {
        let first = try Statement(sql, connection: connection.handle)
        statements.append((first, try fallback.map { try Statement($0, connection: connection.handle) }))
        return Write(log: self, number: statements.count - 1)
    }

    func flush() throws {
        defer { discard() }
        let bytes = records.bytes
        func key(at offset: Int) -> Bytes {
            var record = ByteReader(bytes.slice(from: offset))
            return record.counted()
        }
        // The sort is stable.
        entries.sort { $0.row != $1.row ? $0.row < $1.row : key(at: $0.offset).compare(key(at: $1.offset)) < 0 }
        for entry in entries {
            var record = ByteReader(bytes.slice(from: entry.offset))
            _ = record.counted()
            let (first, fallback) = statements[record.integer()]
            try Self.run(first, with: record)
            if let fallback, connection.changes == 0 { try Self.run(fallback, with: record) }
        }
    }

    func discard() {
        guard !entries.isEmpty else { return }
        entries = []
        records = ByteBuffer()
    }

    private func begin(_ statement: Int, row: Int, key: Bytes) {
        entries.append((row, records.count))
        records.append(counted: key)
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

    private static func run(_ statement: Statement, with values: ByteReader) throws {
        var values = values
        for index in 0..<Int32(statement.parameterCount) { statement.bind(value(from: &values), at: index + 1) }
        try statement.run()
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
    private let connection: Connection
    private var logs: [WriteLog] = []

    init(_ connection: Connection) { self.connection = connection }

    var byteCount: Int { logs.reduce(0) { $0 + $1.byteCount } }

    func newLog() -> WriteLog {
        let log = WriteLog(connection)
        logs.append(log)
        return log
    }

    func flush() throws { for log in logs { try log.flush() } }
    func discard() { for log in logs { log.discard() } }
}
