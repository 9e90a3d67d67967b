import Encodings

/// Something that is wrong or uncertain in a feed, and where it first shows.
package struct Problem: Sendable, Equatable, JSONRepresentable {
    private static var linesKept: Int { 20 }

    package var file: String?
    package var field: String?
    package var message: String
    /// How many records or values have this cause.
    package private(set) var count: Int = 1
    /// The first of their lines in `file`.
    package private(set) var lines: [Int]

    package var line: Int? { lines.first }

    package init(file: String? = nil, line: Int? = nil, field: String? = nil, message: String) {
        self.file = file
        lines = line.map { [$0] } ?? []
        self.field = field
        self.message = message
    }

    package init(json: JSON) {
        file = json["file"].string
        field = json["field"].string
        message = json["message"].string ?? ""
        count = json["count"].integer ?? 1
        lines = (json["lines"].nonNull?.elements ?? [json["line"]]).compactMap(\.integer)
    }

    package var json: JSON {
        ["file": file, "line": line, "field": field, "message": message, "count": count, "lines": lines]
    }

    package mutating func recur(in otherFile: String, line: @autoclosure () -> Int) {
        count += 1
        if lines.count < Self.linesKept, otherFile == file { lines.append(line()) }
    }
}
