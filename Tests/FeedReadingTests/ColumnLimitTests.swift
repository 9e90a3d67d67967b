import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct ColumnLimitTests {
    private func run(on text: String) throws -> Run {
        let daemon = try TestDaemon(feed: "films")
        try daemon.folder.write("films", text)
        return try daemon.sync()
    }

    @Test(arguments: ["", "\""]) func aTableThatIsTooWideIsRefused(quote: String) throws {
        func table(width: Int) -> String {
            let header = ["title", "year"] + (3...width).map { "\(quote)c\($0)\(quote)" }
            let row = ["Pier", "2003"] + (3...width).map { _ in "x" }
            return [header, row].map { $0.joined(separator: ",") }.joined(separator: "\n")
        }
        #expect(try run(on: table(width: 2000)).counts.added == 1)
        for width in [2001, 5000] { #expect(try run(on: table(width: width)).error?.code == .tooLarge) }
    }

    @Test func emptyColumnsDoNotCount() throws {
        let padding = String(repeating: ",", count: 16_000)
        let counts = try run(on: "title,year\(padding)\nPier,2003\(padding)\nTide,2010\(padding)\n").counts
        #expect(counts.added == 2 && counts.warnings == 0)
    }

    @Test func aRecordThatIsTooWideIsRejected() throws {
        let members = (1...3000).map { #""c\#($0)":1"# }.joined(separator: ",")
        let elements = (1...3000).map { "<c\($0)>1</c\($0)>" }.joined()
        let texts = [
            #"[{"title":"Pier","year":2003},{"title":"Tide",\#(members),"imdb_id":"tt2"}]"#,
            "<films><film><title>Pier</title><year>2003</year></film><film><title>Tide</title>\(elements)</film></films>",
        ]
        for text in texts { #expect(try run(on: text).counts.rejected == 1) }
    }
}
