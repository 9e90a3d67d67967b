import Configuration
import Encodings
import MovieModel

/// Decides which columns fill which fields: by the feed's keys, then by its precedent and by names that their values
/// confirm, and last by guesses.
struct ColumnChoice {
    /// A column, as seen from where the record's subject is.
    struct Candidate {
        let index: Int
        let column: Sample.Column
        let name: ColumnName
        let proposals: ColumnNames.Proposals
        /// Whether it is beside the object that holds the subject, and so ranks behind all that are in it.
        let isOutside: Bool

        var values: [String] { column.values }
    }

    let sample: Sample
    let candidates: [Candidate]
    let settings: FeedSettings
    let precedent: Precedent
    /// Each field's columns, best first.
    var columns: [Field: [Candidate]] = [:]
    var guessed: Set<Field> = []
    /// What could not be decided, for `problems`.
    var doubts: [Field: String] = [:]

    /// `chosen` has the columns that the feed's keys name.
    init(
        _ candidates: [Candidate], of sample: Sample, chosen: [Field: [Candidate]], settings: FeedSettings,
        precedent: Precedent
    ) {
        self.sample = sample
        self.candidates = candidates
        self.settings = settings
        self.precedent = precedent
        columns = chosen
        for field in Field.mapped where chosen[field] == nil { chooseByName(field) }
    }

    /// Whether a column inside the subject gives a title or an id.
    var identifiesFilms: Bool { columns.contains { $0.key.identifies && $0.value.contains { !$0.isOutside } } }

    var hasOnlyVagueTitle: Bool {
        self[.title].allSatisfy { $0.values.isEmpty || $0.proposals[.title]?.strength == .vague }
    }

    var isDated: Bool { !self[.year].isEmpty || !self[.releaseDate].isEmpty }

    subscript(field: Field) -> [Candidate] { columns[field] ?? [] }

    /// The columns that are named as links. In an array only a media server's are the film's own.
    var links: [Candidate] {
        candidates.filter { candidate in
            let isOwn = !candidate.column.isElement || candidate.name.plain == "guidid"
            return ColumnNames.isLink(candidate.name.plain) && isOwn && !candidate.name.mentions(Clue.otherThings)
        }
    }

    /// Those in which the sample has ids for a field.
    func links(giving field: Field) -> [Candidate] {
        guard settings.fields[field] == nil, field == .imdbID || field == .tmdbID else { return [] }
        return links.filter { candidate in
            candidate.values.contains { value in
                value.withBytes { field == .imdbID ? IMDbID(link: $0) != nil : ExternalIDs.tmdb(link: $0) != nil }
            }
        }
    }

    func isTaken(_ candidate: Candidate) -> Bool {
        columns.values.contains { $0.contains { $0.index == candidate.index } }
    }

    /// Gives a field that is still empty the column that its name refers to, so that each bad value gets a warning.
    mutating func fallBackOnNames() {
        for field in Field.mapped where self[field].isEmpty && settings.fields[field] == nil {
            var refuted = proposed(for: field).filter { !isTaken($0) && $0.proposals[field]?.strength != .weak }
            if field == .votes { refuted = withSameSourceAsRating(refuted) }
            guard let first = refuted.first else { continue }
            // There are lists that have only "1917" and "300", and a column of ids would not be called a title.
            let areTitles = field == .title && (first.values.count < 5 || first.name.plain.contains("title"))
            if field.isChecked || (areTitles && !ValueShape.address.fits(first.values, share: 0.5)) {
                columns[field] = [first]
            } else if ![.kind, .posterURL, .ratedOn, .countries, .collection].contains(field),
                let value = first.values.first
            {
                doubts[field] =
                    "the column \(first.column.path.quoted()) is not used, since it has values such as \(value.quoted()); "
                    + "if it is the right one, set field.\(field.name) = \(first.column.path.printable)"
            }
        }
    }

    /// Whether a column's titles start with a rank, or its names with the surname.
    func isIndexed(_ candidate: Candidate, as field: Field) -> Bool {
        if precedent.uses[candidate.column.path]?.isIndexed == true { return true }
        let values = candidate.values
        switch field {
        case .title: return values.count > 1 && values.mostly(0.6) { $0.withBytes { $0.withoutRank != nil } }
        case .cast, .directors: return NameList.areSurnameFirst(values)
        default: return false
        }
    }

    private mutating func chooseByName(_ field: Field) {
        var found = proposed(for: field).filter { isFree($0, for: field) && isBorneOut($0, as: field) }
        if field == .votes { found = withSameSourceAsRating(found) }
        guard let best = found.first else { return }
        columns[field] = [best] + found.dropFirst().filter { canStandIn($0, for: best, in: field) }
        // A weak name for an id is borne out by nothing but ids.
        let isByWeakName = best.proposals[field]?.strength == .weak && !field.identifies
        if earlierUse(of: best)?.isGuess ?? isByWeakName { guessed.insert(field) }
    }

