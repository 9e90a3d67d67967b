import Configuration
import Encodings
import ISOCodes
import MovieModel

/// One file of any format, read record by record through a mapping.
final class MappedFile {
    let layout: FileLayout
    let log: FileLog
    private let file: FeedFile
    private let context: ReadContext
    private let provider: Provider?
    private let quirks: (any Quirks)?
    private let record: Record = Record()
    /// Of the first records, so that the very first is mapped as its neighbours are.
    private var sample: Sample
    private let whole: WholeFile

    init(_ file: FeedFile, context: ReadContext, provider: Provider?) throws {
        self.file = file
        self.context = context
        log = FileLog(file: file.name, isPage: true, context: context)
        let settings = context.settings
        let head = try Self.reading(file.open(settings)) { window in
            let layout = try FileLayout(window, settings: settings, after: context.earlierPrecedent)
            return (layout: layout, sample: try Sample(layout.reader(for: file.open(settings))))
        }
        layout = head.layout
        sample = head.sample
        whole = WholeFile { [layout] goesOn in
            try Self.reading(file.open(settings)) { window in
                let reader = try layout.reader(for: window)
                let record = Record()
                while try reader.next(into: record), record.defect != nil || goesOn(record) {}
            }
        }
        self.provider = Provider(of: sample, in: file, format: layout.format, given: provider)
        quirks = try self.provider?.quirks?(QuirkyFile(sample: sample, whole: whole, settings: settings, log: log))
    }

    /// How likely a file is to be a list of films.
    enum Fit: Comparable { case empty, noFilms, guessed, sure }

    func fit() throws -> Fit {
        let mapping = try makeMapper().mapping
        guard mapping.identifiesFilms, sample.records > 0 else { return .noFilms }
        if case .list(let list) = layout { return list.isPlainlyOfFilms ? .sure : .guessed }
        let isTitleGuessed = mapping.problems.contains { $0.field == Field.title.name }
        return isTitleGuessed ? .guessed : .sure
    }

