import Encodings
import MovieModel

/// Reads a condition. `not` binds tightest, then `and`, then `or`.
struct WhereParser {
    private typealias Token = WhereText.Token

    private let text: WhereText
    private let arguments: Arguments
    private let resolver: QueryResolver
    private var place: Int = 0

    private var next: Token { text.tokens[place] }

    /// `arguments` are those that it stands among.
    static func condition(_ written: String, among arguments: Arguments, resolver: QueryResolver) throws -> Condition {
        let text = try WhereText(written, called: arguments.spelled(Parameter.condition.name))
        var parser = WhereParser(text: text, arguments: arguments, resolver: resolver)
        let condition = try parser.alternatives()
        guard parser.next.kind == .end else { throw parser.missingJoint }
        return condition
    }

    private mutating func alternatives() throws -> Condition {
        var parts = [try requirements()]
        while take("or") { parts.append(try requirements()) }
        return parts.count == 1 ? parts[0] : .any(parts)
    }

    private mutating func requirements() throws -> Condition {
        var parts = [try term()]
        while take("and") { parts.append(try term()) }
        return parts.count == 1 ? parts[0] : .all(parts)
    }

    private mutating func term() throws -> Condition {
        let first = next
        guard take("not") || take("(") else { return try take("has") ? presence() : comparison() }
        try located(at: first) { try resolver.descend() }
        defer { resolver.ascend() }
        guard first.means("(") else { return .not(try term()) }
        let inner = try alternatives()
        try close(first)
        return inner
    }

    private mutating func presence() throws -> Condition {
        let name = next
        guard let presence = try subject().presence else {
            throw failure(at: name, "has does not go with \(name.text)", hint: "Write \(name.text) = NAME.")
        }
        try located(at: name) { try resolver.countComparison() }
        return presence
    }

    private mutating func comparison() throws -> Condition {
        let name = next
        let subject = try subject()
        if take("in") { return try list(of: subject) }
        if next.means("not"), text.tokens[place + 1].means("in") {
            place += 2
            return .not(try list(of: subject))
        }
        if take("!=") || take("<>") { return .not(try value(of: subject, .equal)) }
        if let relation = Relation(next) {
            place += 1
            return try value(of: subject, relation)
        }
        guard case .flag(let condition) = subject else {
            let hint =
                name.means("watched")
                ? "Write seen, or a day: watched >= 2024-01-31." : "Use =, !=, <, <=, >, >= or in (…)."
            throw failure(at: next, "\(name.text) has to be compared with something", hint: hint)
        }
        try located(at: name) { try resolver.countComparison() }
        return condition
    }

    private mutating func subject() throws -> ConditionName {
        let name = next
        guard name.kind == .word, !name.means("and"), !name.means("or") else {
            throw failure(at: name, "a name is missing", hint: "Write a comparison such as: rating >= 7")
        }
        place += 1
        return try located(at: name) { try ConditionName(name.text, profiles: arguments.profiles, members: members) }
    }

    private var members: (String) throws -> Condition {
        { [resolver, arguments] in try resolver.members(of: $0, for: arguments) }
    }

    private mutating func list(of subject: ConditionName) throws -> Condition {
        let opening = next
        guard take("(") else { throw failure(at: next, "a list is missing", hint: "Write it in brackets: in (a, b)") }
        var parts: [Condition] = []
        repeat { parts.append(try value(of: subject, .equal)) } while take(",")
        try close(opening)
        return parts.count == 1 ? parts[0] : .any(parts)
    }

    private mutating func value(of subject: ConditionName, _ relation: Relation) throws -> Condition {
        let first = next
        guard first.kind == .quoted || (first.kind == .word && !first.means("and") && !first.means("or")) else {
            throw failure(at: first, "a value is missing", hint: "Write a number, a day, a word, or text in quotes.")
        }
        place += 1
        var written = first.text
        // A day such as "today - 30d" may have spaces.
        while first.kind == .word, written.lowercased().hasPrefix("today"), next.kind == .word,
            (written.suffix(1) + next.text.prefix(1)).contains(where: "+-".contains)
        {
            written += next.text
            place += 1
        }
        let operand = Operand(relation: relation, text: written, isQuoted: first.kind == .quoted, today: resolver.today)
        return try located(at: first) {
            try resolver.countComparison()
            return try subject.condition(operand)
        }
    }

    private mutating func close(_ opening: Token) throws {
        guard !take(")") else { return }
        throw next.kind == .end ? failure(at: opening, "this bracket is never closed", hint: "Add a ).") : missingJoint
    }

    private var missingJoint: Failure {
        guard !next.means(")") else { return failure(at: next, "no bracket is open", hint: "Take it out.") }
        return failure(
            at: next, "this cannot follow here",
            hint: "Join comparisons with and or or, and put text with spaces in quotes.")
    }

    private mutating func take(_ word: String) -> Bool {
        guard next.means(word) else { return false }
        place += 1
        return true
    }

    private func failure(at token: Token, _ cause: String, hint: String) -> Failure {
        text.failure(at: token.offset, cause, hint: hint)
    }

    private func located<Result>(at token: Token, _ body: () throws -> Result) throws -> Result {
        do {
            return try body()
        } catch let failure as Failure {
            throw text.failure(at: token.offset, failure.message, hint: failure.hint, code: failure.code)
        }
    }
}