    /// A name that can mean two fields, such as `stars`, gives its column to the first of them.
    private func isFree(_ candidate: Candidate, for field: Field) -> Bool {
        let isContested = candidate.proposals[field]?.strength == .weak || field == .rating || field == .genres
        return !isContested || !isTaken(candidate)
    }

    private func isBorneOut(_ candidate: Candidate, as field: Field) -> Bool {
        let isWeak = candidate.proposals[field]?.strength == .weak
        if let use = earlierUse(of: candidate) {
            // Its bad values get warnings, and the guard judges their loss.
            if field == .kind || (field.isChecked && (!use.isGuess || field.identifies)) { return true }
            if field != .certification { return field.isConfirmed(by: candidate.column, name: candidate.name) }
        }
        if candidate.values.isEmpty { return !isWeak || field.identifies }
        return isWeak
            ? field.isPlainlyShown(by: candidate.column) : field.isConfirmed(by: candidate.column, name: candidate.name)
    }

    /// Nil for a column that is new, or that filled no field.
    private func earlierUse(of candidate: Candidate) -> Precedent.Use? {
        precedent.uses[candidate.column.path].flatMap { $0.fields.isEmpty ? nil : $0 }
    }

    /// The columns that had the field before, and then those whose names propose it.
    private func proposed(for field: Field) -> [Candidate] {
        let possible = candidates.filter { candidate in
            if let use = earlierUse(of: candidate) { return use.fields.contains(field) }
            // One that was passed over must not take the place of the one that was chosen.
            let wasPassedOver = precedent.uses[candidate.column.path] != nil && precedent.hasColumn(for: field)
            let hasSeveralScores = field.hasOneColumn && candidate.column.repeats && candidate.column.isElement
            return candidate.proposals[field] != nil && !wasPassedOver && !hasSeveralScores
        }
        func rank(_ candidate: Candidate) -> (place: Int, standing: Int, name: Int, number: Int) {
            let isEmptyScore = candidate.values.isEmpty && field.hasOneColumn
            let standing = earlierUse(of: candidate) != nil ? 0 : isEmptyScore ? 2 : 1
            let number = field.isList ? Int(candidate.name.plain.filter(\.isNumber)) ?? 0 : 0
            return (candidate.isOutside ? 1 : 0, standing, candidate.proposals[field]?.rank ?? .max, number)
        }
        return possible.sorted { rank($0) < rank($1) }
    }

    /// Whether a second column may fill a field for the records in which the best one is empty.
    private func canStandIn(_ other: Candidate, for best: Candidate, in field: Field) -> Bool {
        guard !field.hasOneColumn else { return false }
        guard earlierUse(of: other) == nil else { return true }
        switch other.proposals[field]?.strength {
        // Beside a film's title, a name is a person's or a list's.
        case .vague: return !other.column.differs(from: best.column)
        case .weak: return field.identifies
        case .firm, nil: return true
        }
    }

    /// Drops the votes that belong to another rating than the chosen one.
    private func withSameSourceAsRating(_ votes: [Candidate]) -> [Candidate] {
        guard let rating = self[.rating].first else { return votes }
        let own = rating.scoreSource
        let rivals = Set(candidates.filter { $0.proposals[.rating] != nil && !$0.values.isEmpty }.map(\.scoreSource))
        let fitting = votes.filter { candidate in
            let source = candidate.scoreSource
            let areBothSites = Candidate.sites.contains(source) && Candidate.sites.contains(own)
            return source == own || source.isEmpty || !(rivals.contains(source) || areBothSites)
        }
        return votes.filter { earlierUse(of: $0) != nil } + fitting.filter { $0.scoreSource == own } + fitting
    }
}

extension ColumnChoice.Candidate {
    fileprivate static let sites: Vocabulary = "imdb, tmdb, trakt, metacritic, rotten, tomatoes, letterboxd, douban"

    /// Who gave a rating or its votes, as far as the name says.
    var scoreSource: String {
        let isTMDBs = ["voteaverage", "votecount"].contains(where: name.plain.hasSuffix)
        return Self.sites.words.first { name.plain.contains($0) } ?? (isTMDBs ? "vote" : "")
    }
}

extension Field {
    /// Two columns of ratings are two people's ratings, and must not be mixed.
    fileprivate var hasOneColumn: Bool { self == .rating || self == .votes || self == .myRating || self == .position }
}
