extension Array where Element: Equatable {
    /// The fewest insertions, deletions, replacements and swaps of neighbours that turn this into `other`.
    package func editDistance(to other: [Element]) -> Int {
        var twoBack = [Int](repeating: 0, count: other.count + 1)
        var previous = [Int](0...other.count)
        for row in indices {
            var current = [Int](repeating: row + 1, count: other.count + 1)
            for column in other.indices {
                let replaced = previous[column] + (self[row] == other[column] ? 0 : 1)
                var best = Swift.min(replaced, previous[column + 1] + 1, current[column] + 1)
                if row > 0, column > 0, self[row] == other[column - 1], self[row - 1] == other[column] {
                    best = Swift.min(best, twoBack[column - 1] + 1)
                }
                current[column + 1] = best
            }
            twoBack = previous
            previous = current
        }
        return previous[other.count]
    }
}

extension String {
    /// The candidate that this is most likely a slip for.
    package func closest(in candidates: some Sequence<String>) -> String? {
        let typed = Array(lowercased().utf8.prefix(100))
        let scored = candidates.map { candidate -> (name: String, distance: Int) in
            let known = Array(candidate.lowercased().utf8)
            let distance = typed.editDistance(to: known)
            return (candidate, typed.count >= 3 && known.starts(with: typed) ? Swift.min(distance, 1) : distance)
        }
        return scored.filter { $0.distance <= Swift.max(1, typed.count / 3) }.min { $0.distance < $1.distance }?.name
    }

    /// "Did you mean …?" where a candidate is close.
    package func suggestion(from candidates: some Sequence<String>) -> String? {
        closest(in: candidates).map { "Did you mean \($0)?" }
    }
}
