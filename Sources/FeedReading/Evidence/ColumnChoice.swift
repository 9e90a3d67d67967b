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
        for field in Field.allCases where chosen[field] == nil { chooseByName(field) }
    }

    /// Whether a column inside the subject gives a title or an id.
    var identifiesFilms: Bool { columns.contains { $0.key.identifies && $0.value.contains { !$0.isOutside } } }

    var hasOnlyVagueTitle: Bool {
        self[.title].allSatisfy { $0.values.isEmpty || $0.proposals[.title]?.strength == .vague }
    }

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

    var linkedFields: Set<Field> { Set([Field.imdbID, .tmdbID].filter { !links(giving: $0).isEmpty }) }

    func isTaken(_ candidate: Candidate) -> Bool {
        columns.values.contains { $0.contains { $0.index == candidate.index } }
    }

    /// Gives a field that is still empty the column that its name refers to, so that each bad value gets a warning.
    mutating func fallBackOnNames() {
        for field in Field.allCases where self[field].isEmpty && settings.fields[field] == nil {
            var refuted = proposed(for: field).filter { !isTaken($0) && $0.proposals[field]?.strength != .weak }
            if field == .votes { refuted = withSameSourceAsRating(refuted) }
            guard let first = refuted.first else { continue }
            // There are lists that have only "1917" and "300", and a column of ids would not be called a title.
            let areTitles = field == .title && (first.values.count < 5 || first.name.plain.contains("title"))
            if field.isChecked || (areTitles && !ValueShape.address.fits(first.values, share: 0.5)) {
                columns[field] = [first]
            } else if field != .kind, field != .posterURL, let value = first.values.first {
                doubts[field] =
                    "the column \(first.column.path.quoted()) is not used, since it has values such as \(value.quoted()); "
                    + "if it is the right one, set field.\(field.name) = \(first.column.path.printable)"
            }
        }
    }

    private mutating func chooseByName(_ field: Field) {
        var found = proposed(for: field).filter { candidate in
            let isWeak = candidate.proposals[field]?.strength == .weak
            // A column fills two fields only if the feed's keys say so.
            guard isWeak || field == .rating || field == .genres ? !isTaken(candidate) : true else { return false }
            if let use = precedent.uses[candidate.column.path] {
                let isShared = use.fields.count > 1 || candidate.column.repeats
                return field.isChecked && (isShared || !use.isGuess) || field == .kind
                    || field.isConfirmed(by: candidate.column, name: candidate.name)
            }
            return isWeak
                ? field.isPlainlyShown(by: candidate.column)
                : field.isConfirmed(by: candidate.column, name: candidate.name)
        }
        if field == .votes { found = withSameSourceAsRating(found) }
        guard let best = found.first else { return }
        columns[field] = [best] + found.dropFirst().filter { canStandIn($0, for: best, in: field) }
        let isBareID = field == .imdbID || field == .tmdbID
        let wasGuess = precedent.uses[best.column.path]?.isGuess
        if wasGuess ?? (best.proposals[field]?.strength == .weak && !isBareID) { guessed.insert(field) }
    }

    /// The columns that had the field before, and then those whose names propose it.
    private func proposed(for field: Field) -> [Candidate] {
        let ranked = candidates.compactMap { candidate -> (candidate: Candidate, rank: (Int, Int, Int, String))? in
            let earlier = precedent.uses[candidate.column.path]?.fields
            guard earlier?.contains(field) ?? (candidate.proposals[field] != nil) else { return nil }
            let standing = earlier != nil ? 0 : candidate.values.isEmpty && field.hasOneColumn ? 2 : 1
            let number = field.isList && candidate.name.unnumbered != nil ? candidate.name.plain.filter(\.isNumber) : ""
            let rank = (candidate.isOutside ? 1 : 0, standing, candidate.proposals[field]?.rank ?? 1000)
            return (
                candidate, (rank.0, rank.1, rank.2, String(repeating: "0", count: max(0, 4 - number.count)) + number)
            )
        }
        return ranked.sorted { $0.rank < $1.rank }.map(\.candidate)
    }

    /// Whether a second column may fill a field for the records in which the best one is empty.
    private func canStandIn(_ other: Candidate, for best: Candidate, in field: Field) -> Bool {
        guard !field.hasOneColumn else { return false }
        guard precedent.uses[other.column.path] == nil else { return true }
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
        let isKept = { (candidate: Candidate) in precedent.uses[candidate.column.path] != nil }
        return votes.filter(isKept) + fitting.filter { $0.scoreSource == own } + fitting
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
    fileprivate var hasOneColumn: Bool { self == .rating || self == .votes || self == .myRating }
}
