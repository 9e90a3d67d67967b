import Encodings

/// A movie as users query it.
package struct Movie: Sendable, Equatable, JSONRepresentable {
    private static let fields: [Field] = Field.all(.inJSON)
    private static let blank: [JSON.Member] = fields.map { JSON.Member($0.name, $0.form.missingValue) }
    /// Each field's index in `members`, by its raw value.
    private static let places: [Int?] = (0..<Field.limit).map { number in fields.firstIndex { $0.rawValue == number } }

    private var members: [JSON.Member] = Movie.blank
    package let entries: [ListedEntry]

    /// `id` is nil for a movie that is only previewed.
    package init(id: Int?, facts: Facts, credits: [Credit] = [], feeds: [String] = [], entries: [ListedEntry] = []) {
        func names(in group: CreditGroup) -> [String] {
            credits.filter { CreditGroup(role: $0.role) == group }.distinct(by: \.person).compactMap(\.name)
        }
        self.entries = entries
        for field in Self.fields where facts.present.has(field) { self[field] = facts.json(of: field) }
        self[.id] = id.json
        self[.cast] = names(in: .cast).json
        self[.directors] = names(in: .directors).json
        self[.rating] = facts.scores.rating.json
        self[.votes] = facts.scores.votes.json
        self[.popularity] = facts.scores.popularity.json
        self[.feeds] = feeds.json
        self[.entries] = entries.json
        self[.myRating] = entries.map(\.entry).latestRating.json
        self[.lastWatched] = entries.map(\.entry).lastWatched.json
    }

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

    /// Gives it its place in one feed's list.
    package mutating func place(in feed: String?) {
        self[.position] = entries.filter { $0.feed == feed }.compactMap(\.entry.position).min().json
    }
}

extension Field.Form {
    /// What users see where a movie has no value.
    package var missingValue: JSON {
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

/// An entry as users see it.
package struct ListedEntry: Sendable, Equatable, JSONRepresentable {
    package let entry: Entry
    /// Nil for a movie that is only previewed.
    package let feed: String?

    package init(_ entry: Entry, feed: String?) {
        self.entry = entry
        self.feed = feed
    }

    package var json: JSON {
        ["feed": feed, "position": entry.position, "rating": entry.rating, "watched": entry.watched]
    }
}

package struct Credit: Sendable, JSONRepresentable {
    package enum Person: Hashable, Sendable {
        case imdb(Int)
        case named(String)
    }

    package let position: Int
    package let person: Person
    /// Nil where IMDb's list of names lacks the person.
    package let name: String?
    package let role: String
    package let character: String?

    /// Reads `Facts.credits`; `name` looks up the number of an IMDb id.
    package static func list(_ encoded: Bytes?, name: (Int) throws -> String?) rethrows -> [Credit] {
        try (encoded.flatMap { JSON(parsing: $0) }?.elements ?? []).enumerated().map { index, entry in
            Credit(
                position: index + 1, person: entry[0].integer.map(Person.imdb) ?? .named(entry[0].string ?? ""),
                name: try entry[0].string ?? entry[0].integer.flatMap(name), role: entry[1].string ?? "",
                character: entry[2].string)
        }
    }

    package var json: JSON {
        let number: Int? = if case .imdb(let number) = person { number } else { nil }
        return [
            "position": position, "person_id": name == nil ? nil : number,
            "imdb_id": number.map { "nm" + $0.padded(to: 7) }, "name": name, "role": role, "character": character,
        ]
    }
}
