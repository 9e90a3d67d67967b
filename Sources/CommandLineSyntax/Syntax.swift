import Encodings
import MovieModel
import SyncAPI

/// What a command takes. Its parser, help, manual and completions all come from this one description.
package struct Syntax: Sendable {
    /// What completion offers for an operand.
    package enum Completion: Sendable {
        case nothing, files, feeds
        case words([String])
    }

    package let name: String
    package let summary: String
    /// Such as `NAME [URL]`: brackets make one optional, and dots let it repeat.
    package let operands: String
    package let completion: Completion
    package let parameters: [Parameter]
    package let examples: [String]
    package let details: String?

    package init(
        _ name: String, operands: String = "", completion: Completion = .nothing, summary: String,
        parameters: [Parameter] = [], examples: [String], details: String? = nil
    ) {
        self.name = name
        self.summary = summary
        self.operands = operands
        self.completion = completion
        self.parameters = parameters
        self.examples = examples
        self.details = details
    }

    package static let help: Parameter = Parameter("help", nil, "Show the help")
    package static let version: Parameter = Parameter("version", nil, "Show the version")

    /// Splits words into flags and operands. `title` is what messages call the command.
    package func parse(_ words: [String], alsoTaking common: [Parameter], title: String) throws -> (
        operands: [String], flags: Arguments
    ) {
        let known = parameters + common
        var rest = words[...]
        var found = [String]()
        var flags = Arguments([], areFlags: true)
        while let word = rest.popFirst() {
            if word == "--" {
                found += rest
                break
            }
            guard word.hasPrefix("-"), word.drop(while: { $0 == "-" }).first?.isLetter == true else {
                found.append(word)
                continue
            }
            let flag = word == "-h" ? Self.help.flag : String(word.prefix { $0 != "=" })
            guard let parameter = known.first(where: { $0.flag == flag }) else {
                throw Failure(
                    .usage, "\(title) has no flag \(flag.printable)",
                    hint: flag.suggestion(from: known.map(\.flag)) ?? "See \(title) --help.")
            }
            let attached = word.contains("=") ? String(word.dropFirst(flag.count + 1)) : nil
            guard let value = attached ?? (parameter.placeholder == nil ? "true" : rest.popFirst()) else {
                throw Failure(.usage, "\(flag) needs a value", hint: "Write \(parameter.usage).")
            }
            flags.pairs.append((parameter.name, value))
        }
        if flags["help"] == nil, flags["version"] == nil { try check(found, title: title) }
        return (found, flags)
    }

    package func helpText(title: String, alsoTaking common: [Parameter]) -> String {
        let sections: [String?] = [
            "Examples:\n" + examples.map { "  \($0)" }.joined(separator: "\n"), "\(summary).",
            "Usage: \(usage(title: title))",
            details?.wrapped(to: 80).joined(separator: "\n"),
            "Flags:\n" + Self.columns((parameters + common).map { ($0.usage, $0.help) }),
        ]
        return sections.compactMap(\.self).joined(separator: "\n\n")
    }

    package func usage(title: String) -> String {
        [title, operands, "[FLAGS]"].filter { !$0.isEmpty }.joined(separator: " ")
    }

    package static func columns(_ rows: [(String, String)]) -> String {
        let width = (rows.map(\.0.count).max() ?? 0) + 2
        return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))\($1)" }.joined(separator: "\n")
    }

    private func check(_ found: [String], title: String) throws {
        let wanted = operands.split(separator: " ")
        let required = wanted.filter { !$0.hasPrefix("[") }
        if found.count < required.count {
            throw Failure(
                .usage, "\(title) needs \(required[found.count].replacing("...", with: ""))",
                hint: "For example: \(examples[0])")
        }
        if found.count > wanted.count, !operands.contains("...") {
            throw Failure(
                .usage, "\(title) does not expect \(found[wanted.count].quoted())",
                hint: "Usage: \(usage(title: title))")
        }
    }
}

extension Parameter {
    package var usage: String { placeholder.map { "\(flag) \($0)" } ?? flag }
}

extension String {
    /// Lines of at most `width` columns, broken at spaces.
    package func wrapped(to width: Int) -> [String] {
        split(separator: " ").map(String.init).reduce(into: []) { lines, word in
            if let last = lines.last, last.displayWidth + 1 + word.displayWidth <= width {
                lines[lines.count - 1] += " \(word)"
            } else {
                lines.append(word)
            }
        }
    }
}
