import Encodings
import MovieModel

/// Guesses fill only fields that have never had a column, and only from columns that have never been judged.
extension ColumnChoice {
    mutating func guess() {
        let linked = [Field.imdbID, .tmdbID].filter { !links(giving: $0).isEmpty }
        for (field, shape) in [(Field.imdbID, ValueShape.imdbID), (.tmdbID, .tmdbLink), (.wikidataID, .wikidataID)]
        where isOpen(field) && !linked.contains(field) {
            guessID(field, shape: shape)
        }
        if isOpen(.tmdbID) { guessIDWithSource() }
        for clue in Clue.all where isOpen(clue.field) || isPersonsName(clue.field) { follow(clue) }
        if isOpen(.kind) { guessKind() }
        if isOpen(.genres) { guessGenres() }
        if isOpen(.runtimeMinutes) { accept(.runtimeMinutes, onlyOf: unused.filter(\.hasSpelledRuntimes)) }
        if isOpen(.imdbID), !linked.contains(.imdbID) { suspectBareIMDbIDs() }
        if isOpen(.title), self[.originalTitle].isEmpty { guessTitle(isIdentified: identifiesFilms || !linked.isEmpty) }
        if isOpen(.year), self[.releaseDate].isEmpty { guessYear() }
    }

    /// The column that says whose id the TMDB id's column has, in a file that mixes several sites' ids.
    var idSource: Candidate? {
        guard let id = self[.tmdbID].first, !id.name.mentions("tmdb") else { return nil }
        return sourceColumn
    }

    private var sourceColumn: Candidate? {
        let sites: Vocabulary = """
            tmdb, imdb, tvdb, mal, myanimelist, anilist, mangaupdates, igdb, vndb, bgg, openlibrary, hardcover, googlebooks, \
            comicvine, audible, itunes, listennotes, manual, custom
            """
        return candidates.first { candidate in
            candidate.name.mentions("source, provider, site")
                && candidate.values.mostly(0.5) { sites.contains($0.plain) }
        }
    }

    func isOpen(_ field: Field) -> Bool {
        // A year or an id that came to light later would give every listing another key.
        let isPartOfKey = field.identifies || field == .year || field == .releaseDate
        let isSettled =
            isPartOfKey
            ? Field.mapped.contains { $0.identifies && precedent.hasColumn(for: $0) }
            : precedent.hasColumn(for: field)
        return self[field].isEmpty && settings.fields[field] == nil && !isSettled
    }

    /// Whether the title's only column is a `name` that holds people.
    private func isPersonsName(_ field: Field) -> Bool {
        guard field == .title, hasOnlyVagueTitle, !precedent.hasColumn(for: field), let name = self[field].first else {
            return false
        }
        return name.values.count >= 3 && ValueShape.people.fits(name.values, share: 0.9)
            && !candidates.contains { $0.index != name.index && zip($0.values, name.values).contains(where: ==) }
    }

    /// Those that have values, are about the film itself, and have no use yet.
    var unused: [Candidate] { unjudged.filter { !isTaken($0) } }

    private var unjudged: [Candidate] {
        candidates.filter { candidate in
            let isNew = precedent.uses[candidate.column.path] == nil
            let isAboutFilm = !candidate.name.mentions(Clue.otherThings) && !candidate.name.isBookkeeping
            return isNew && isAboutFilm && !candidate.values.isEmpty && Qualifier(path: candidate.column.path) == nil
        }
    }

    mutating func accept(_ field: Field, _ candidate: Candidate?) {
        guard let candidate else { return }
        columns[field] = [candidate]
        guessed.insert(field)
    }

    /// Takes the only one, or else says that there are several.
    mutating func accept(_ field: Field, onlyOf found: [Candidate]) {
        guard found.count > 1 else { return accept(field, found.first) }
        let names = found.prefix(6).map { $0.column.path.quoted() }.joined(separator: ", ")
        doubts[field] = "it could be in any of \(names); choose one with field.\(field.name) = COLUMN"
    }

    mutating func suggest(_ candidate: Candidate, for field: Field, as content: String) {
        let path = candidate.column.path
        doubts[field] = "none is known; if \(path.quoted()) has \(content), set field.\(field.name) = \(path.printable)"
    }

    private mutating func guessID(_ field: Field, shape: ValueShape) {
        let found = unjudged.filter { candidate in
            let records = zip(candidate.column.records, candidate.values).filter { shape.fits($1) }.map(\.0)
            let isOneEach = Set(records).count == records.count
            // A column of links may lead to several sites, and the ids of people and genres are Wikidata's too.
            let isOfLinks = ValueShape.address.fits(candidate.values, share: 0.8) && field != .wikidataID
            let isAboutFilm = field != .wikidataID || candidate.proposals.keys.allSatisfy(\.identifies)
            let isEnough = isOfLinks ? !records.isEmpty : records.count * 2 >= candidate.values.count
            return isOneEach && isEnough && isAboutFilm && (field != .wikidataID || candidate.namesAnItem)
        }
        // An id and a link to it are no rivals.
        let fullest = found.sorted { $0.column.filled > $1.column.filled }
        guard let best = fullest.first else { return }
        accept(field, onlyOf: [best] + fullest.dropFirst().filter { $0.contradicts(best, as: field) })
    }

