import Encodings
import MovieModel

extension Field {
    /// Whether a column's values bear out a name that proposes this field. No values refute nothing.
    func isConfirmed(by column: Sample.Column, name: ColumnName) -> Bool {
        let values = column.values
        guard !values.isEmpty else { return true }
        guard self == .kind else { return values.mostly(0.5, accepts) }
        // One word that can only be a kind makes it a column of kinds, whose other words are kinds that are not known.
        let isPlainKind = { (value: String) in ValueShape.kind.fits(value) && !Genres.isKnown(value) }
        return name.plain == "titletype" || values.contains(where: isPlainKind)
            || ValueShape.kind.fits(values, share: 1)
    }

    /// The same, for a name that means other things as often.
    func isPlainlyShown(by column: Sample.Column) -> Bool {
        let values = column.values
        switch self {
        case .imdbID:
            // A column called IMDb holds ratings as often as ids.
            return values.mostly(0.5) { accepts($0) && Double($0).map { $0 > 100 } != false }
        case .tmdbID: return values.mostly(0.5, accepts) && !values.mostly(1) { Double($0).map { $0 <= 10 } == true }
        case .kind:
            // These words alone are as likely to say where a film was seen.
            let places: Vocabulary = "TV, television, video"
            return ValueShape.kind.fits(values, share: 0.8)
                && values.contains { ValueShape.kind.fits($0) && !Genres.isKnown($0) && !places.contains($0.plain) }
        case .releaseDate:
            return values.mostly(0.8) { ValueShape.year.fits($0) || ValueShape.date.fits($0) && $0.hasNoTimeOfDay }
        case .seen:
            // A larger number is as likely a year, or a count of other people.
            return values.mostly(0.8) { accepts($0) && (Int($0) ?? 0) <= 1 } && !values.contains(where: \.isDay)
        case .watched: return values.contains(where: \.isDay) && values.mostly(0.8, accepts)
        case .genres: return ValueShape.genres.fits(values, share: 0.6)
        case .cast: return column.repeats || column.isElement ? ValueShape.people.fits(values, share: 0.6) : false
        case .certification: return ValueShape.certification.fits(values, share: 0.6)
        default: return values.mostly(0.8, accepts)
        }
    }

    /// Whether a value that does not fit gets a warning when it is read, so that a wrong column cannot pass unseen.
    var isChecked: Bool {
        ![.kind, .text, .names].contains(form) && self != .position && self != .ratedOn
    }

    private func accepts(_ value: String) -> Bool {
        value.withBytes { text in
            switch self {
            case .imdbID: IMDbID(text) != nil || ExternalIDs.person(text) != nil || text.allSatisfy { $0 == "0" }
            case .tmdbID: ExternalIDs.tmdb(text) != nil || text.allSatisfy { $0 == "0" }
            case .wikidataID: ExternalIDs.wikidata(text) != nil
            case .kind: ValueShape.kind.fits(value)
            case .title, .originalTitle: ValueShape.words.fits(value)
            case .overview: !ValueShape.number.fits(value) && !ValueShape.address.fits(value)
            case .year: (try? PartialDate.year(text, isJSON: false)) != nil || value == "0"
            case .position: (try? Numbers.position(text)) != nil
            case .runtimeMinutes: ValueShape.runtime.fits(value) || value == "0"
            case .posterURL: text.hasPrefix("http")
            case .rating, .myRating: ValueShape.rating.fits(value)
            case .certification: text.count <= 40
            case .seen: (try? SeenMark.isSeen(text)) != nil
            case .watched:
                form.accepts(text) || (text.wholeNumber.map { $0 <= 1 } != false && Field.seen.accepts(value))
            default: form.accepts(text)
            }
        }
    }
}

extension Field.Form {
    fileprivate func accepts(_ text: Bytes) -> Bool {
        let value = text.string
        return switch self {
        case .day: (try? PartialDate(DayCell(text).written, order: .dmy)) != nil
        case .id: text.idNumber != nil || value == "0"
        case .number: (try? Numbers.count(text, isJSON: false)) != nil
        case .decimal: ValueShape.number.fits(value)
        case .flag: (try? Numbers.flag(text)) != nil
        default: value.contains(where: \.isLetter) && !ValueShape.address.fits(value) && !value.isUnit
        }
    }
}

extension String {
    /// For a column whose name speaks of days.
    var isDay: Bool { withBytes { DayCell($0).isDay } }

    var hasNoTimeOfDay: Bool { !contains(":") || contains("00:00:00") }

    /// A number with a word after it, such as `4 stars`.
    fileprivate var isUnit: Bool { first?.isNumber == true && lowercased().contains("star") }
}
