import Encodings
import MovieModel

enum Relation: String {
    case equal = "="
    case below = "<"
    case atMost = "<="
    case above = ">"
    case atLeast = ">="

    init?(_ token: WhereText.Token) {
        guard token.kind == .symbol else { return nil }
        self.init(rawValue: token.text == "==" ? "=" : token.text)
    }
}

/// The right side of a comparison, which is read as what the name on the left needs.
struct Operand {
    let relation: Relation
    let text: String
    let isQuoted: Bool
    let today: String

    /// The numbers that pass.
    func numbers() throws -> ClosedRange<Double> {
        guard let span = Spans.numbers(text) else { throw unlike("a number", hint: "Give one such as 7.5.") }
        return switch relation {
        case .equal: span
        case .below: -Double.infinity...span.lowerBound.nextDown
        case .atMost: -Double.infinity...span.upperBound
        case .above: span.upperBound.nextUp...Double.infinity
        case .atLeast: span.lowerBound...Double.infinity
        }
    }

    /// The days that pass; nil if none does. A year or a month stands for all its days.
    func days() throws -> ClosedRange<String>? {
        guard let span = Spans.days(text, today: today) else {
            throw unlike(
                "a day", hint: "Give one such as 2024-01-31, today, or today - 30d, with w for weeks and y for years.")
        }
        return switch relation {
        case .equal: span
        case .below: Spans.day(span.lowerBound, addingDays: -1).map { Comparison.firstDay...$0 }
        case .atMost: Comparison.firstDay...span.upperBound
        case .above: Spans.day(span.upperBound, addingDays: 1).map { $0...Comparison.lastDay }
        case .atLeast: span.lowerBound...Comparison.lastDay
        }
    }

    func word() throws -> String {
        guard relation == .equal else {
            throw Failure(
                .usage, "only numbers and days can be compared with \(relation.rawValue)", hint: "Use =, != or in (…).")
        }
        return text
    }

    func truth() throws -> Bool {
        guard let truth = Arguments.truths[try word().lowercased()] else {
            throw unlike("true or false", hint: "Give one of the two.")
        }
        return truth
    }

    /// For a value of any type, which is compared as what this looks like. Nil if none passes.
    func comparison() throws -> Comparison? {
        let isNumber = Spans.numbers(text) != nil
        if isNumber, !isQuoted || relation != .equal { return .number(try numbers()) }
        let isRelative = !isQuoted && text.lowercased().hasPrefix("today")
        if !isNumber, isRelative || Spans.days(text) != nil { return try days().map(Comparison.day) }
        guard !isQuoted, let truth = Arguments.truths[text.lowercased()] else { return .text(anyOf: [try word()]) }
        _ = try word()
        return .text(anyOf: Arguments.truths.filter { $0.value == truth }.keys.sorted())
    }

    func unlike(_ expected: String, hint: String) -> Failure {
        Failure(.usage, "\(text.quoted()) is not \(expected)", hint: hint)
    }
}
