import Encodings

/// Counts the records that have each field.
package struct FieldCensus {
    package private(set) var records: Int = 0
    private var counts: [Int] = Field.allCases.map { _ in 0 }
    private var extras: [String: Int] = [:]

    package init() {}

    /// Counts one record, which stands for `weight` of them if it is a sample.
    package mutating func add(_ facts: Facts, weight: Int = 1) {
        records += weight
        for field in Self.fields where facts.has(field) { counts[field.rawValue] += weight }
        guard let extra = facts.extra else { return }
        for member in JSON(parsing: extra)?.members ?? [] { extras[member.key, default: 0] += weight }
    }

    /// The names of the fields and extras that these facts have.
    package static func names(in facts: Facts) -> [String] {
        let extras = facts.extra.flatMap { JSON(parsing: $0) }?.members ?? []
        return fields.filter(facts.has).map(\.name) + extras.map { "extra.\($0.key)" }
    }

    /// By the field's name, or `extra.NAME`. An extra that no record had is missing.
    package var filled: [String: Int] {
        let fields = Self.fields.map { ($0.name, counts[$0.rawValue]) }
        return Dictionary(uniqueKeysWithValues: fields + extras.map { ("extra.\($0.key)", $0.value) })
    }

    private static let fields: [Field] = Field.allCases
}

extension Facts {
    fileprivate func has(_ field: Field) -> Bool {
        switch field {
        case .imdbID: ids.imdb != nil
        case .tmdbID: ids.tmdb != nil
        case .wikidataID: ids.wikidata != nil
        case .kind: kind != nil
        case .title: title != nil
        case .originalTitle: originalTitle != nil
        case .year: year != nil
        case .releaseDate: releaseDate != nil
        case .runtimeMinutes: runtimeMinutes != nil
        case .genres: genres != nil
        case .cast: credits?.find(",\"actor\"") != nil
        case .directors: credits?.find(",\"director\"") != nil
        case .overview: overview != nil
        case .posterURL: posterURL != nil
        case .rating: scores.rating != nil
        case .votes: scores.votes != nil
        case .popularity: scores.popularity != nil
        case .adult: adult != nil
        case .certification: certification != nil
        case .originalLanguage: originalLanguage != nil
        case .countries: countries != nil
        case .digitalDate: digitalDate != nil
        case .collection: collection != nil
        case .services: services != nil
        case .myRating: Entry.list(entries).latestRating != nil
        case .watched: Entry.list(entries).lastWatched != nil
        case .position: Entry.list(entries).contains { $0.position != nil }
        // It only orders ratings, and nobody would miss it.
        case .ratedOn: false
        }
    }
}
