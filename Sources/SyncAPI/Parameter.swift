import Encodings
import MovieModel

/// A query parameter, which on the command line is a flag with hyphens for its underscores.
package struct Parameter: Sendable, Equatable {
    package let name: String
    /// What the help calls its value; nil for a switch.
    package let placeholder: String?
    package let help: String
    /// The values that completion offers.
    package let choices: [String]

    package init(_ name: String, _ placeholder: String?, _ help: String, choices: [String] = []) {
        self.name = name
        self.placeholder = placeholder
        self.help = help
        self.choices = choices
    }

    package var flag: String { "--" + name.replacing("_", with: "-") }

    package static let profile: Parameter = Parameter(
        "profile", "PROFILE", "Whose ratings, viewings and watchlist are meant (me)")
    package static let condition: Parameter = Parameter(
        "where", "CONDITION", "Only what meets it, such as: (genre = comedy or genre = romance) and not seen")
    package static let removal: [Parameter] = [Parameter("force", nil, "Remove it although a saved query names it")]

    package static let doubtful: Parameter = Parameter(
        "doubtful", nil, "Instead, the joins that rest on an inexact title or year")

    package static let sync: [Parameter] = [
        Parameter("wait", nil, "Wait for the run to end, and report it"),
        Parameter("force", nil, "Fetch and compare even if nothing seems to have changed"),
        Parameter("accept_removals", nil, "Apply the removals or other losses that are held"),
    ]

    package static let changes: [Parameter] = [
        Parameter("since", "TOKEN", "Only what changed after this token, or now"),
        Parameter("follow", nil, "Go on as further changes are saved"),
        Parameter("skip_scores", nil, "Leave out changes to only rating, votes or popularity"), profile,
    ]

    package static let events: [Parameter] = [
        Parameter("since", "ID", "Only the events after this one, or after now"),
        Parameter("follow", nil, "Go on as further events come"),
    ]
    package static let limits: [Parameter] = [
        Parameter("limit", "N", "At most so many (20)"), Parameter("all", nil, "No limit"),
    ]

    package static let timeout: Parameter = Parameter("timeout", "SECONDS", "The time limit, up to 60 (10)")
}

/// The parameters that a caller gave, by name.
package struct Arguments: Sendable {
    static let truths: [String: Bool] = ["true": true, "1": true, "yes": true, "false": false, "0": false, "no": false]

    package var pairs: [(name: String, value: String)]
    /// Whether messages should spell a name as a flag.
    private let areFlags: Bool

    package init(_ pairs: [(name: String, value: String)], areFlags: Bool) {
        self.pairs = pairs
        self.areFlags = areFlags
    }

    package subscript(name: String) -> String? { all(name).last }

    package func all(_ name: String) -> [String] { pairs.filter { $0.name == name }.map(\.value) }

    /// The values of a parameter that may repeat, each of which may be several with commas between them.
    func list(_ name: String) -> [String] { all(name).flatMap { $0.split(separator: ",") }.map(\.trimmed) }

    /// One at least.
    package var profiles: [String] {
        let named = list(Parameter.profile.name).distinct()
        return named.isEmpty ? [Ownership.usualProfile] : named
    }

    /// The same arguments, for the profiles of `other` unless they name their own.
    func inheritingProfiles(from other: Arguments) -> Arguments {
        guard self[Parameter.profile.name] == nil else { return self }
        return Arguments(pairs + other.pairs.filter { $0.name == Parameter.profile.name }, areFlags: areFlags)
    }

    package func value<Value>(_ name: String, expecting wanted: String, _ parse: (String) -> Value?) throws -> Value? {
        guard let text = self[name] else { return nil }
        guard let value = parse(text) else {
            throw Failure(.usage, "\(spelled(name)) cannot be \(text.quoted())", hint: "Give \(wanted).")
        }
        return value
    }

    package func isOn(_ name: String) throws -> Bool { try yesOrNo(name) ?? false }

    func yesOrNo(_ name: String) throws -> Bool? {
        try value(name, expecting: "true or false") { $0.isEmpty ? true : Self.truths[$0.lowercased()] }
    }

    package func count(_ name: String) throws -> Int? {
        try value(name, expecting: "a whole number") { Int($0).flatMap { $0 >= 0 ? $0 : nil } }
    }

    /// `limit`, or `Int.max` for `all`.
    package func limit(default fallback: Int) throws -> Int { try isOn("all") ? .max : count("limit") ?? fallback }

    package func choice<Choice: CaseIterable & RawRepresentable<String>>(_ name: String) throws -> Choice? {
        guard let text = self[name] else { return nil }
        guard let choice = Choice(rawValue: text.lowercased()) else {
            throw unknown(text, for: name, among: Choice.allCases.map(\.rawValue))
        }
        return choice
    }

    package func unknown(_ text: String, for name: String, among choices: [String]) -> Failure {
        let hint = text.suggestion(from: choices) ?? "Give one of \(choices.joined(separator: ", "))."
        return Failure(.usage, "\(spelled(name)) cannot be \(text.quoted())", hint: hint)
    }

    func spelled(_ name: String) -> String { areFlags ? Parameter(name, nil, "").flag : name }
}
