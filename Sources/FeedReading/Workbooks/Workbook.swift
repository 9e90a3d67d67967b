import Configuration
import Encodings
import MovieModel

/// An `.xlsx` or `.ods` file. One of its sheets is turned into CSV, and read as any list is.
package enum Workbook {
    static var mostSheets: Int { 250 }
    /// Of its sheets' text. Cells can repeat and share their text, so the size of the zip says nothing of it.
    static var largest: Int { 256 << 20 }

    /// Nil if the members of a zip are not those of a workbook.
    package static func sheet(in members: [FeedFile], context: ReadContext) throws -> FeedFile? {
        let parts = WorkbookParts(members, limit: context.settings.maxSize)
        let choice = SheetChoice(context: context)
        if parts.has(ExcelBook.mainPart) {
            try ExcelBook(parts, folder: context.scratchFolder).readSheets(for: choice)
        } else if parts.has(OpenDocumentBook.mainPart), parts.has("mimetype") {
            try OpenDocumentBook.readSheets(in: parts, for: choice)
        } else {
            return nil
        }
        return try choice.chosen()
    }
}

extension Failure {
    static var notAWorkbook: Failure {
        Failure(.notAFeed, "this is a document, or a workbook that is neither .xlsx nor .ods", hint: "Save it as CSV.")
    }

    static var tooManySheets: Failure {
        Failure(.tooLarge, "the workbook has more than \(Workbook.mostSheets) sheets", hint: saveAsCSV)
    }

    static var workbookTooLarge: Failure {
        Failure(
            .tooLarge, "the workbook's text is larger than \(Workbook.largest >> 20) MiB, or than max-size",
            hint: saveAsCSV)
    }
}
