import SQLite

/// Inserts into one table many rows at a time, which SQLite does far faster than one by one.
///
/// Rows wait here until `flush()`, and the text that they borrow has to last as long.
final class RowInserter {
    private static var rowsAtOnce: Int { 64 }

    private let single: Statement
    private let bulk: Statement
    private let width: Int
    private let values: UnsafeMutableBufferPointer<Value>
    private var count: Int = 0

    init(into table: String, columns: [String], connection: Connection) throws {
        let row = "(\(columns.map { _ in "?" }.joined(separator: ", ")))"
        // OR FAIL spares the journal that undoing half a statement needs; any failure undoes the whole batch anyway.
        let head = "INSERT OR FAIL INTO \(table) (\(columns.joined(separator: ", "))) VALUES "
        single = try Statement(head + row, connection: connection.handle)
        bulk = try Statement(
            head + repeatElement(row, count: Self.rowsAtOnce).joined(separator: ", "), connection: connection.handle)
        width = columns.count
        values = .allocate(capacity: width * Self.rowsAtOnce)
        values.initialize(repeating: .null)
    }

    deinit { values.deallocate() }

    @inline(__always)
    func insert(_ row: Value...) throws {
        for value in row { add(value) }
        try endRow()
    }

    @inline(__always)
    func add(_ value: Value) {
        values[count] = value
        count &+= 1
    }

    @inline(__always)
    func endRow() throws {
        if count == values.count { try flush() }
    }

    func flush() throws {
        defer { discard() }
        let (statement, step) = count == values.count ? (bulk, count) : (single, width)
        for start in stride(from: 0, to: count, by: step) {
            for offset in 0..<step {
                statement.bind(values[start &+ offset], at: Int32(truncatingIfNeeded: offset &+ 1))
            }
            try statement.run()
        }
    }

    func discard() { count = 0 }
}
