import Configuration
import Encodings
import MovieModel

/// What a column's numbers are measured in: the best rating, or how many of a runtime's units make a minute.
struct Scale {
    let value: Int
    /// What is guessed or in doubt about it, for `problems`.
    private(set) var doubt: String?

    /// `known` is what the feed's keys or its provider say, and `earlier` what its precedent does.
    /// `passesFive` reads the whole column, and is asked only if no rating in the sample does.
    static func ofRatings(
        _ candidate: ColumnChoice.Candidate, known: Int?, earlier: Int?, passesFive: () throws -> Bool
    )
        rethrows -> Scale
    {
        if let value = known ?? stated(in: candidate) { return Scale(value: value) }
        let ratings = candidate.values.compactMap { $0.withBytes { try? Numbers.decimal($0, .small) } }
        let highest = ratings.max() ?? 0
        let staysLow = try highest > 0 && highest <= 5 && !candidate.isOutOfTen && earlier != 5 && !passesFive()
        // A few low ratings, or a list of bad films, may well be out of ten.
        let isOutOfFive = staysLow && ((ratings.count >= 5 && highest >= 4) || candidate.name.mentions(stars))
        let isOutOfHundred =
            ratings.count >= 2 && highest > 20 && highest <= 100 && ratings.count { $0 > 10 } * 2 > ratings.count
        let value = earlier ?? (isOutOfFive ? 5 : isOutOfHundred ? 100 : 10)
        if value != 10 {
            return Scale(
                value: value,
                doubt:
                    "guessed from its values to be out of \(value); rating-scale = \(value) confirms that, and another number corrects it"
            )
        }
        let doubt =
            "none is above 5, and they are read as out of 10; if they are stars, set rating-scale = 5, and else 10"
        return Scale(value: 10, doubt: staysLow ? doubt : nil)
    }

    static func ofRuntimes(_ candidate: ColumnChoice.Candidate, known: FeedSettings.RuntimeUnit?, earlier: Int?)
        -> Scale
    {
        let named: [(FeedSettings.RuntimeUnit, Vocabulary)] = [
            (.ticks, "ticks"), (.milliseconds, "ms, millis"), (.seconds, "seconds, secs, sec"),
            (.minutes, "minutes, mins, min"),
        ]
        if let unit = known ?? named.first(where: { candidate.name.mentions($0.1) })?.0 {
            return Scale(value: unit.perMinute)
        }
        let numbers = candidate.values.compactMap(Double.init).filter { $0 > 0 }.sorted()
        let median = numbers.isEmpty ? 0 : numbers[numbers.count / 2]
        let unit = FeedSettings.RuntimeUnit.allCases.first { unit in
            earlier.map { $0 == unit.perMinute } ?? (20...600).contains(median / Double(unit.perMinute))
        }
        guard let unit, unit != .minutes else { return Scale(value: 1) }
        return Scale(
            value: unit.perMinute,
            doubt: "guessed from its values to be in \(unit.rawValue); runtime-unit = \(unit.rawValue) confirms that")
    }

    private static let stars: Vocabulary =
        "star, stars, Sterne, étoiles, estrellas, estrelas, stelle, sterren, gwiazdki, 星级"

    /// The scale in a name such as `Score/100` or `Rating (out of 5)`.
    private static func stated(in candidate: ColumnChoice.Candidate) -> Int? {
        let path = candidate.column.path
        if path.contains("%") { return 100 }
        let last = path.split { !$0.isNumber }.last.flatMap { Int($0) }
        guard let last, [5, 10, 20, 100].contains(last), let start = path.lastIndex(where: "(/[".contains) else {
            return nil
        }
        // `Score (top 100)` and `Rating (20 users)` name no scale.
        return ["", "of", "outof", "max", "stars"].contains(path[start...].plain.filter(\.isLetter)) ? last : nil
    }
}

extension ColumnChoice.Candidate {
    /// Whether its ratings stay within a scale, and need more than the next smaller one.
    func suits(scale: Int) -> Bool {
        let highest = values.compactMap { $0.withBytes { try? Numbers.decimal($0, .small) } }.max() ?? 0
        return highest <= Double(scale) && (scale <= 10 || highest > 10) && !(scale < 10 && isOutOfTen)
    }

    /// Whether its name is that of a site that rates out of ten.
    var isOutOfTen: Bool { name.mentions("imdb, tmdb, vote average, community rating") }
}
