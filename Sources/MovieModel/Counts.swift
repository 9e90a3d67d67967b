import Encodings

/// What became of a file's records: `read = added + updated + unchanged + duplicates + filtered + rejected`.
package struct Counts: Sendable, Equatable, Shape {
    package var read: Int = 0
    package var added: Int = 0
    package var updated: Int = 0
    package var unchanged: Int = 0
    package var duplicates: Int = 0
    package var filtered: Int = 0
    package var rejected: Int = 0
    package var removed: Int = 0
    /// Removals that wait.
    package var held: Int = 0
    /// Values left null as unreadable.
    package var warnings: Int = 0

    private static var fields: [(name: String, path: WritableKeyPath<Counts, Int>)] {
        [
            ("read", \.read), ("added", \.added), ("updated", \.updated), ("unchanged", \.unchanged),
            ("duplicates", \.duplicates), ("filtered", \.filtered), ("rejected", \.rejected), ("removed", \.removed),
            ("held", \.held), ("warnings", \.warnings),
        ]
    }

    package init() {}

    package static let members: [WireMember<Counts>] = fields.map { .key($0.name, $0.path) }

    /// `2,000 added, 393 removed`, leaving out the zeros.
    package var summary: String {
        let parts = Self.fields.dropFirst().filter { self[keyPath: $0.path] > 0 }
            .map { name, path in
                name.hasSuffix("s")
                    ? self[keyPath: path].counting(String(name.dropLast())) : "\(self[keyPath: path].grouped) \(name)"
            }
        return parts.isEmpty ? "no records" : parts.joined(separator: ", ")
    }

    /// A file's counts with what the store made of its records. A run that stopped early read more than it saved.
    package func adding(saved: Counts) -> Counts {
        var total = self
        total += saved
        total.read = total.added + total.updated + total.unchanged + total.duplicates + total.filtered + total.rejected
        return total
    }

    package static func += (total: inout Counts, more: Counts) {
        for (_, path) in fields { total[keyPath: path] += more[keyPath: path] }
    }
}

/// What the store has made of a run's records.
package struct SavedCounts: Sendable {
    package var listings: Counts = Counts()
    package var people: Counts = Counts()

    package init() {}
}
