import Encodings

/// Counts the records that have each field.
package struct FieldCensus {
    package private(set) var records: Int = 0
    private var counts: [Int] = Array(repeating: 0, count: Field.limit)
    private var extras: [String: Int] = [:]

    package init() {}

    /// Counts one record, which stands for `weight` of them if it is a sample.
    package mutating func add(_ facts: Facts, weight: Int = 1) {
        records += weight
        facts.filledFields.forEachPlace { counts[$0] += weight }
        guard let extra = facts[text: .extra] else { return }
        for member in JSON(parsing: extra)?.members ?? [] { extras[member.key, default: 0] += weight }
    }

    /// The names of the fields and extras that these facts have.
    package static func names(in facts: Facts) -> [String] {
        let extras = facts[text: .extra].flatMap { JSON(parsing: $0) }?.members ?? []
        return Field.mapped.filter(facts.filledFields.has).map(\.name) + extras.map { "extra.\($0.key)" }
    }

    /// By the field's name, or `extra.NAME`. An extra that no record had is missing.
    package var filled: [String: Int] {
        let fields = Field.mapped.map { ($0.name, counts[$0.rawValue]) }
        return Dictionary(uniqueKeysWithValues: fields + extras.map { ("extra.\($0.key)", $0.value) })
    }

}

extension Facts {
    /// With the fields that are kept within others. `rated_on` only orders ratings, and nobody would miss it.
    fileprivate var filledFields: FieldSet {
        var filled = present.rawValue
        func note(_ field: Field, if isFilled: Bool) { if isFilled { filled |= 1 << field.rawValue } }
        note(.rating, if: scores.rating != nil)
        note(.votes, if: scores.votes != nil)
        note(.popularity, if: scores.popularity != nil)
        if let credits {
            note(.cast, if: credits.find(",\"actor\"") != nil)
            note(.directors, if: credits.find(",\"director\"") != nil)
        }
        for entry in Entry.list(entries) {
            note(.myRating, if: entry.rating != nil)
            note(.watched, if: entry.watched != nil)
            note(.seen, if: entry.isSeen)
            note(.position, if: entry.position != nil)
        }
        return FieldSet(rawValue: filled)
    }
}
