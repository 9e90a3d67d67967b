import Encodings
import MovieModel

/// Guesses the title from values alone: it is the one column of short, varied text that is not people's names.
extension ColumnChoice {
    /// `isIdentified` is whether the records have ids.
    mutating func guessTitle(isIdentified: Bool) {
        let texts = unused.filter { $0.isShortText && sample.isMostlyFilled($0.column, share: 0.8) }
        let dated = texts.filter { ValueShape.titleWithYear.fits($0.values, share: 0.6) }
        if !dated.isEmpty { return accept(.title, onlyOf: dated) }
        guard isIdentified || looksLikeFilms(with: texts) else { return }

        let possible = texts.filter { !$0.isOfPeople }
        let likely = possible.filter { $0.column.distinctShare >= 0.8 }
        if likely.count == 2, isOpen(.originalTitle), likely[0].mayBeTranslation(of: likely[1]) {
            accept(.title, likely[0])
            accept(.originalTitle, likely[1])
        } else if !likely.isEmpty {
            accept(.title, onlyOf: likely)
        } else if !possible.isEmpty, !isIdentified {
            // With ids no title is needed, and a wrong one would replace that of other feeds.
            accept(.title, onlyOf: possible)
        } else if let text = texts.first, !guessed.isEmpty {
            suggest(text, for: .title, as: "the titles")
        }
    }

    /// A record or two of unknown words are as likely an error as a list, and single words a table of anything.
    private func looksLikeFilms(with texts: [Candidate]) -> Bool {
        let hasYears = unused.contains { ValueShape.year.fits($0.values, share: 0.9) }
        let hasPhrases = texts.contains { $0.values.mostly(0.2) { $0.contains(" ") || !$0.allSatisfy(\.isASCII) } }
        return hasYears || !columns.values.joined().isEmpty || (sample.records >= 3 && hasPhrases)
    }
}

extension ColumnChoice.Candidate {
    /// Shares say little of fewer values.
    private var hasEnoughValues: Bool { values.count >= 5 }

    fileprivate var isOfPeople: Bool { hasEnoughValues && ValueShape.people.fits(values, share: 0.85) }

    fileprivate var isShortText: Bool {
        let isNamedOtherwise = name.mentions(Clue.notTitles) || proposals.values.contains { $0.strength == .firm }
        let isCategory = hasEnoughValues && column.distinctShare <= 0.25
        guard !column.isElement, !column.repeats, !isNamedOtherwise, !isCategory else { return false }
        return values.mostly(0.6, \.mayBeTitle)
            && !values.mostly(0.5) { $0.hasSuffix(".") || ListLayout.readsAsError($0) }
    }

    /// Whether the two agree for some films, or only this one is in another script than Latin.
    fileprivate func mayBeTranslation(of other: Self) -> Bool {
        let isLatin = { (value: String) in value.utf8.contains(where: \.isLetter) }
        let agreeing = zip(values, other.values).count { $0 == $1 }
        return agreeing * 5 >= values.count
            || (values.mostly(0.6) { !isLatin($0) } && other.values.mostly(0.6, isLatin))
    }
}

extension String {
    fileprivate var mayBeTitle: Bool { count <= 70 && ValueShape.words.fits(self) && !isCode && !isOtherValue }

    /// `s12`, `north-pier` or `US`.
    private var isCode: Bool {
        guard allSatisfy(\.isASCII), !contains(" ") else { return false }
        let isSlug = contains("-") && self == lowercased()
        let isAbbreviation = count <= 3 && self == uppercased()
        return isSlug || isAbbreviation || contains { $0.isNumber || "_/@".contains($0) }
    }

    private var isOtherValue: Bool {
        let isFlag = withBytes { (try? Numbers.flag($0)) != nil }
        let isSumOrList = first.map("$[{".contains) == true
        return isFlag || isSumOrList || [ValueShape.runtime, .certification, .genres, .kind].contains { $0.fits(self) }
    }
}
