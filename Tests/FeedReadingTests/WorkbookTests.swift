import Encodings
import FeedReading
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct WorkbookTests {
    /// The zip of a folder in Tests/Cases/workbook, with one piece of its text changed.
    private func book(_ format: String, replacing old: String = "\0", with new: String = "") throws -> [UInt8] {
        let root = "\(Folder.repository)/Tests/Cases/workbook/\(format)"
        let excel = ["workbook.xml", "_rels/workbook.xml.rels", "styles.xml", "strings.xml", "sheet.xml"]
        let parts = format == "ods" ? ["mimetype", "content.xml"] : excel.map { "xl/\($0)" }
        return try zipped(parts.map { ($0, try contents(of: "\(root)/\($0)").text.replacing(old, with: new)) })
    }

    private func book(sheets: KeyValuePairs<String, [String]>) throws -> [UInt8] {
        let tables = sheets.map { name, rows in
            let cells = rows.map { $0.split(separator: "|").map { "<table-cell><p>\($0)</p></table-cell>" }.joined() }
            let body = cells.map { "<table-row>\($0)</table-row>" }.joined()
            return "<table name='\(name)' style-name='\(name)'>\(body)</table>"
        }
        let hiding = "<style name='Hidden'><table-properties display='false'/></style>"
        let content = "<document>\(hiding)<spreadsheet>\(tables.joined())</spreadsheet></document>"
        return try zipped([("mimetype", ""), ("content.xml", content)])
    }

    private func zipped(_ parts: [(String, String)]) throws -> [UInt8] {
        let folder = try Folder()
        for (name, text) in parts { try folder.write(name, text) }
        try shell("zip -qr book.zip .", in: folder)
        return try contents(of: folder["book.zip"])
    }

    @Test(arguments: ["xlsx", "ods"], ["", "encoding = utf-16"])
    func aDiaryKeepsWhatItsCellsHold(format: String, keys: String) throws {
        let diary = try preview(book(format), keys)
        #expect(
            diary.rows("title", "last_watched", "my_rating", "runtime_minutes")
                == "Pier, \"North\"|2024-03-09|8.3|90; Tide|2024-01-25|7.0|-")
        #expect(diary.problems == [])
    }

    @Test func daysMayCountFrom1904() throws {
        let diary = try preview(book("xlsx", replacing: "date1904=\"0\"", with: "date1904=\"1\""))
        #expect(diary.rows("last_watched") == "2028-03-10; 2028-01-26")
    }

    @Test func aProblemNamesTheRowOfTheSheet() throws {
        for format in ["xlsx", "ods"] {
            #expect(try preview(book(format, replacing: "0.7", with: "7")).problems.map(\.line) == [9])
        }
    }

    @Test func theFirstSheetWithFilmsIsReadAndTheOthersAreNamed() async throws {
        let book = try book(sheets: [
            "Empty": [], "Notes": ["My films", "Kept since school"], "Hidden": ["Title|Year", "Salt|1999"],
            "2023": ["Title|Year", "Pier|2003"], "2024": ["Tide, Again (2014)", "Gull (2009)"],
        ])
        let first = try preview(book)
        #expect(first.rows("title") == "Pier")
        #expect(first.problem(about: nil).contains("films in \"2024\" too"))
        #expect(try preview(book, "sheet = 2024").rows("title", "year") == "Tide, Again|2014; Gull|2009")
        #expect(try preview(book, "sheet = hidden").rows("title") == "Salt")
        #expect(await failure { try preview(book, "sheet = 2025") }?.description.contains("\"2023\"") == true)
    }

    @Test(arguments: [
        ("ods", "repeated=\"5\"", "repeated=\"9223372036854775807\"", "1,048,576 rows"),
        ("ods", "repeated=\"2\"", "repeated=\"9000\"", "2,000 columns"),
        ("ods", "o:spreadsheet", "o:text", "a document"),
        ("xlsx", "H3", "XFD3", "2,000 columns"), ("xlsx", "r=\"9\"", "r=\"4000000\"", "1,048,576 rows"),
        ("xlsx", "<v>4</v>", "<v>5</v>", "corrupt"), ("xlsx", "</worksheet>", "", "ends early"),
        ("xlsx", "/xl/sheet.xml", "gone.xml", "lacks"),
    ]) func aBadOneIsRefused(format: String, old: String, new: String, phrase: String) async {
        let refusal = await failure { try preview(book(format, replacing: old, with: new)) }
        #expect(refusal?.description.contains(phrase) == true)
    }

    @Test func repeatedRowsCountTowardsTheSize() async throws {
        let row = "<t:table-row><t:table-cell><x:p>Tide"
        let book = try book(
            "ods", replacing: row, with: row.replacing("row>", with: "row t:number-rows-repeated='99999'>"))
        #expect(await failure { try preview(book, "max-size = 100K") }?.code == .tooLarge)
    }
}
