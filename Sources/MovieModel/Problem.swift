import Encodings

/// A bad record or value in a feed, and where it is.
package struct Problem: Sendable, Equatable, JSONRepresentable {
    package var file: String?
    package var line: Int?
    package var field: String?
    package var message: String

    package init(file: String? = nil, line: Int? = nil, field: String? = nil, message: String) {
        self.file = file
        self.line = line
        self.field = field
        self.message = message
    }

    package init(json: JSON) {
        self.init(
            file: json["file"].string, line: json["line"].integer, field: json["field"].string,
            message: json["message"].string ?? "")
    }

    package var json: JSON { ["file": file, "line": line, "field": field, "message": message] }
}