    private mutating func guessIDWithSource() {
        guard sourceColumn?.values.contains(where: { $0.plain == "tmdb" }) == true else { return }
        let ids = unused.filter { $0.name.mentions("id") }
        let foreign = ids.filter { $0.name.mentions("media, external, source, provider, remote") }
        accept(.tmdbID, onlyOf: foreign.isEmpty ? ids : foreign)
    }

    private mutating func follow(_ clue: Clue) {
        var found = unused.filter { clue.points(to: $0) }
        if clue.field == .votes { found = found.filter { $0.scoreSource == self[.rating].first?.scoreSource } }
        accept(clue.field, found.first { sample.isMostlyFilled($0.column, share: 0.8) } ?? found.first)
    }

    /// A wrong id would merge two films, so numbers alone are too little for a guess.
    private mutating func suspectBareIMDbIDs() {
        let found = unused.first { candidate in
            candidate.values.mostly(1) { (7...8).contains($0.count) && $0.allSatisfy(\.isNumber) }
                && candidate.values.contains { $0.hasPrefix("0") }
        }
        if let found { suggest(found, for: .imdbID, as: "IMDb's numbers") }
    }

    private mutating func guessGenres() {
        columns[.genres] = unused.filter { Field.genres.isPlainlyShown(by: $0.column) }
        if !self[.genres].isEmpty { guessed.insert(.genres) }
    }

    private mutating func guessKind() {
        let found = unused.first { candidate in
            let hasFilms = candidate.values.contains { Subject(word: $0) == .title(.movie) && !Genres.isKnown($0) }
            // A column with novels and games in it says what the films are based on.
            let isOrigin =
                candidate.name.mentions("source, based, origin, adapted, where, on")
                || candidate.values.contains { [.other, .title(.videoGame)].contains(Subject(word: $0)) }
            return !isOrigin && !candidate.column.isElement && ValueShape.kind.fits(candidate.values, share: 0.9)
                && hasFilms
        }
        accept(.kind, found)
    }

    private static func isInLastCentury(_ date: String) -> Bool {
        guard let year = date.withBytes({ try? PartialDate($0, order: .dmy).year }) else { return false }
        return year < 2000
    }

    private mutating func guessYear() {
        guard !ValueShape.titleWithYear.fits(self[.title].first?.values ?? [], share: 0.6) else { return }
        let possible = unused.filter {
            !$0.column.isElement && !$0.column.repeats && !$0.name.mentions(Clue.otherTimes)
                && !$0.name.mentions(Clue.counts)
        }
        let years = possible.filter { $0.values.filter { $0 != "0" }.mostly(0.9, ValueShape.year.fits) }
        guard years.isEmpty else { return accept(.year, onlyOf: years) }
        let dates = possible.filter { ValueShape.date.fits($0.values, share: 0.9) }
        // Few people have noted what they saw in the last century.
        let old = dates.filter { $0.values.mostly(0.2, Self.isInLastCentury) }
        if isOpen(.releaseDate), !old.isEmpty { return accept(.releaseDate, onlyOf: old) }
        if guessed.contains(.title), let date = dates.first {
            suggest(date, for: .releaseDate, as: "the day of release")
        }
    }
}

extension ColumnChoice.Candidate {
    /// Whether it could be the record's own item on Wikidata, and not that of its country or studio.
    fileprivate var namesAnItem: Bool {
        let isFirstAndDistinct = index <= 2 && column.distinctShare > 0.9
        return isFirstAndDistinct || name.mentions("id, item, film, movie, work, entity, uri, url, wikidata, q")
    }

    /// `2h 16m` or `136 min`, and not a bare number or a time of day.
    fileprivate var hasSpelledRuntimes: Bool {
        !column.isElement && !name.mentions(Clue.otherTimes)
            && values.mostly(0.9) { ValueShape.runtime.fits($0) && ($0.contains("h") || $0.contains("min")) }
    }

    fileprivate func contradicts(_ other: Self, as field: Field) -> Bool {
        func ids(_ candidate: Self) -> [Int: Int] {
            let pairs = zip(candidate.column.records, candidate.values).compactMap { record, value in
                let id = value.withBytes {
                    field == .imdbID ? IMDbID($0)?.number : ExternalIDs.tmdb($0) ?? ExternalIDs.wikidata($0)
                }
                return id.map { (record, $0) }
            }
            return Dictionary(pairs) { first, _ in first }
        }
        let others = ids(other)
        return ids(self).contains { record, id in others[record].map { $0 != id } ?? false }
    }
}
