import Encodings
import MovieModel

/// An `.xlsx` file, in which each sheet is a part of its own.
struct ExcelBook {
    static let mainPart: String = "xl/workbook.xml"
    private static let mostStyles: Int = 1 << 16
    private static let daysFrom1900To1904: Int = 1462

    private let parts: WorkbookParts
    private let sheets: [(name: String, isHidden: Bool, path: String)]
    private let epoch: Int
    private let formats: [CellFormat]
    private let strings: SharedStrings

    init(_ parts: WorkbookParts, folder: String) throws {
        let targets = try Self.targets(in: parts)
        var sheets: [(name: String, isHidden: Bool, path: String)] = []
        var epoch = DayCell.spreadsheetDaysBefore1970
        try parts.read(Self.mainPart) { event in
            switch event {
            case .start("workbookPr", let attributes) where ["1", "true"].contains(attributes["date1904"]):
                epoch = DayCell.spreadsheetDaysBefore1970 - Self.daysFrom1900To1904
            case .start("sheet", let attributes):
                guard let target = targets[attributes["id"] ?? ""], target.type == "worksheet" else { break }
                guard sheets.count < Workbook.mostSheets else { throw Failure.tooManySheets }
                let isHidden = (attributes["state"] ?? "visible") != "visible"
                sheets.append((String((attributes["name"] ?? "").prefix(200)), isHidden, target.path))
            default: break
            }
        }
        func path(of type: String) -> String? { targets.values.filter { $0.type == type }.map(\.path).min() }
        self.parts = parts
        self.sheets = sheets
        self.epoch = epoch
        formats = try path(of: "styles").map { try Self.formats(at: $0, in: parts) } ?? []
        strings = try SharedStrings(at: path(of: "sharedStrings"), in: parts, folder: folder)
    }

    func readSheets(for choice: SheetChoice) throws {
        for sheet in sheets {
            guard let writer = try choice.writer(forSheet: sheet.name, isHidden: sheet.isHidden) else { continue }
            try read(sheet.path, into: writer)
            try choice.consider(writer)
        }
    }

    private func read(_ path: String, into writer: SheetWriter) throws {
        let value = ExcelText()
        var type: String?
        var format = CellFormat.number
        try parts.read(path) { event in
            switch event {
            case .start("row", let attributes):
                if let number = attributes["r"].flatMap({ UInt32($0) }) { writer.skip(toRow: Int(number)) }
            case .end("row"): try writer.endRow()
            case .start("c", let attributes):
                if let reference = attributes["r"] { writer.skip(toColumn: Self.column(of: reference)) }
                type = attributes["t"]
                let style = attributes["s"].flatMap { Int($0) } ?? 0
                format = formats.indices.contains(style) ? formats[style] : .number
            case .end("c"):
                try text(of: value.take(), type: type, format: format).withBytes { try writer.addCell($0) }
            default: try value.hear(event)
            }
        }
    }

    private func text(of stored: String, type: String?, format: CellFormat) throws -> String {
        switch type {
        case _ where stored.isEmpty: ""
        case "s": try strings.text(at: Int(stored))
        case "b": stored == "0" ? "FALSE" : "TRUE"
        case "n", nil: format.text(of: stored, epoch: epoch)
        default: stored
        }
    }

    /// Zero for `A7`, and 26 for `AA7`.
    private static func column(of reference: String) -> Int {
        reference.utf8.prefix(while: \.isLetter).prefix(4).reduce(0) { $0 * 26 + Int($1 & 0x1F) } - 1
    }

    /// The parts that the main one points to, by its ids for them.
    private static func targets(in parts: WorkbookParts) throws -> [String: (type: String, path: String)] {
        var targets: [String: (type: String, path: String)] = [:]
        try parts.read("xl/_rels/workbook.xml.rels") { event in
            guard case .start("Relationship", let attributes) = event, let id = attributes["Id"],
                let type = attributes["Type"], let target = attributes["Target"]?.prefix(200)
            else { return }
            guard targets.count < Workbook.mostSheets * 10 else { throw Failure.tooManySheets }
            let path = target.hasPrefix("/") ? String(target.dropFirst()) : "xl/\(target)"
            targets[String(id.prefix(200))] = (String(type.fileName.prefix(200)), path)
        }
        return targets
    }

    /// By the number of a cell's style.
    private static func formats(at path: String, in parts: WorkbookParts) throws -> [CellFormat] {
        var own: [Int: CellFormat] = [:]
        var formats: [CellFormat] = []
        var section = ""
        try parts.read(path) { event in
            switch event {
            case .start(let name, _) where name == "numFmts" || name == "cellXfs": section = name
            case .end(section): section = ""
            case .start("numFmt", let attributes) where section == "numFmts" && own.count < mostStyles:
                own[Int(attributes["numFmtId"] ?? "") ?? -1] = CellFormat(pattern: attributes["formatCode"] ?? "")
            case .start("xf", let attributes) where section == "cellXfs" && formats.count < mostStyles:
                let id = Int(attributes["numFmtId"] ?? "") ?? 0
                formats.append(own[id] ?? CellFormat(builtIn: id))
            default: break
            }
        }
        return formats
    }
}
