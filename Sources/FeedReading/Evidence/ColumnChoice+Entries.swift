import MovieModel

/// The columns that are about the list's owner, and not about the film.
extension ColumnChoice {
    mutating func completeEntries(mayGuessOwnRating: Bool) {
        if mayGuessOwnRating, self[.myRating].isEmpty, settings.fields[.myRating] == nil { takeRatingAsOwn() }
        // What one person thinks of a film is not what the others of the home should be shown as its rating.
        if settings.profile != nil, settings.fields[.rating] == nil {
            let own = self[.myRating].map(\.index)
            columns[.rating]?.removeAll { own.contains($0.index) }
        }
        if self[.myRating].isEmpty { columns[.ratedOn] = nil }
        if settings.isRanked != nil, settings.fields[.position] == nil { columns[.position] = nil }
    }

    /// A rating that names no site and has no votes, in a person's own list or beside a day, is the owner's.
    private mutating func takeRatingAsOwn() {
        let day = self[.ratedOn].first ?? self[.watched].first
        let plainRating = settings.profile != nil && settings.fields[.rating] == nil ? self[.rating].first : nil
        guard let sign = day ?? plainRating else { return }
        let hasVotes = self[.votes].contains { $0.isOutside == sign.isOutside && $0.scoreSource.isEmpty }
        let own = candidates.first { candidate in
            let isOthers = !candidate.scoreSource.isEmpty || candidate.name.mentions(Self.otherRaters)
            return candidate.proposals[.rating] != nil && candidate.isOutside == sign.isOutside && !isOthers
                && Field.myRating.isConfirmed(by: candidate.column, name: candidate.name)
        }
        guard let own, !hasVotes else { return }
        columns[.myRating] = [own]
        if self[.ratedOn].isEmpty, settings.profile == nil { guessed.insert(.myRating) }
    }

    private static let otherRaters: Vocabulary = "average, avg, mean, community, audience, aggregate, critic, critics"
}