    /// Calls `body` after mapping each record, and fails if the file as a whole gave nothing.
    func forEachRecord(
        onProgress: @escaping @Sendable (Double) -> Void, _ body: (Mapper, Mapper.Outcome) throws -> Void
    ) throws {
        var mapper = try makeMapper()
        if case .table = layout { try requireColumns(of: mapper.mapping) }
        noteGuesses(of: mapper.mapping)
        try Self.reading(file.open(context.settings, onProgress: onProgress)) { window in
            let reader = try layout.reader(for: window)
            log.line = { reader.line }
            defer { log.line = { 0 } }
            while try reader.next(into: record) {
                if reader.columns.count > sample.columns.count {
                    let matters = reader.columns.dropFirst(sample.columns.count).contains(where: mayBeMapped)
                    sample.add(columns: reader.columns)
                    if matters { mapper = try makeMapper() }
                }
                log.counts.read += 1
                context.recordsRead += 1
                try body(mapper, mapper.map(number: context.recordsRead))
            }
            try window.drain()
        }
        guard log.counts.read > 0 else { return }
        // Where no record is whole, it is their fault that says most.
        if sample.records > 0 { try requireColumns(of: mapper.mapping) }
        guard log.counts.rejected < log.counts.read else {
            let first = context.problems.last { $0.line != nil }.map { "; line \($0.line ?? 0): \($0.message)" }
            throw unmapped("no record could be read\(first ?? "")")
        }
        noteMissingColumns(of: mapper.mapping)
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

    private func makeMapper() throws -> Mapper {
        let settings = context.settings
        let mapping = try FileMapping(
            sample, settings: settings, provider: provider, after: context.earlierPrecedent.adding(context.precedent),
            whole: whole)
        context.precedent = context.precedent.adding(mapping.precedent)
        context.precedent.note(layout)
        let mapper = Mapper(
            record: record, mapping: mapping, layout: layout, settings: settings, provider: provider, quirks: quirks,
            log: log)
        for field in mapping.plans.flatMap(\.plainFields) { mapper.codes[field] = try Codes.of(field) }
        return mapper
    }

    /// Whether a column that the sample lacks could be of use. Objects that have dates for keys bring thousands.
    private func mayBeMapped(_ path: String) -> Bool {
        let settings = context.settings
        let chosen =
            (Array(settings.fields.values) + settings.extras.values + settings.filter.only.keys + [settings.key ?? ""])
            .filter {
                !$0.isEmpty
            }
        let names = [
            path, ColumnNames.unwrapped(path), path.split(separator: ".", maxSplits: 1).last.map(String.init) ?? "",
        ].distinct().map(ColumnName.init)
        return provider != nil || chosen.contains { names[0].plain.hasPrefix($0.plain) }
            || context.earlierPrecedent.uses[path]?.fields.isEmpty == false
            || names.contains { ColumnNames.isKnown($0) || Telltale.isNamed($0) }
    }

    private func noteGuesses(of mapping: FileMapping) {
        let settings = context.settings
        var guess: String?
        if case .table(let table) = layout, table.guess == .noHeader {
            let fields = mapping.fields(of: mapping.plans[0])
            let names = sample.columns.prefix(30).map { column in
                fields.first { $0.column == column.path }?.field ?? column.path
            }
            guess =
                "the file seems to have no header, so its first row is read as a film; columns = \(names.joined(separator: ", ")) confirms that"
        } else if case .table(let table) = layout, table.guess == .header, settings.fields.isEmpty {
            guess = "the first row seems to be a header; if it is a film, \(TableLayout.namingHint.dropLast())"
        } else if layout.format == .text, settings.format != .text, settings.columns == nil {
            guess = "the file seems to be a plain list, so each line is read as a film; format = text confirms that"
        }
        for problem in (guess.map { [Problem(message: $0)] } ?? []) + mapping.problems {
            context.noteOnce(problem, in: file.name)
        }
    }

    /// A vanished title or key column would quietly rewrite every listing, so it fails the run.
    private func requireColumns(of mapping: FileMapping) throws {
        let settings = context.settings
        if let title = settings.fields[.title], !title.isEmpty, !mapping.plans[0].has(.title) {
            throw unmapped("field.title names the column \(title.quoted()), which the file lacks")
        }
        guard mapping.identifiesFilms else {
            let doubt = mapping.problems.first { $0.field == Field.title.name }.map {
                " (for the title, \($0.message))"
            }
            throw unmapped("there is no title or id column\(doubt ?? "")")
        }
        if let missing = mapping.plans[0].conditions.first(where: \.columns.isEmpty) {
            let hint = "Correct only = COLUMN: VALUE."
            throw unmapped("only names the column \(missing.name.quoted()), which the file lacks", hint: hint)
        }
        if let key = settings.key, mapping.plans[0].chosenKey == nil {
            throw unmapped("key names the column \(key.quoted()), which the file lacks", hint: "Correct key = COLUMN.")
        }
    }

    private func noteMissingColumns(of mapping: FileMapping) {
        let settings = context.settings
        let plan = mapping.plans[0]
        let fields = settings.fields.filter { !$1.isEmpty && !plan.has($0) }.map { ($0.name, $1) }
        let extras = settings.extras.filter { name, _ in !plan.extras.contains { $0.name == name } }.map {
            ("extra.\($0)", $1)
        }
        for (field, column) in (fields + extras).sorted(by: <) {
            let hint = column.suggestion(from: sample.columns.map(\.path)).map { ". \($0)" } ?? ""
            context.noteOnce(
                Problem(field: field, message: "there is no column \(column.quoted())\(hint)"), in: file.name)
        }
    }

    private func unmapped(_ cause: String, hint: String = "Name the title's column with field.title = COLUMN.")
        -> Failure
    {
        let columns = sample.columns.prefix(40)
        if case .table(let table) = layout, table.names != nil {
            let cells = columns.map { "\($0.path) has \(($0.values.first ?? "").quoted(limit: 30))" }.joined(
                separator: ", ")
            return Failure(
                .unmapped, "\(cause); the file is read as having no header, and \(cells)",
                hint: "To map it, \(TableLayout.namingHint)")
        }
        let names = columns.map { $0.path.quoted() }.joined(separator: ", ")
        if case .table(let table) = layout, table.guess == .header {
            return Failure(
                .unmapped, "\(cause); the first row may be a header or a film, and has \(names)",
                hint:
                    "If it is a film, \(TableLayout.namingHint) If it is a header, set field.title to the title's column."
            )
        }
        return Failure(.unmapped, columns.isEmpty ? cause : "\(cause); the columns are \(names)", hint: hint)
    }
}
