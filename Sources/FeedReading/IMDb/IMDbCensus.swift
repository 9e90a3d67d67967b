import Configuration
import Encodings
import MovieModel

/// Counts the good rows and the values of one of IMDb's files, for the import guard.
///
/// Beyond the first rows it looks at a sample, since reading millions of rows twice would slow every run.
final class IMDbCensus {
    private static var exactRows: Int { 50_000 }
    /// A prime, so that ids which come in even steps are sampled fairly.
    private static var sampleStep: Int { 17 }

    private let part: IMDbPart
    private let settings: FeedSettings
    private let width: Int
    private let record: Record = Record()
    private let checks: [(column: Int, check: ColumnCheck)]
    private var titles: (reader: IMDbTitleReader, census: FieldCensus)?
    private var goodRows: Int = 0
    private var filled: [Int]

    init(_ part: IMDbPart, columns: [String], settings: FeedSettings) throws {
        self.part = part
        self.settings = settings
        width = columns.count
        checks = part.checks.compactMap { check in columns.firstIndex(of: check.column).map { ($0, check) } }
        filled = checks.map { _ in 0 }
        guard part == .basics else { return }
        let log = FileLog(file: part.fileName, context: nil)
        titles = (try IMDbTitleReader(record: record, columns: columns, settings: settings, log: log), FieldCensus())
    }

    /// Takes the file's next row. The sample goes by id where there is one, so that it is the same every day.
    @inline(__always)
    func take(_ row: Bytes, number: Int, id: IMDbID?) {
        if number <= Self.exactRows {
            count(row, id: id, weight: 1)
        } else if (id?.number ?? number).isMultiple(of: Self.sampleStep) {
            count(row, id: id, weight: Self.sampleStep)
        }
    }

    /// The shape of the titles' file, and what the other files add to it.
    static func shape(of censuses: [IMDbCensus]) -> ImportShape {
        guard let basics = censuses.first(where: { $0.part == .basics }), let (reader, census) = basics.titles else {
            return ImportShape()
        }
        let mapped = Set(reader.mapping.map(\.field))
        var shape = ImportShape(census, format: .tsv, mappedFields: mapped, settings: basics.settings)
        // These come from other files, or from none if the settings leave those out.
        for field in [Field.rating, .votes, .cast, .directors] { shape.filled[field.name] = nil }
        for other in censuses where other.part != .basics {
            shape.goodRows[other.part.fileName] = other.goodRows
            for (index, (_, check)) in other.checks.enumerated() where !check.isEssential {
                shape.filled[check.field?.name ?? "\(check.column) in \(other.part.fileName)"] = other.filled[index]
            }
        }
        return shape
    }

    private func count(_ row: Bytes, id: IMDbID?, weight: Int) {
        record.split(row, at: .tab)
        guard record.cells.count == width, id != nil || part == .names else { return }
        if let reader = titles?.reader {
            var facts = Facts()
            guard reader.read(into: &facts) == .listing, settings.filter.kinds.contains(facts.kind ?? .movie) else {
                return
            }
            facts.ids.imdb = id
            titles?.census.add(facts, weight: weight)
            return
        }
        func passes(_ index: Int) -> Bool {
            let cell = record.cells[checks[index].column].bytes.trimmed
            return !cell.isBlank && checks[index].check.isReadable(cell)
        }
        guard checks.indices.allSatisfy({ !checks[$0].check.isEssential || passes($0) }) else { return }
        goodRows += weight
        for index in checks.indices where passes(index) { filled[index] += weight }
    }
}

private struct ColumnCheck {
    let column: String
    /// The field that it fills, if it fills exactly one.
    var field: Field?
    /// Whether a row is of no use without it.
    var isEssential: Bool = false
    var isReadable: (Bytes) -> Bool = { _ in true }
}

extension IMDbPart {
    fileprivate var checks: [ColumnCheck] {
        let isNumber: (Bytes) -> Bool = { $0.wholeNumber != nil }
        let startsWithPerson: (Bytes) -> Bool = { $0.hasPrefix("nm") }
        let person = ColumnCheck(column: "nconst", isEssential: true) { ExternalIDs.person($0) != nil }
        switch self {
        case .basics:
            return []
        case .ratings:
            return [
                ColumnCheck(column: "averageRating", field: .rating) { (try? Numbers.rating($0, scale: 10)) != nil },
                ColumnCheck(column: "numVotes", field: .votes) { (try? Numbers.count($0, isJSON: false)) != nil },
            ]
        case .principals:
            return [person, ColumnCheck(column: "category"), ColumnCheck(column: "characters")]
        case .names:
            return [
                person, ColumnCheck(column: "primaryName", isEssential: true),
                ColumnCheck(column: "birthYear", isReadable: isNumber),
                ColumnCheck(column: "deathYear", isReadable: isNumber),
            ]
        case .akas:
            return [
                ColumnCheck(column: "title", isEssential: true), ColumnCheck(column: "region"),
                ColumnCheck(column: "language"),
            ]
        case .crew:
            return ["directors", "writers"].map { ColumnCheck(column: $0, isReadable: startsWithPerson) }
        case .episode:
            return [ColumnCheck(column: "parentTconst") { IMDbID($0) != nil }]
                + ["seasonNumber", "episodeNumber"].map { ColumnCheck(column: $0, isReadable: isNumber) }
        }
    }
}
