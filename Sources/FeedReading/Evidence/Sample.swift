import Encodings

/// Some values of each column, from a file's first records.
struct Sample {
    struct Column {
        let path: String
        /// Trimmed, and without those that mean no value.
        fileprivate(set) var values: [String] = []
        /// The record of each value.
        fileprivate(set) var records: [Int] = []
        /// How many records have a value.
        fileprivate(set) var filled: Int = 0
        /// Whether some record has several.
        fileprivate(set) var repeats: Bool = false

        var isElement: Bool { path.contains("[]") || Qualifier(path: path) != nil }
        var distinctShare: Double { Double(Set(values).count) / Double(max(1, values.count)) }

        /// Whether some record has another value here than in `other`.
        func differs(from other: Column) -> Bool {
            let others = Dictionary(zip(other.records, other.values)) { first, _ in first }
            return zip(records, values).contains { record, value in others[record].map { $0 != value } ?? false }
        }
    }

    private static var mostRecords: Int { 1000 }
    private static var mostValues: Int { 200 }
    /// Beyond this many bytes in all, a column gets only a few values.
    private static var byteBudget: Int { 2 << 20 }

    private(set) var columns: [Column] = []
    /// Those that were read without a fault.
    private(set) var records: Int = 0
    private var bytes: Int = 0

    /// Of names alone.
    init(columns paths: [String]) { add(columns: paths) }

    init(_ reader: any RecordReader) throws {
        let record = Record()
        let buffer = ByteBuffer()
        for _ in 0..<Self.mostRecords {
            guard try reader.next(into: record) else { break }
            guard record.defect == nil else { continue }
            add(columns: reader.columns)
            for column in columns.indices { take(column, of: record, buffer: buffer) }
            records += 1
        }
        add(columns: reader.columns)
        try readOnForViewings(reader, into: record, buffer: buffer)
    }

    /// Takes in those of the paths that are new, which come last.
    mutating func add(columns paths: [String]) { columns += paths.dropFirst(columns.count).map { Column(path: $0) } }

    /// The columns that a key such as `field.cast` names: as written, else in any spelling.
    func columns(at path: String, isList: Bool = false) -> [Int] {
        guard !path.isEmpty else { return [] }
        let paths = isList ? [path, "\(path)[]", "\(path)[].name", "\(path).name"] : [path]
        let exact = paths.compactMap { path in columns.firstIndex { $0.path == path } }
        guard exact.isEmpty else { return exact }
        let plain = Set(paths.map(\.plain)).subtracting([""])
        return columns.indices.filter { plain.contains(columns[$0].path.plain) }
    }

    func isMostlyFilled(_ column: Column, share: Double) -> Bool { Double(column.filled) >= Double(records) * share }

    /// A long list may have its unseen films first, and a name such as `Seen` is believed only with some values.
    private mutating func readOnForViewings(_ reader: any RecordReader, into record: Record, buffer: ByteBuffer) throws
    {
        guard records == Self.mostRecords else { return }
        let blank = columns.indices.filter { column in
            let proposals = ColumnNames.proposals(for: ColumnName(columns[column].path))
            return columns[column].values.isEmpty && proposals[.watched]?.strength == .weak
        }
        while blank.contains(where: { columns[$0].values.count < 20 }), try reader.next(into: record) {
            for column in blank where record.defect == nil { take(column, of: record, buffer: buffer) }
        }
    }

    private mutating func take(_ column: Int, of record: Record, buffer: ByteBuffer) {
        var found = 0
        var next = record[column]
        while let cell = next {
            next = record.cell(after: cell)
            guard let text = cell.text(unescapingIn: buffer), !text.meansNoValue else { continue }
            found += 1
            guard columns[column].values.count < (bytes < Self.byteBudget ? Self.mostValues : 5) else { break }
            let value = text.slice(0, min(text.count, 1000)).string
            guard !ValueShape.isPlaceholder(value) else { continue }
            bytes += value.utf8.count + 24
            columns[column].values.append(value)
            columns[column].records.append(records)
        }
        if found > 0 { columns[column].filled += 1 }
        if found > 1 { columns[column].repeats = true }
    }
}
