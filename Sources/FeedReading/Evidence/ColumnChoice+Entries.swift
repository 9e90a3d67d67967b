import Configuration
import Encodings
import MovieModel

/// The columns that are about the list's owner, and not about the film.
extension ColumnChoice {
    /// In a person's own list, plain columns are about that person. Another list is told if it looks like one.
    mutating func guessPersonalColumns() {
        guard settings.profile != nil else { return suggestProfile() }
        if isOpen(.watched), !settings.ownership.isWanted { guessViewings() }
        if isOpen(.seen) { accept(.seen, onlyOf: states) }
        if isOpen(.seen), self[.watched].isEmpty, doubts[.seen] == nil, !settings.ownership.isWanted {
            accept(.seen, onlyOf: unused.filter(\.mayBeTicks))
        }
        if isOpen(.myRating), ownRating(beside: nil) == nil { accept(.myRating, onlyOf: unused.filter(\.mayBeScores)) }
    }

    /// A rating that names no site and has no votes, in a person's own list or beside a day, is the owner's.
    mutating func takeRatingAsOwn() {
        guard self[.myRating].isEmpty, settings.fields[.myRating] == nil else { return }
        let day = self[.ratedOn].first ?? self[.watched].first
        let isOwnList = settings.profile != nil && settings.fields[.rating] == nil
        guard day != nil || isOwnList, let own = ownRating(beside: day) else { return }
        columns[.myRating] = [own]
        if self[.ratedOn].isEmpty, settings.profile == nil { guessed.insert(.myRating) }
    }

    mutating func completeEntries() {
        // What one person thinks of a film is not what the others of the home should be shown as its rating.
        if settings.profile != nil, settings.fields[.rating] == nil {
            let own = self[.myRating].map(\.index)
            columns[.rating]?.removeAll { own.contains($0.index) }
            if self[.rating].isEmpty { guessed.remove(.rating) }
        }
        if self[.myRating].isEmpty { columns[.ratedOn] = nil }
        if settings.isRanked != nil, settings.fields[.position] == nil { columns[.position] = nil }
    }

    /// Of several, the one that goes in whole or half steps, as an average does not.
    private func ownRating(beside day: Candidate?) -> Candidate? {
        guard let sign = day ?? self[.rating].first else { return nil }
        let plain = candidates.filter { candidate in
            let isOthers = !candidate.scoreSource.isEmpty || candidate.name.mentions(Self.otherRaters)
            return candidate.proposals[.rating] != nil && candidate.isOutside == sign.isOutside && !isOthers
                && Field.myRating.isConfirmed(by: candidate.column, name: candidate.name)
        }
        let hasVotes = self[.votes].contains { $0.isOutside == sign.isOutside && $0.scoreSource.isEmpty }
        let coarse = plain.first(where: \.isCoarse)
        if plain.contains(where: { !$0.isCoarse && !$0.values.isEmpty }), let coarse { return coarse }
        return hasVotes ? nil : plain.first
    }

    private mutating func guessViewings() {
        let possible = plainDates
        let late = possible.filter { isLongAfterFilm($0) != false }
        if late.isEmpty, let date = possible.first { suggest(date, for: .watched, as: "the days of viewing") }
        accept(.watched, onlyOf: late)
        if !self[.watched].isEmpty { doubts[.releaseDate] = nil }
    }

    private mutating func suggestProfile() {
        var sign: (field: Field, candidate: Candidate)?
        if self[.myRating].isEmpty, self[.watched].isEmpty, settings.fields[.myRating] == nil,
            settings.fields[.rating] == nil,
            let rating = ownRating(beside: nil), rating.isCoarse, Set(rating.values).count >= 3
        {
            sign = (.myRating, rating)
        }
        if self[.seen].isEmpty, settings.fields[.seen] == nil, let state = states.first { sign = (.seen, state) }
        if self[.watched].isEmpty, settings.fields[.watched] == nil,
            let date = plainDates.first(where: { isLongAfterFilm($0) == true })
        {
            sign = (.watched, date)
        }
        guard let (field, candidate) = sign else { return }
        doubts[field] =
            "by its column \(candidate.column.path.quoted()) this looks like a person's own list; if it is yours, "
            + "set profile = me, and its ratings and viewings will be read as yours"
    }

