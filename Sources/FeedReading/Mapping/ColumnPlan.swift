import Configuration
import Encodings
import MovieModel

/// A choice of columns in the form in which it is applied to each record, for a subject at the top or inside one wrapper.
final class ColumnPlan {
    struct Source {
        let field: Field
        let column: Int
        /// Whether each cell is one element of a list, rather than a list written out.
        let isElement: Bool
        /// Whether it adds to the list of the column before it, as `Star2` does, rather than stand in for it.
        let continuesList: Bool
        let hasSurnamesFirst: Bool
    }

    /// What the records are if they do not say, by the name of their wrapper.
    let subject: Subject?
    /// Each field's columns, best first, in one array so that reading a field retains nothing.
    private(set) var sources: [Source] = []
    private var ranges: [Range<Int>] = Array(repeating: 0..<0, count: Field.limit)
    private var mappedFields: FieldSet = []
    /// The mapped fields that no rule about films has a say in, so that their form is all there is to go by.
    private(set) var plainFields: [Field] = []
    let links: [Int]
    /// The column that names the site whose id is in the TMDB id's column.
    let idSource: Int?
    let chosenKey: Int?
    let idLikeKeys: [Int]
    /// The column that names a row of a diary, and not its film.
    let rowID: Int?
    let extras: [(name: String, column: Int, isElement: Bool)]
    /// The columns of which one has a value when the record's subject is here.
    private(set) var subjectColumns: [Int] = []
    let telltales: [Telltale]
    /// From the key `only`. A record needs one of the values of each.
    let conditions: [(name: String, columns: [Int], values: Set<String>)]
    /// Whether the titles start with their rank, as in `1. Pier`.
    let hasNumberedTitles: Bool
    /// Whether a bare number is no IMDb id, since nothing says that its column has only those.
    let needsWholeIMDbIDs: Bool
    let ratingScale: Int
    let myRatingScale: Int
    /// Whether an own rating of 0 is rare, in a column that has blanks too or that a person keeps.
    let hasZeroRatings: Bool
    let runtimeUnitsPerMinute: Int
    let dateOrders: [Field: FeedSettings.DateOrder]
    private let named: [String: [Int]]

    init(_ choice: ColumnChoice, wrapper: String?, scales: [Field: Int], dateOrders: [Field: FeedSettings.DateOrder]) {
        self.dateOrders = dateOrders
        let candidates = choice.candidates
        let sample = choice.sample
        let wrapped = wrapper.flatMap { ColumnNames.wrappers.contains($0) ? Subject(word: $0) : nil }
        subject = wrapped == .unknown ? nil : wrapped
        for field in Field.mapped {
            let found = choice[field]
            ranges[field.rawValue] = sources.count..<sources.count + found.count
            sources += found.map { candidate in
                Source(
                    field: field, column: candidate.index, isElement: candidate.column.isElement,
                    continuesList: field.isList && (candidate.name.unnumbered != nil || choice.guessed.contains(field)),
                    hasSurnamesFirst: field.isList && choice.isIndexed(candidate, as: field))
            }
            if !found.isEmpty { mappedFields.insert(FieldSet(field)) }
            if !found.isEmpty, field.isPlain { plainFields.append(field) }
            if field.identifies { subjectColumns += found.filter { !$0.isOutside }.map(\.index) }
        }
        if subject == .other { subjectColumns = candidates.filter { !$0.isOutside }.map(\.index) }
        links = choice.links.map(\.index)
        idSource = choice.idSource?.index
        chosenKey = choice.settings.key.flatMap { sample.columns(at: $0).first }
        idLikeKeys = candidates.compactMap { candidate in
            ColumnNames.keyRank(of: candidate.name).map {
                (index: candidate.index, rank: $0 + (candidate.isOutside ? 1000 : 0))
            }
        }.sorted { $0.rank < $1.rank }.map(\.index)
        rowID = candidates.first { $0.name.plain == "guid" || ($0.name.plain == "id" && $0.isOutside) }?.index
        extras = choice.settings.extras.sorted { $0.key < $1.key }.compactMap { name, path in
            sample.columns(at: path).first.map { (name, $0, sample.columns[$0].isElement) }
        }
        conditions = choice.settings.filter.only.map { ($0, sample.columns(at: $0, isList: true), $1) }
        telltales = choice.settings.fields[.kind] == "" ? [] : Telltale.all(among: candidates)
        hasNumberedTitles = choice[.title].first.map { choice.isIndexed($0, as: .title) } ?? false
        let ids = choice[.imdbID].first
        needsWholeIMDbIDs =
            choice.guessed.contains(.imdbID)
            || (ids?.values.isEmpty == true && ids?.proposals[.imdbID]?.strength == .weak)
        ratingScale = scales[.rating] ?? 10
        myRatingScale = scales[.myRating] ?? 10
        hasZeroRatings =
            choice[.myRating].first.map { ratings in
                let zeros = ratings.values.count { $0.withBytes { (try? Numbers.decimal($0, .small)) == 0 } }
                let hasBlanks = ratings.column.filled < sample.records
                return (hasBlanks || choice.settings.profile != nil) && zeros <= max(1, ratings.values.count / 10)
            } ?? false
        runtimeUnitsPerMinute = scales[.runtimeMinutes] ?? 1
        named = Dictionary(grouping: candidates, by: \.name.plain).mapValues { $0.map(\.index) }
    }

    func range(of field: Field) -> Range<Int> { ranges[field.rawValue] }

    func has(_ field: Field) -> Bool { mappedFields.has(field) }

    func columns(named plainName: String) -> [Int] { named[plainName] ?? [] }
}
