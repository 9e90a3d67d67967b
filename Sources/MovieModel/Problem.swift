import Encodings

/// Something that is wrong or uncertain in a feed, and where it first shows.
package struct Problem: Sendable, Equatable, Shape {
    private static var linesKept: Int { 20 }

    package var file: String?
    package var field: String?
    package var message: String
    /// How many records or values have this cause.
    package var count: Int = 1
    /// The first of their lines in `file`.
    package var lines: [Int]

    package var line: Int? { lines.first }

    package init(file: String? = nil, line: Int? = nil, field: String? = nil, message: String) {
        self.file = file
        lines = line.map { [$0] } ?? []
        self.field = field
        self.message = message
    }

    package init() { self.init(message: "") }

    package static var schemaName: String? { "Problem" }

    package static let members: [WireMember<Problem>] = [
        .key("file", \.file), .derived("line", \.line), .key("field", \.field), .key("message", \.message),
        .key("count", \.count), .key("lines", \.lines),
    ]

    package mutating func recur(in otherFile: String, line: @autoclosure () -> Int) {
        count += 1
        if lines.count < Self.linesKept, otherFile == file { lines.append(line()) }
    }
}
