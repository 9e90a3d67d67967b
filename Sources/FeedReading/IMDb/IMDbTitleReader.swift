import Configuration
import Encodings
import MovieModel

/// Reads the rows of `title.basics`: the plain ones directly, and the others through the mapper.
final class IMDbTitleReader {
    private let record: Record
    private var plain: IMDbBasics?
    private let mapper: Mapper
    /// Whether the last row needed no mapper, and so had nothing to report.
    private(set) var wasPlain: Bool = true

    init(record: Record, columns: [String], settings: FeedSettings, log: FileLog) throws {
        self.record = record
        plain = IMDbBasics(columns: columns, settings: settings)
        mapper = try Mapper(record: record, imdbColumns: columns, settings: settings, log: log)
    }

    var mapping: [(field: String, column: String)] { mapper.fields }

    /// Whether `kinds` is sure to drop a row, told without splitting it.
    func drops(_ row: Bytes) -> Bool { plain?.drops(row) == true }

    /// Reads the row that the record holds. The text lasts until the next.
    func read(into facts: inout Facts) -> Mapper.Outcome {
        wasPlain = plain?.read(record.cells, into: &facts) == true
        if wasPlain { return .listing }
        defer { facts = mapper.facts }
        return mapper.map()
    }
}
