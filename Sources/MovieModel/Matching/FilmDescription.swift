import Encodings

/// What some listings, or a typed name, say of a film that bears on which film it is.
package struct FilmDescription {
    package struct Title {
        let form: TitleForm
        /// Whether it is only the title in some country.
        let isAlternate: Bool
    }

    package private(set) var ids: ExternalIDs = ExternalIDs()
    package private(set) var years: [Int] = []
    private(set) var titles: [Title] = []
    private(set) var kinds: [Kind] = []
    private(set) var runtimes: [Int] = []
    /// The binary digits of its most votes. In such coarse steps, a day's new votes rarely change a match.
    private(set) var fame: Int = 0
    /// The hashes of their names.
    private(set) var directors: Set<Int> = []
    private(set) var cast: Set<Int> = []

    /// `nameHash` gives that of a person with an IMDb id. Without it, people are left out.
    package init(_ listings: [Facts], forms: TitleForms, nameHash: ((Int) throws -> Int?)?) throws {
        for facts in listings {
            ids = ExternalIDs(
                imdb: ids.imdb ?? facts.ids.imdb, tmdb: ids.tmdb ?? facts.ids.tmdb,
                wikidata: ids.wikidata ?? facts.ids.wikidata)
            if let year = facts.year { years.append(year) }
            if let kind = facts.kind { kinds.append(kind) }
            if let runtime = facts.runtimeMinutes { runtimes.append(runtime) }
            fame = max(fame, facts.scores.fame)
            facts.forEachTitle { title, isAlternate in
                forms.forEach(of: title) { form, _ in titles.append(Title(form: form, isAlternate: isAlternate)) }
            }
            if let nameHash, facts.credits != nil { try addPeople(of: facts, nameHash: nameHash) }
        }
    }

    package var hasPeople: Bool { !directors.isEmpty || !cast.isEmpty }

    /// Higher for a film that its ids make more certain: 2 with an IMDb id, 1 with another, and else 0.
    var standing: Int { ids.imdb != nil ? 2 : ids.isEmpty ? 0 : 1 }

    /// Whether both have an id of one provider. That makes them two films, since equal ids would have joined them.
    package func contradicts(_ other: FilmDescription) -> Bool {
        let theirs = other.ids
        return (ids.imdb != nil && theirs.imdb != nil) || (ids.tmdb != nil && theirs.tmdb != nil)
            || (ids.wikidata != nil && theirs.wikidata != nil)
    }

    private mutating func addPeople(of facts: Facts, nameHash: (Int) throws -> Int?) throws {
        let words = TitleWords()
        for credit in Credit.list(facts.credits, name: { _ in nil }) {
            let group = CreditGroup(role: credit.role)
            guard group != .crew else { continue }
            let hash = try credit.person.id.map(nameHash) ?? credit.person.name?.withBytes(words.nameHash)
            guard let hash else { continue }
            if group == .directors { directors.insert(hash) } else { cast.insert(hash) }
        }
    }
}

extension Scores {
    package var fame: Int { Int.bitWidth - (votes ?? 0).leadingZeroBitCount }
}

extension Facts {
    /// The title, the original title if it is another, and the other titles.
    package func forEachTitle(_ body: (_ title: Bytes, _ isAlternate: Bool) -> Void) {
        if let title { body(title, false) }
        if let originalTitle, !title.equals(originalTitle) { body(originalTitle, false) }
        alternateTitles?.forEachLeadingValue(unescapingIn: ByteBuffer()) { text, _ in body(text, true) }
    }
}
