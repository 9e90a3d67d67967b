import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct EncodingTests {
    private func encoded(_ text: String, as encoding: String) throws -> [UInt8] {
        let folder = try Folder()
        try folder.write("in", text)
        return try shell("iconv -f utf-8 -t \(encoding) in", in: folder).bytes
    }

    @Test(arguments: [
        ("windows-1251", "Сталкер", 3), ("windows-1250", "Człowiek z marmuru", 3), ("windows-1252", "Café Noël", 3),
        ("shift_jis", "七人の侍", 3), ("utf-16", "Сталкер", 1), ("utf-32", "Сталкер", 1),
    ])
    func aCharacterSetIsNamedAndNeverGuessed(encoding: String, title: String, line: Int) async throws {
        let bytes = try encoded("title,year\nPier,2003\n\(title),1979\n", as: encoding)
        #expect(try preview(bytes, "encoding = \(encoding)").movies.map(\.title) == ["Pier", title])
        let refusal = try #require(await failure { try preview(bytes) })
        #expect(refusal.message.contains("line \(line) is not UTF-8") && refusal.hint?.contains("encoding") == true)
    }

    @Test func oneBadByteFarDownFailsWithItsLine() async throws {
        let rows = "title\n" + (1...30_000).map { "Fïlm \($0)\n" }.joined()
        #expect(
            await failure { try preview(Array(rows.utf8) + [0x41, 0xE9, 0x0A]) }?.message.contains("line 30002") == true
        )
    }

    @Test(arguments: ["utf-8", "utf-16le"]) func aByteOrderMarkIsNoPartOfTheText(encoding: String) throws {
        let bytes = try encoded("\u{FEFF}title,year\nPier,2003", as: encoding)
        #expect(try preview(bytes, "encoding = \(encoding)").rows("title", "year") == "Pier|2003")
    }

    @Test(arguments: [("utf-16", "Сталкер"), ("iso-8859-1", "Café"), ("windows-1255", "שלום"), ("shift_jis", "七人の侍")])
    func xmlGoesByItsDeclarationUnlessTheFeedSaysOtherwise(encoding: String, title: String) async throws {
        func feed(declaring name: String) throws -> [UInt8] {
            let items = "<rss><channel><item><title>\(title)</title></item></channel></rss>"
            return try encoded(#"<?xml version="1.0" encoding="\#(name)"?>"# + items, as: encoding)
        }
        #expect(try preview(feed(declaring: encoding)).movies.map(\.title) == [title])
        #expect(try preview(feed(declaring: "utf-8"), "encoding = \(encoding)").movies.map(\.title) == [title])
        guard encoding != "utf-16" else { return }
        #expect(await failure { try preview(feed(declaring: "utf-8")) }?.hint?.contains("encoding") == true)
    }

    @Test func latin1IsWindows1252AndAByteOrderMarkOverrulesIt() throws {
        let feed = #"<?xml version="1.0" encoding="ISO-8859-1"?><rss><item><title>L’Été</title></item></rss>"#
        for bytes in [try encoded(feed, as: "windows-1252"), Array("\u{FEFF}\(feed)".utf8)] {
            #expect(try preview(bytes).movies.map(\.title) == ["L’Été"])
        }
    }

    @Test func theLastLetterIsNotHeldBack() throws {
        let bytes = try encoded("year,title\n2003,שלום", as: "windows-1255")
        #expect(try preview(bytes, "encoding = windows-1255").movies.map(\.title) == ["שלום"])
    }
}
