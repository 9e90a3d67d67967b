/// What a movie has to be like: criteria, joined by "and", "or" and "not".
package indirect enum Condition: Sendable, Hashable {
    case meets(Criterion)
    case not(Condition)
    case all([Condition])
    case any([Condition])

    package static let always: Condition = .all([])
    package static let never: Condition = .any([])

    /// How many joints lie above its deepest criterion.
    package var depth: Int {
        switch self {
        case .meets: 0
        case .not(let inner): inner.depth + 1
        case .all(let parts), .any(let parts): (parts.map(\.depth).max() ?? 0) + 1
        }
    }

    /// Every criterion in it, from left to right.
    package var criteria: [Criterion] { signed(isNegated: false).map(\.criterion) }

    /// The criteria by which a movie can be left out for meeting them.
    package var excluding: [Criterion] { signed(isNegated: false).filter(\.isNegated).map(\.criterion) }

    /// The criteria that every match meets. Only from these may a plan or a reader conclude anything.
    package var required: [Criterion] { required(isNegated: false) }

    /// Lets pass every movie that would pass if the criteria that are not known went its way.
    package func relaxed(where isUnknown: (Criterion) -> Bool) -> Condition {
        replacing { criterion, isNegated in isUnknown(criterion) ? !isNegated : nil }
    }

    /// Puts in the truth of those criteria for which `truth` has one, and leaves out whatever that settles.
    package func replacing(_ truth: (Criterion, _ isNegated: Bool) throws -> Bool?) rethrows -> Condition {
        try replacing(truth, isNegated: false)
    }

    private func replacing(_ truth: (Criterion, Bool) throws -> Bool?, isNegated: Bool) rethrows -> Condition {
        switch self {
        case .meets(let criterion):
            return try truth(criterion, isNegated).map { $0 ? .always : .never } ?? self
        case .not(let inner):
            let settled = try inner.replacing(truth, isNegated: !isNegated)
            if settled == .always { return .never }
            return settled == .never ? .always : .not(settled)
        case .all(let parts):
            let settled = try parts.map { try $0.replacing(truth, isNegated: isNegated) }
            return settled.contains(.never) ? .never : .all(settled.filter { $0 != .always })
        case .any(let parts):
            let settled = try parts.map { try $0.replacing(truth, isNegated: isNegated) }
            return settled.contains(.always) ? .always : .any(settled.filter { $0 != .never })
        }
    }

    private func signed(isNegated: Bool) -> [(criterion: Criterion, isNegated: Bool)] {
        switch self {
        case .meets(let criterion): [(criterion, isNegated)]
        case .not(let inner): inner.signed(isNegated: !isNegated)
        case .all(let parts), .any(let parts): parts.flatMap { $0.signed(isNegated: isNegated) }
        }
    }

    private func required(isNegated: Bool) -> [Criterion] {
        switch (self, isNegated) {
        case (.meets(let criterion), _):
            return isNegated ? [] : [criterion]
        case (.not(let inner), _):
            return inner.required(isNegated: !isNegated)
        case (.all(let parts), false), (.any(let parts), true):
            return parts.flatMap { $0.required(isNegated: isNegated) }
        case (.any(let parts), false), (.all(let parts), true):
            let branches = parts.map { $0.required(isNegated: isNegated) }
            return (branches.first ?? []).filter { criterion in branches.allSatisfy { $0.contains(criterion) } }
        }
    }
}