    /// Those that fill no field, also if an earlier run has passed them over.
    private var free: [Candidate] {
        let possible = settings.profile == nil ? candidates.filter { !isTaken($0) && !$0.values.isEmpty } : unused
        return possible.filter { !$0.column.isElement && !$0.column.repeats }
    }

    private var states: [Candidate] { free.filter { $0.values.mostly(0.8, SeenMark.isState) } }

    private var plainDates: [Candidate] {
        free.filter { candidate in
            let hasDays = candidate.name.mentions(Self.dayWords) && candidate.values.mostly(0.7, \.isDay)
            return (hasDays || ValueShape.date.fits(candidate.values, share: 0.7))
                && !candidate.name.mentions(Self.otherDays)
        }
    }

    /// Whether a good part of a column's days come years after their film. Nil if no film has a year.
    private func isLongAfterFilm(_ dates: Candidate) -> Bool? {
        var years: [Int: Int] = [:]
        for candidate in self[.title] + self[.releaseDate] + self[.year] {
            let isTitle = self[.title].contains { $0.index == candidate.index }
            for (record, value) in zip(candidate.column.records, candidate.values) {
                let year = value.withBytes {
                    isTitle ? BracketedTitle($0)?.year : try? PartialDate.year($0, isJSON: false)
                }
                if let year { years[record] = year }
            }
        }
        let gaps = zip(dates.column.records, dates.values).compactMap { record, value -> Int? in
            guard let film = years[record],
                let date = value.withBytes({ try? PartialDate(DayCell($0).written, order: .dmy) })
            else { return nil }
            return date.year - film
        }
        return PartialDate.areLongAfterFilms(gaps)
    }

    private static let otherRaters: Vocabulary = "average, avg, mean, community, audience, aggregate, critic, critics"
    private static let dayWords: Vocabulary = "date, day, when, time, timestamp, Datum, data, fecha, дата, 日期, 日付, 날짜"
    private static let otherDays: Vocabulary = """
        added, created, modified, updated, edited, listed, collected, bought, purchase, acquired, release, premiere, \
        published, dvd, bluray, digital, streaming, available, expire, leaving, due, ceremony, birth, death, fetched, \
        scraped, hinzugefügt, gekauft, erstellt, ajout, achat, añadido, agregado, compra, aggiunto, adicionado, dodano, \
        dodania, добавлен, 添加, 追加
        """
}

extension ColumnChoice.Candidate {
    /// Whether its ratings go in whole or half steps.
    fileprivate var isCoarse: Bool {
        values.mostly(0.95) { value in
            guard let number = value.withBytes({ try? Numbers.decimal($0, .small) }) else {
                return ValueShape.rating.fits(value)
            }
            return number <= 10 && (number * 2).rounded() == number * 2
        }
    }

    /// For a column whose name says nothing: small numbers that vary, and do not merely count the rows.
    fileprivate var mayBeScores: Bool {
        let ratings = values.compactMap { $0.withBytes { try? Numbers.rating($0, scale: 10) } }
        let counts: Vocabulary =
            "times, plays, views, rewatch, month, week, day, season, episode, part, disc, price, priority, age"
        let isSorted = zip(ratings, ratings.dropFirst()).allSatisfy(<=) && ratings.first.map { $0 <= 1 } == true
        return isCoarse && Set(ratings).count >= 3 && ratings.contains { $0 >= 4 } && !isSorted && proposals.isEmpty
            && !column.isElement && !name.plain.isEmpty && !name.mentions(counts) && !name.mentions(Clue.counts)
            && scoreSource.isEmpty
    }

    /// For the same: yes or no, to no question that is known.
    fileprivate var mayBeTicks: Bool {
        let questions: Vocabulary = """
            favorite, favourite, fav, like, liked, love, own, owned, have, bought, want, wanted, watchlist, recommend, rewatch, \
            again, cinema, theater, dvd, bluray, 3d, 4k, subtitles, color, animated, video, available, won, winner, is, has, \
            Favorit, favori, favorito, favorita, ulubione, избранное
            """
        let areMarks = values.mostly(1) { $0.withBytes { $0.wholeNumber == nil && (try? SeenMark.isSeen($0)) != nil } }
        return areMarks && proposals.isEmpty && !column.isElement && !name.mentions(questions)
    }
}
