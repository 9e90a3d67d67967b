import CSQLite
import Encodings

/// A value whose text is borrowed, so that binding it copies nothing.
package enum Value {
    case null
    case integer(Int)
    case real(Double)
    case text(Bytes)
    case blob(Bytes)

    package init(_ integer: Int?) { self = integer.map(Value.integer) ?? .null }
    package init(_ real: Double?) { self = real.map(Value.real) ?? .null }
    package init(_ text: Bytes?) { self = text.map(Value.text) ?? .null }
    package init(_ flag: Bool?) { self = flag.map { .integer($0 ? 1 : 0) } ?? .null }
}

extension String? {
    /// The value lasts for as long as `body` runs.
    package func withValue<Result>(_ body: (Value) throws -> Result) rethrows -> Result {
        guard let self else { return try body(.null) }
        return try self.withBytes { try body(.text($0)) }
    }
}

/// A prepared statement, and while it runs its current row.
package final class Statement {
    private let handle: OpaquePointer?
    /// The text after the first statement.
    package let remainder: String

    package init(_ sql: String, connection: OpaquePointer?) throws {
        var handle: OpaquePointer?
        remainder = try sql.withCString { text in
            var tail: UnsafePointer<CChar>?
            guard sqlite3_prepare_v2(connection, text, -1, &handle, &tail) == SQLITE_OK else {
                throw Connection.error(of: connection)
            }
            return tail.map { String(cString: $0) } ?? ""
        }
        self.handle = handle
    }

    deinit { sqlite3_finalize(handle) }

    /// Whether the text had only comments and space.
    package var isEmpty: Bool { handle == nil }
    package var isReadOnly: Bool { sqlite3_stmt_readonly(handle) != 0 }
    package var parameterCount: Int { Int(sqlite3_bind_parameter_count(handle)) }

    package var columnNames: [String] {
        (0..<sqlite3_column_count(handle)).map { sqlite3_column_name(handle, $0).map { String(cString: $0) } ?? "" }
    }

    /// The value's bytes must last until `reset()`.
    package func bind(_ value: Value, at index: Int32) {
        switch value {
        case .null: sqlite3_bind_null(handle, index)
        case .integer(let number): sqlite3_bind_int64(handle, index, Int64(number))
        case .real(let number): sqlite3_bind_double(handle, index, number)
        case .blob(let bytes): sqlite3_bind_blob(handle, index, bytes.baseAddress, Int32(bytes.count), nil)
        case .text(let bytes):
            let start = UnsafeRawPointer(bytes.baseAddress ?? Bytes.empty.baseAddress)?.assumingMemoryBound(
                to: CChar.self)
            sqlite3_bind_text(handle, index, start, Int32(bytes.count), nil)
        }
    }

    fileprivate func bind(copyOf text: String, at index: Int32) {
        let transient = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        sqlite3_bind_text(handle, index, text, Int32(text.utf8.count), transient)
    }

    /// Returns whether there is a row.
    package func step() throws -> Bool {
        switch sqlite3_step(handle) {
        case SQLITE_ROW: return true
        case SQLITE_DONE: return false
        default: throw Connection.error(of: sqlite3_db_handle(handle))
        }
    }

    /// A statement that is not reset holds its snapshot, and with it the WAL.
    package func reset() { sqlite3_reset(handle) }

    /// Runs a statement that gives no rows, with what is bound.
    package func run() throws {
        defer { reset() }
        _ = try step()
    }

    package func forEachRow(_ arguments: [any Bindable], _ body: (Statement) throws -> Void) throws {
        defer { reset() }
        for (index, argument) in arguments.enumerated() { argument.bind(to: self, at: Int32(index + 1)) }
        while try step() { try body(self) }
    }

    private func isNull(_ column: Int32) -> Bool { sqlite3_column_type(handle, column) == SQLITE_NULL }

    package func integer(_ column: Int32) -> Int? {
        let value = Int(sqlite3_column_int64(handle, column))
        return value == 0 && isNull(column) ? nil : value
    }

    /// For a column that is never null.
    package subscript(column: Int32) -> Int { Int(sqlite3_column_int64(handle, column)) }

    package func real(_ column: Int32) -> Double? { isNull(column) ? nil : sqlite3_column_double(handle, column) }

    /// Text or a blob, valid until the next step.
    package func bytes(_ column: Int32) -> Bytes? {
        guard let start = sqlite3_column_blob(handle, column) else { return isNull(column) ? nil : .empty }
        return Bytes(start, count: Int(sqlite3_column_bytes(handle, column)))
    }

    package func string(_ column: Int32) -> String? { bytes(column)?.string }

    /// A blob is given in hexadecimal.
    package func json(_ column: Int32) -> JSON {
        switch sqlite3_column_type(handle, column) {
        case SQLITE_INTEGER: self[column].json
        case SQLITE_FLOAT: real(column).json
        case SQLITE_BLOB: (bytes(column) ?? .empty).hexadecimal.json
        default: string(column).json
        }
    }

    /// The most bytes that `json(_:)` can take as text.
    package func jsonLength(_ column: Int32) -> Int {
        switch sqlite3_column_type(handle, column) {
        case SQLITE_BLOB: 2 + 2 * (bytes(column) ?? .empty).count
        case SQLITE_TEXT: (bytes(column) ?? .empty).jsonStringLength
        default: 25
        }
    }
}

package protocol Bindable {
    func bind(to statement: Statement, at index: Int32)
}

extension Value: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(self, at: index) }
}

extension Int: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(.integer(self), at: index) }
}

extension Bool: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(.integer(self ? 1 : 0), at: index) }
}

extension Double: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(.real(self), at: index) }
}

extension String: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(copyOf: self, at: index) }
}

extension Bytes: Bindable {
    package func bind(to statement: Statement, at index: Int32) { statement.bind(.text(self), at: index) }
}

extension Optional: Bindable where Wrapped: Bindable {
    package func bind(to statement: Statement, at index: Int32) {
        if let self { self.bind(to: statement, at: index) } else { statement.bind(.null, at: index) }
    }
}

extension JSON: Bindable {
    package func bind(to statement: Statement, at index: Int32) {
        let value: any Bindable =
            switch self {
            case .null: Int?.none
            case .boolean(let flag): flag
            case .integer(let number): number
            case .number(let number): number
            case .string(let string): string
            case .array, .object: text
            }
        value.bind(to: statement, at: index)
    }
}
