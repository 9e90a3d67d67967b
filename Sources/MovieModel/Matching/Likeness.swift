import Encodings

/// Whether two records that claim to be one film look it.
package enum Likeness {
    case alike
    /// Their titles have nothing in common, and nothing else tells. One may be a translation.
    case unalike
    case different

    package init(_ first: Facts, _ second: Facts) {
        let titles = [first.title, first.originalTitle].compactMap(\.self)
        let others = [second.title, second.originalTitle].compactMap(\.self)
        guard !titles.isEmpty, !others.isEmpty, !titles.contains(where: { others.contains(where: $0.equals) }) else {
            self = .alike
            return
        }
        let pairs = titles.map(Self.words).flatMap { own in others.map { (own, Self.words(in: $0)) } }
        let yearsApart = first.year.flatMap { year in second.year.map { abs(year - $0) } } ?? 0
        if pairs.contains(where: { $0.joined() == $1.joined() }) {
            self = .alike
        } else if yearsApart > 1 {
            self = .different
        } else if pairs.contains(where: Self.areVariants) || Self.haveSameDetails(first, second) {
            self = .alike
        } else {
            self = .unalike
        }
    }

    private static func words(in title: Bytes) -> [String] {
        let splitter = TitleWords()
        splitter.split(title.slice(0, min(title.count, 200)))
        return splitter.strings.filter { !$0.withBytes(TitleForms.isFiller) }
    }

    /// A subtitle more, a slip of the pen or another script, but not another part of a series.
    private static func areVariants(_ first: [String], _ second: [String]) -> Bool {
        func isLatin(_ words: [String]) -> Bool { words.contains { $0.utf8.contains(where: \.isLetter) } }
        let unshared = Set(first).symmetricDifference(second)
        let numbers = unshared.compactMap { Int($0) }
        if numbers.count == unshared.count { return numbers.allSatisfy { $0 == 1 } }
        if Set(first).isSubset(of: second) || Set(second).isSubset(of: first) { return true }
        let letters = Array(first.joined())
        return isLatin(first) != isLatin(second)
            || letters.editDistance(to: Array(second.joined())) * 5 <= letters.count
    }

    private static func haveSameDetails(_ first: Facts, _ second: Facts) -> Bool {
        first.runtimeMinutes != nil && first.runtimeMinutes == second.runtimeMinutes && first.year == second.year
    }
}
