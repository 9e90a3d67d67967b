import Encodings
import MovieModel

/// An event as a person reads it.
package struct Message: Sendable {
    package let title: String
    private let lines: [String]
    /// What the lines are the first of.
    private let total: Int

    package init(_ event: Event) {
        title = event.headline
        if let error = event.error {
            lines = [error.message, error.hint].compactMap { $0?.printable }
        } else {
            lines = event.movies.map { movie in
                let rating = movie[.rating].number.map { " ★ \($0.rounded(places: 1))" } ?? ""
                return Self.shortened(movie.titleAndYear.printable, to: 200) + rating
            }
        }
        total = event.data["count"].integer ?? lines.count
    }

    package init(title: String, text: String) {
        self.title = title
        lines = [text]
        total = 1
    }

    /// As many lines as a phone shows well and as fit into `bytes` once escaped, and then how many are left.
    func body(within bytes: Int, escaping escape: (String) -> String = \.self) -> String {
        var kept: [String] = []
        var room = bytes - "and 1,000,000 more".utf8.count
        for line in lines.prefix(20).map({ escape(Self.shortened($0, to: bytes / 10)) }) {
            room -= line.utf8.count + 1
            guard room >= 0 else { break }
            kept.append(line)
        }
        if kept.count < total { kept.append("and \((total - kept.count).grouped) more") }
        return kept.isEmpty ? escape(title) : kept.joined(separator: "\n")
    }

    /// It counts scalars, since one character can be of any length.
    private static func shortened(_ text: String, to length: Int) -> String {
        text.unicodeScalars.count <= length ? text : String(text.unicodeScalars.prefix(length - 1)) + "…"
    }
}
