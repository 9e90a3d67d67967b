import Configuration
import Encodings
import MovieModel

/// Finds the sheet that the key `sheet` names, or else the first with films.
final class SheetChoice {
    private let context: ReadContext
    private var names: [String] = []
    /// What is left of the text that all the sheets may have together.
    private var room: Int
    /// The sheets that are sure to have films.
    private var sure: [String] = []
    private var best: (file: FeedFile, fit: MappedFile.Fit)?

    init(context: ReadContext) {
        self.context = context
        room = min(context.settings.maxSize, Workbook.largest)
    }

    /// Nil for a sheet that need not be read.
    func writer(forSheet name: String, isHidden: Bool) throws -> SheetWriter? {
        guard names.count < Workbook.mostSheets else { throw Failure.tooManySheets }
        names.append(name)
        let isWanted = context.settings.sheet.map { $0.lowercased() == name.trimmed.lowercased() } ?? !isHidden
        return isWanted ? try SheetWriter(name: name, folder: context.scratchFolder, limit: room) : nil
    }

    func consider(_ sheet: SheetWriter) throws {
        room -= sheet.size
        let file = try sheet.finish()
        let fit = sheet.size == 0 ? .empty : try fit(of: file)
        if fit == .sure { sure.append(sheet.name) }
        if best.map({ fit > $0.fit }) ?? true { best = (file, fit) }
    }

    /// Where no sheet has films it is the first with anything, whose reading then says what is wrong.
    func chosen() throws -> FeedFile {
        guard let best else {
            guard let wanted = context.settings.sheet, !names.isEmpty else { throw Failure.notAWorkbook }
            throw Failure(
                .notAFeed, "the workbook has no sheet \(wanted.quoted()); it has \(Self.list(names))",
                hint: "Correct sheet = NAME.")
        }
        if sure.count > 1, context.settings.sheet == nil {
            let message =
                "only this sheet is read, though there are films in \(Self.list(sure.dropFirst())) too; "
                + "add a feed for each, with sheet = NAME"
            context.noteOnce(Problem(message: message), in: best.file.name)
        }
        return best.file
    }

    private func fit(of file: FeedFile) throws -> MappedFile.Fit {
        let trial = ReadContext(settings: context.settings, scratchFolder: context.scratchFolder)
        do {
            return try MappedFile(file, context: trial, provider: nil).fit()
        } catch let failure as Failure where [.notAFeed, .unmapped, .malformed].contains(failure.code) {
            return .noFilms
        }
    }

    private static func list(_ names: some Sequence<String>) -> String {
        names.prefix(20).map { $0.quoted() }.joined(separator: ", ")
    }
}
