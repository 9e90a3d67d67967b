import SQLite

/// A write, and another with the same values that runs if the first has changed no row.
///
/// That is an upsert without its cost. For any statement that could abort half-way, as an upsert or a REPLACE with
/// NOT NULL columns can, SQLite first copies each page that it touches to a journal.
struct Upsert {
    private let connection: Connection
    private let first: Statement
    private let fallback: Statement?

    init(_ sql: String, orElse fallback: String?, connection: Connection) throws {
        self.connection = connection
        first = try Statement(sql, connection: connection.handle)
        self.fallback = try fallback.map { try Statement($0, connection: connection.handle) }
    }

    @inline(__always)
    func run(_ values: Value...) throws {
        try run { statement in
            for index in values.indices { statement.bind(values[index], at: Int32(index + 1)) }
        }
    }

    func run(binding bind: (Statement) -> Void) throws {
        bind(first)
        try first.run()
        guard let fallback, connection.changes == 0 else { return }
        bind(fallback)
        try fallback.run()
    }
}
