import MovieModel

extension Condition {
    static func random(of criteria: [Criterion], depth: Int = 3, using random: inout Seeded) -> Condition {
        func parts() -> [Condition] {
            (0..<random.below(4)).map { _ in .random(of: criteria, depth: depth - 1, using: &random) }
        }
        return switch depth == 0 ? 0 : random.below(4) {
        case 0: .meets(random.pick(criteria))
        case 1: .not(.random(of: criteria, depth: depth - 1, using: &random))
        case 2: .all(parts())
        default: .any(parts())
        }
    }

    func holds(_ meets: (Criterion) -> Bool) -> Bool {
        switch self {
        case .meets(let criterion): meets(criterion)
        case .not(let inner): !inner.holds(meets)
        case .all(let parts): parts.allSatisfy { $0.holds(meets) }
        case .any(let parts): parts.contains { $0.holds(meets) }
        }
    }
}
