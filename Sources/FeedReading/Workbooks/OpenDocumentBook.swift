import Encodings
import MovieModel

/// An `.ods` file, in which one part has all the sheets.
final class OpenDocumentBook {
    static let mainPart: String = "content.xml"

    private let choice: SheetChoice
    private var isSpreadsheet: Bool = false
    private var style: String = ""
    private var hidingStyles: Set<String> = []
    /// Nil in a sheet that is not wanted.
    private var writer: SheetWriter?
    private var rowRepeats: Int = 1
    private var cell: WorkbookParts.Attributes?
    private let shown: ByteBuffer = ByteBuffer()
    private var isInParagraph: Bool = false
    /// How deep it is in a comment or a drawing, whose text is no cell's.
    private var asideDepth: Int = 0

    private init(choice: SheetChoice) { self.choice = choice }

    static func readSheets(in parts: WorkbookParts, for choice: SheetChoice) throws {
        try parts.read(mainPart, OpenDocumentBook(choice: choice).hear)
    }

    private func hear(_ event: WorkbookParts.Event) throws {
        switch event {
        case .start(let name, _) where asideDepth > 0 || ["annotation", "frame", "shapes"].contains(name):
            asideDepth += 1
        case .end where asideDepth > 0: asideDepth -= 1
        case .text where asideDepth > 0: break
        case .start(let name, let attributes): try start(name, attributes)
        case .end(let name): try end(name)
        case .text(let text): if isInParagraph { shown.append(text) }
        }
        guard shown.count <= InputWindow.maximumRecordSize else { throw Failure.recordTooLarge }
    }

    private func start(_ name: String, _ attributes: WorkbookParts.Attributes) throws {
        switch name {
        case "style": style = String((attributes["name"] ?? "").prefix(200))
        case "table-properties" where attributes["display"] == "false" && hidingStyles.count < Workbook.mostSheets:
            hidingStyles.insert(style)
        case "spreadsheet": isSpreadsheet = true
        case "table" where isSpreadsheet:
            writer = try choice.writer(
                forSheet: String((attributes["name"] ?? "").prefix(200)),
                isHidden: hidingStyles.contains(attributes["style-name"] ?? ""))
        case "table-row": rowRepeats = Int(attributes["number-rows-repeated"] ?? "") ?? 1
        case "table-cell", "covered-table-cell": cell = attributes
        case "p" where cell != nil:
            if !shown.isEmpty { shown.append(.lineFeed) }
            isInParagraph = true
        case "s", "tab": if isInParagraph { shown.append(.space) }
        case "line-break": if isInParagraph { shown.append(.lineFeed) }
        default: break
        }
    }

    private func end(_ name: String) throws {
        switch name {
        case "p": isInParagraph = false
        case "table-cell", "covered-table-cell":
            guard let cell = exchange(&cell, with: nil) else { break }
            let repeats = Int(cell["number-columns-repeated"] ?? "") ?? 1
            try (value(of: cell) ?? shown.bytes.string).withBytes { try writer?.addCell($0, times: repeats) }
            shown.removeAll()
        case "table-row": try writer?.endRow(times: rowRepeats)
        case "table": try exchange(&writer, with: nil).map(choice.consider)
        default: break
        }
    }

    /// What a cell shows is rounded, and in its writer's locale.
    private func value(of cell: WorkbookParts.Attributes) -> String? {
        switch cell["value-type"] {
        case "float", "currency": cell["value"].map { CellFormat.number.text(of: $0) }
        case "percentage": cell["value"].map { CellFormat.percent.text(of: $0) }
        case "date": cell["date-value"]?.replacing("T00:00:00", with: "")
        case "time": cell["time-value"]
        case "boolean": cell["boolean-value"]?.uppercased()
        default: nil
        }
    }
}
