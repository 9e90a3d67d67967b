import Encodings
import ISOCodes
import MovieModel

/// What a name in a condition stands for.
enum ConditionName {
    case flag(Condition)
    case number((Comparison) -> Criterion)
    case day((ClosedRange<String>) -> Condition)
    case text(presence: Condition?, (Operand) throws -> Condition)
    case extra(String)

    private static let extraPrefix: String = "extra."

    /// `members` gives the condition of a saved query.
    init(_ written: String, profiles: [String], members: @escaping (String) throws -> Condition) throws {
        let name = written.lowercased()
        if name.hasPrefix(Self.extraPrefix) {
            self = try Self.extra(called: String(written.dropFirst(Self.extraPrefix.count)))
        } else if let dot = name.lastIndex(of: ".") {
            let own = String(name[dot...].dropFirst())
            let subject = Self.personal(
                own == "rating" ? Field.myRating.name : own, profiles: [String(written.dropLast(own.count + 1))])
            guard let subject else { throw Self.unknown(own, among: ["seen", "wanted", "rating", "watched"]) }
            self = subject
        } else if name == "query" {
            self = .text(presence: nil) { try members($0.word()) }
        } else {
            let field = Self.fieldsByName[name]
            guard let subject = Self.personal(name, profiles: profiles) ?? field.map(Self.shared) else {
                throw Self.unknown(written, among: Self.names)
            }
            self = subject
        }
    }

    /// What `has` asks.
    var presence: Condition? {
        switch self {
        case .flag(let condition): condition
        case .number(let make): .meets(make(.present))
        case .day(let make): make(Comparison.firstDay...Comparison.lastDay)
        case .text(let presence, _): presence
        case .extra(let name): .meets(.extra(name, .present))
        }
    }

    func condition(_ operand: Operand) throws -> Condition {
        switch self {
        case .flag(let condition): try operand.truth() ? condition : .not(condition)
        case .number(let make): .meets(make(.number(try operand.numbers())))
        case .day(let make): try operand.days().map(make) ?? .never
        case .text(_, let make): try make(operand)
        case .extra(let name): try operand.comparison().map { .meets(.extra(name, $0)) } ?? .never
        }
    }
}

// The names.
extension ConditionName {
    private static let fields: [Field] = Field.all(.inCSV).filter { $0 != .extra }

    /// Each holds if any of the field's values does.
    private static let singulars: [String: Field] = [
        "genre": .genres, "person": .credits, "director": .directors, "actor": .cast, "feed": .feeds,
        "country": .countries,
        "language": .originalLanguage, "service": .services,
    ]

    private static let fieldsByName: [String: Field] = singulars.merging(fields.map { ($0.name, $0) }) { singular, _ in
        singular
    }

    private static var names: [String] {
        singulars.keys.sorted() + fields.filter { !$0.isList }.map(\.name) + ["watched", "query"]
    }

    private static func unknown(_ name: String, among names: [String]) -> Failure {
        let hint =
            name.suggestion(from: names)
            ?? "The names are \(names.joined(separator: ", ")). Text with spaces needs quotes."
        return Failure(.usage, "there is no name \(name.quoted())", hint: hint)
    }

    private static func extra(called name: String) throws -> ConditionName {
        guard !name.isEmpty, !name.unicodeScalars.contains(where: { $0 == "\"" || $0 == "\\" || $0 < " " }) else {
            throw Failure(
                .usage, "an extra column cannot be asked for as \(name.quoted())",
                hint: "Give the name that a feed has for it, as in extra.has_file.")
        }
        return .extra(name)
    }

    private static func personal(_ name: String, profiles: [String]) -> ConditionName? {
        let profile = profiles[0]
        switch name {
        case Field.seen.name: return .flag(.any(profiles.map { .meets(.seen(by: $0)) }))
        case Field.wanted.name: return .flag(.any(profiles.map { .meets(.wanted(by: $0)) }))
        case Field.myRating.name: return .number { .myRating($0, of: profile) }
        case Field.watched.name: return .day { .meets(.watched($0, by: profile)) }
        case Field.lastWatched.name:
            return .day { days in
                let later = Spans.day(days.upperBound, addingDays: 1).map {
                    Criterion.watched($0...Comparison.lastDay, by: profile)
                }
                return .all([.meets(.watched(days, by: profile)), .not(later.map(Condition.meets) ?? .never)])
            }
        default: return nil
        }
    }

    private static func shared(_ field: Field) -> ConditionName {
        func text(_ read: @escaping (Operand, String) throws -> Criterion) -> ConditionName {
            let presence: Condition? =
                field == .feeds ? nil : field == .kind ? .always : .meets(.field(field, .present))
            return .text(presence: presence) { .meets(try read($0, $0.word())) }
        }
        switch (field, field.form) {
        case (.position, _): return .number { .position($0, in: nil) }
        case (.listedAt, _): return .day { .meets(.listed($0, in: nil)) }
        case (.genres, _): return text { .genre($1) }
        case (.feeds, _): return text { .feed($1) }
        case (.credits, _): return text { .person($1, in: nil) }
        case (.cast, _): return text { .person($1, in: .cast) }
        case (.directors, _): return text { .person($1, in: .directors) }
        case (_, .flag): return .flag(.meets(.field(field, .exactly(1))))
        case (_, .number), (_, .decimal), (_, .id): return .number { .field(field, $0) }
        case (_, .day): return .day { .meets(.field(field, .day($0))) }
        case (_, .kind):
            return text { operand, name in
                guard let kind = Kind(name: name) else {
                    throw operand.unlike(
                        "a kind",
                        hint: name.suggestion(from: Kind.names) ?? "Give one of \(Kind.names.joined(separator: ", ")).")
                }
                return .kinds([kind])
            }
        case (_, .imdbID):
            return text { operand, name in
                guard let id = name.lowercased().withBytes({ IMDbID($0) }) else {
                    throw operand.unlike("an IMDb id", hint: "Give one such as tt0133093.")
                }
                return .field(field, .text(anyOf: [id.description]))
            }
        case (_, .wikidataID): return text { .field(field, .text(anyOf: [$1.uppercased()])) }
        default: return text { .field(field, .text(anyOf: try Codes.of(field)?.codes(for: [$1]) ?? [$1])) }
        }
    }
}
