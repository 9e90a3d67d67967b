/// A piece of SQL. What is interpolated into it is bound, unless it is another piece or marked as `raw`.
package struct SQL: ExpressibleByStringInterpolation {
    package struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var sql: SQL = SQL(raw: "")

        package init(literalCapacity: Int, interpolationCount: Int) { sql.text.reserveCapacity(literalCapacity) }

        package mutating func appendLiteral(_ text: String) { sql.text += text }
        package mutating func appendInterpolation(raw text: String) { sql.text += text }

        package mutating func appendInterpolation(_ value: some Bindable) {
            sql.text += "?"
            sql.arguments.append(value)
        }

        package mutating func appendInterpolation(_ piece: SQL) {
            sql.text += piece.text
            sql.arguments += piece.arguments
        }
    }

    package private(set) var text: String
    package private(set) var arguments: [any Bindable] = []

    package init(raw text: String) { self.text = text }
    package init(stringLiteral text: String) { self.text = text }
    package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

    package init(numbers: [Int]) { text = numbers.map(String.init).joined(separator: ", ") }

    package init(joining pieces: [SQL], with separator: String) {
        text = pieces.map(\.text).joined(separator: separator)
        arguments = pieces.flatMap(\.arguments)
    }
}

extension Connection {
    package func rows<Value>(of query: SQL, read: (Statement) throws -> Value) throws -> [Value] {
        try all(query.text, arguments: query.arguments, read: read)
    }

    package func perform(_ change: SQL) throws { try statement(change.text).forEachRow(change.arguments) { _ in } }

    /// The first column of each row.
    package func ids(of query: SQL) throws -> [Int] { try rows(of: query) { $0[0] } }

    /// Whether there is a row in `rows`, which is what follows FROM.
    package func hasAny(_ rows: SQL) throws -> Bool { try !ids(of: "SELECT 1 FROM \(rows) LIMIT 1").isEmpty }
}
