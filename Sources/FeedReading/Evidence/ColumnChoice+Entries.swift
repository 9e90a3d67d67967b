import MovieModel

/// The columns that are about the list's owner, and not about the film.
extension ColumnChoice {
    mutating func completeEntries() {
        if self[.myRating].isEmpty, settings.fields[.myRating] == nil { takeRatingAsOwn() }
        if self[.myRating].isEmpty { columns[.ratedOn] = nil }
        if settings.isRanked != nil, settings.fields[.position] == nil { columns[.position] = nil }
    }

    /// A rating that names no site and has no votes, beside a day of viewing or of rating, is the owner's.
    private mutating func takeRatingAsOwn() {
        guard let day = self[.ratedOn].first ?? self[.watched].first else { return }
        let hasVotes = self[.votes].contains { $0.isOutside == day.isOutside && $0.scoreSource.isEmpty }
        let own = candidates.first { candidate in
            let isOthers = !candidate.scoreSource.isEmpty || candidate.name.mentions(Self.otherRaters)
            return candidate.proposals[.rating] != nil && candidate.isOutside == day.isOutside && !isOthers
                && Field.myRating.isConfirmed(by: candidate.column, name: candidate.name)
        }
        guard let own, !hasVotes else { return }
        columns[.myRating] = [own]
        if self[.ratedOn].isEmpty { guessed.insert(.myRating) }
    }

    private static let otherRaters: Vocabulary = "average, avg, mean, community, audience, aggregate, critic, critics"
}
