import Configuration
import Encodings
import MovieModel

/// One file of any format, read record by record through a mapping.
final class MappedFile {
    let layout: FileLayout
    let log: FileLog
    private let file: FeedFile
    private let context: ReadContext
    private let provider: (any Provider)?
    private let record: Record = Record()
    /// The columns of the first records, so that the very first is mapped as its neighbours are.
    private var columns: [String] = []

    init(_ file: FeedFile, context: ReadContext, provider: (any Provider)?) throws {
        self.file = file
        self.context = context
        log = FileLog(file: file.name, isPage: true, context: context)
        let settings = context.settings
        (layout, columns) = try Self.reading(file.open(settings)) { window in
            let layout = try FileLayout(window, settings: settings)
            let reader = try layout.reader(for: file.open(settings))
            let record = Record()
            for _ in 0..<1000 where try reader.next(into: record) {}
            return (layout, reader.columns)
        }
        self.provider = provider ?? (Letterboxd.wrote(columns) ? Letterboxd() : nil)
    }

    /// Calls `body` after mapping each record, and fails if the file as a whole gave nothing.
    func forEachRecord(
        onProgress: @escaping @Sendable (Double) -> Void, _ body: (Mapper, Mapper.Outcome) throws -> Void
    ) throws {
        var mapper = makeMapper()
        if case .table = layout { try requireColumns(of: mapper) }
        try Self.reading(file.open(context.settings, onProgress: onProgress)) { window in
            let reader = try layout.reader(for: window)
            log.line = { reader.line }
            defer { log.line = { 0 } }
            while try reader.next(into: record) {
                if reader.columns.count > columns.count {
                    columns = reader.columns
                    mapper = makeMapper()
                }
                log.counts.read += 1
                try body(mapper, mapper.map())
            }
            try window.drain()
        }
        guard log.counts.read > 0 else { return }
        try requireColumns(of: mapper)
        guard log.counts.rejected < log.counts.read else {
            let first = context.problems.last { $0.file == file.name }.map { "; line \($0.line ?? 0): \($0.message)" }
            throw unmapped("no record could be read\(first ?? "")")
        }
        noteMissingColumns(of: mapper)
    }

    /// Damage shows first as nonsense, so a parser's complaint waits until the archive's checksum has been seen.
    private static func reading<Result>(_ window: InputWindow, _ body: (InputWindow) throws -> Result) throws -> Result
    {
        do {
            return try body(window)
        } catch let failure as Failure where [.malformed, .notAFeed].contains(failure.code) {
            try window.drain()
            throw failure
        }
    }

    private func makeMapper() -> Mapper {
        Mapper(
            record: record, columns: columns, layout: layout, settings: context.settings, provider: provider, log: log)
    }

    /// A vanished title or key column would quietly rewrite every listing, so it fails the run.
    private func requireColumns(of mapper: Mapper) throws {
        let settings = context.settings
        if let title = settings.fields[.title], !title.isEmpty, !mapper.plans[0].has(.title) {
            throw unmapped("field.title names the column \(title.quoted()), which the file lacks")
        }
        guard mapper.plans.contains(where: { !$0.subjectColumns.isEmpty || !$0.links.isEmpty }) else {
            throw unmapped("there is no title or id column")
        }
        if let key = settings.key, mapper.plans[0].chosenKey == nil {
            throw unmapped("key names the column \(key.quoted()), which the file lacks", hint: "Correct key = COLUMN.")
        }
    }

    private func noteMissingColumns(of mapper: Mapper) {
        let settings = context.settings
        let plan = mapper.plans[0]
        let fields = settings.fields.filter { !$1.isEmpty && !plan.has($0) }.map { ($0.name, $1) }
        let extras = settings.extras.filter { name, _ in !plan.extras.contains { $0.name == name } }.map {
            ("extra.\($0)", $1)
        }
        for (field, column) in (fields + extras).sorted(by: <) {
            let hint = column.suggestion(from: columns).map { ". \($0)" } ?? ""
            context.note(
                Problem(file: file.name, field: field, message: "there is no column \(column.quoted())\(hint)"))
        }
    }

    private func unmapped(_ cause: String, hint: String = "Name the title's column with field.title = COLUMN.")
        -> Failure
    {
        let names = columns.prefix(40).map { $0.quoted() }.joined(separator: ", ")
        return Failure(.unmapped, columns.isEmpty ? cause : "\(cause); the columns are \(names)", hint: hint)
    }
}
