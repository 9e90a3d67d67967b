/// How well a known film fits the one that is sought, in points. A point is worth as much as twice the votes.
struct Evidence {
    /// What it costs to believe that the two are one film. Zero for the same title and year.
    private(set) var doubt: Int
    /// What the people and the runtime say, for or against.
    private(set) var support: Int = 0
    private let fame: Int
    /// The score that it needs if neither people nor a runtime agree, since the catalogue may lack the film.
    private let leastScoreAlone: Int

    var score: Int { fame + support - doubt }
    /// A difference of an article needs no fame to make up for it, since many feeds have no votes.
    var isEnough: Bool { doubt - support <= 2 || score >= (support > 0 ? 0 : leastScoreAlone) }

    /// Nil if they cannot be the same film.
    init?(for sought: FilmDescription, being known: FilmDescription) {
        guard !sought.contradicts(known), let kind = Self.kindDoubt(sought, known) else { return nil }
        let lags = sought.years.flatMap { year in known.years.map { year - $0 } }
        let lag = lags.min { Self.yearDoubt(lag: $0) < Self.yearDoubt(lag: $1) }
        guard sought.years.isEmpty || abs(lag ?? .max) <= Self.yearTolerance else { return nil }
        let titles = sought.titles.flatMap { typed in
            known.titles.compactMap { Self.titleDoubt(typed.form, $0, yearsApart: lag.map(abs)) }
        }
        guard let title = titles.min() else { return nil }
        doubt = title + kind + (lag.map(Self.yearDoubt) ?? 0)
        fame = known.fame
        leastScoreAlone =
            switch abs(lag ?? 0) {
            case 0: 0
            case 1 where title == 0: 5
            default: .max
            }
        weighDetails(sought, known)
        // Fame decides between films that fit. It cannot make one fit, or every spin-off would join its blockbuster.
        guard lag == nil || doubt - max(0, support) <= Self.mostDoubt else { return nil }
    }

    static let yearTolerance: Int = 2
    private static let mostDoubt: Int = 10

    /// A list's year often lags behind the first showing at a festival, and is seldom ahead of it.
    private static func yearDoubt(lag: Int) -> Int {
        switch lag {
        case 0: 0
        case 1: 5
        case -1: 6
        case 2: 9
        case -2: 12
        default: 100
        }
    }

    /// `yearsApart` is nil if no year is sought.
    private static func titleDoubt(_ typed: TitleForm, _ known: FilmDescription.Title, yearsApart: Int?) -> Int? {
        guard typed.core == known.form.core else { return nil }
        // Without a year to bear it out, any difference counts for more.
        let difference = yearsApart == nil ? 6 : 2
        let wording = typed.exact == known.form.exact ? 0 : difference
        let elsewhere = known.isAlternate ? difference : 0
        let part: Int? =
            switch (typed.part, known.form.part) {
            case (.whole, .whole): 0
            case (.second, .whole), (.whole, .second), (.second, .second), (.whole, .first): 1
            case (.withoutEdition, .whole): yearsApart == nil ? 6 : 3
            case (.whole, .main), (.second, .main), (.second, .first): yearsApart == nil ? 10 : 5
            // A sequel that the catalogue lacks has the first film's title before its colon, but not its year.
            case (.main, .whole), (.first, .whole), (.subtitle, .whole), (.whole, .subtitle):
                yearsApart == nil ? nil : 9
            default: nil
            }
        return part.map { $0 + wording + elsewhere }
    }

    private static func kindDoubt(_ sought: FilmDescription, _ known: FilmDescription) -> Int? {
        let kinds = known.kinds.isEmpty ? [.movie] : known.kinds
        guard !kinds.contains(.tvEpisode) else { return nil }
        guard let stated = sought.kinds.first else {
            // Lists of films have the odd mini-series too.
            if kinds.contains(where: \.isFilm) { return 0 }
            if kinds.contains(.tvMiniSeries) { return 4 }
            return kinds.contains(.tvSeries) ? 10 : nil
        }
        if kinds.contains(stated) { return 0 }
        return kinds.contains { $0.isFilm == stated.isFilm } ? 1 : nil
    }

    private mutating func weighDetails(_ sought: FilmDescription, _ known: FilmDescription) {
        if !sought.directors.isEmpty, !known.directors.isEmpty {
            support += sought.directors.isDisjoint(with: known.directors) ? -8 : 8
        }
        if !sought.cast.isDisjoint(with: known.cast) {
            support += 8
        } else if min(sought.cast.count, known.cast.count) >= 3 {
            support -= 6
        }
        let gaps = sought.runtimes.flatMap { own in known.runtimes.map { (minutes: abs($0 - own), of: max($0, own)) } }
        guard let gap = gaps.min(by: { $0.minutes < $1.minutes }) else { return }
        if gap.minutes <= 2 { support += 2 } else if gap.minutes * 5 > gap.of * 2 { support -= 5 }
    }
}
