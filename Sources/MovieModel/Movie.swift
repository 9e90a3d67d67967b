import Encodings

/// A movie as users query it.
package struct Movie: Sendable, Equatable, WireValue {
    private static let fields: [Field] = Field.all(.inJSON)
    private static let blank: [JSON.Member] = fields.map { JSON.Member($0.name, $0.form.missingValue) }
    /// Each field's index in `members`, by its raw value.
    private static let places: [Int?] = (0..<Field.limit).map { number in fields.firstIndex { $0.rawValue == number } }

    private var members: [JSON.Member] = Movie.blank
    package private(set) var entries: [ListedEntry]

    /// `id` is nil for a movie that is only previewed.
    package init(id: Int?, facts: Facts, credits: [Credit] = [], feeds: [String] = [], opinion: Opinion = Opinion()) {
        func names(in group: CreditGroup) -> [String] {
            credits.filter { $0.group == group }.map(\.person).distinct().compactMap(\.name)
        }
        entries = []
        for field in Self.fields where facts.present.has(field) { self[field] = facts.json(of: field) }
        self[.id] = id.json
        self[.cast] = names(in: .cast).json
        self[.directors] = names(in: .directors).json
        self[.rating] = facts.scores.rating.json
        self[.votes] = facts.scores.votes.json
        self[.popularity] = facts.scores.popularity.json
        self[.feeds] = feeds.json
        show(opinion)
    }

    /// Fills the fields that are one profile's.
    package mutating func show(_ opinion: Opinion) {
        entries = opinion.entries.filter { !$0.entry.isEmpty }
        self[.entries] = entries.json
        self[.myRating] = opinion.rating.json
        self[.lastWatched] = opinion.lastWatched.json
        self[.seen] = opinion.isSeen.json
        self[.wanted] = opinion.isWanted.json
    }

    /// One that was stored in an event may lack the newest fields.
    package init(decoding json: JSON) throws {
        entries = try [ListedEntry](decoding: json[Field.entries.name])
        for (index, field) in Self.fields.enumerated() {
            members[index].value = json[field.name].nonNull ?? field.form.missingValue
        }
    }

    package static var schemaName: String? { "Movie" }
    package static var definition: JSON { .record(.object(fields.map { JSON.Member($0.name, $0.schema) })) }

    /// Null for a field that is not shown.
    package subscript(field: Field) -> JSON {
        get { Self.places[field.rawValue].map { members[$0].value } ?? .null }
        set { if let place = Self.places[field.rawValue] { members[place].value = newValue } }
    }

    package var json: JSON { .object(members) }

    package var id: Int? { self[.id].integer }
    package var kind: Kind { self[.kind].string.flatMap(Kind.init(name:)) ?? .movie }
    package var title: String? { self[.title].string }
    package var year: Int? { self[.year].integer }

    package var ids: ExternalIDs {
        ExternalIDs(
            imdb: self[.imdbID].string?.withBytes { IMDbID($0) }, tmdb: self[.tmdbID].integer,
            wikidata: self[.wikidataID].string?.withBytes(ExternalIDs.wikidata))
    }

    package var titleAndYear: String { (title ?? "(no title)") + (year.map { " (\($0))" } ?? "") }

}

extension Field {
    fileprivate var schema: JSON {
        let value: JSON =
            switch form {
            case .imdbID, .wikidataID, .text, .day: String.schema
            case .id, .number: Int.schema
            case .decimal: Double.schema
            case .flag: Bool.schema
            case .kind: .choice(Kind.names)
            case .names: [String].schema
            case .object: .type("object")
            case .records where self == .because: .list(of: .record(["id": Int.schema, "title": String?.schema]))
            case .records: [ListedEntry].schema
            }
        return form.missingValue == .null && self != .id ? value.orNull : value
    }
}

extension Field.Form {
    /// What users see where a movie has no value.
    fileprivate var missingValue: JSON {
        switch self {
        case .names, .records: .array([])
        case .object: [:]
        case .flag: .boolean(false)
        case .kind: Kind.movie.name.json
        default: .null
        }
    }
}

extension Facts {
    fileprivate func json(of field: Field) -> JSON {
        switch field.form {
        case .imdbID: self[number: field].map { IMDbID(number: $0).description }.json
        case .wikidataID: ids.wikidataText.json
        case .kind: (kind ?? .movie).name.json
        case .id, .number, .decimal: self[number: field].json
        case .flag: .boolean(self[number: field] == 1)
        case .text, .day: (self[text: field]?.string).json
        case .names, .object, .records: self[text: field].flatMap { JSON(parsing: $0) } ?? field.form.missingValue
        }
    }
}
