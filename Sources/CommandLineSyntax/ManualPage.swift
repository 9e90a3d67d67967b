import MovieModel
import SyncAPI

/// A man page in roff.
package struct ManualPage {
    package private(set) var text: String

    package init(_ name: String, section: Int, summary: String) {
        text = ".TH \(name.uppercased()) \(section) \"\" \"moviesync \(Product.version)\" moviesync\n.ad l\n.nh\n"
        heading("Name")
        text += "\(name) \\- \(Self.escape(summary))\n"
    }

    package mutating func heading(_ title: String) { text += ".SH \(title.uppercased())\n" }
    package mutating func subheading(_ title: String) { text += ".SS \(Self.escape(title))\n" }
    package mutating func paragraph(_ words: String) { text += ".PP\n\(Self.escape(words))\n" }

    package mutating func list(_ entries: [(term: String, meaning: String)]) {
        for (term, meaning) in entries { text += ".TP\n\\fB\(Self.escape(term))\\fR\n\(Self.escape(meaning))\n" }
    }

    package mutating func flags(_ parameters: [Parameter]) { list(parameters.map { ($0.usage, "\($0.help).") }) }

    package mutating func code(_ lines: [String]) {
        text += ".PP\n.RS\n.EX\n\(lines.map(Self.escape).joined(separator: "\n"))\n.EE\n.RE\n"
    }

    private static func escape(_ words: String) -> String {
        "\\&" + words.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("'", with: "\\(aq")
    }
}
