import Encodings
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct FormatTests {
    static let clean = "title,year,rating,votes\nCafé Noël,2004,7.5,1200\n\"Salt, Road\",1998,6.1,35\n"
    static let objects = [
        #"{"title":"Café Noël","year":2004,"rating":7.5,"votes":1200}"#,
        #"{"title":"Salt, Road","year":1998,"rating":6.1,"votes":35}"#,
    ]
    static let array = "[\(objects.joined(separator: ","))]"

    @Test(arguments: [
        "\u{FEFF}" + clean, clean.replacing("\n", with: "\r\n"), clean.replacing("\n", with: "\r"),
        String(clean.dropLast()),
        "My films\n\n# exported today\n" + clean + ",,,\n\n", "```csv\n\(clean)```\n",
        clean.replacing("é", with: "e\u{301}"),
        "sep=;\nTITLE;Year;Rating;Votes\nCafé Noël;2004;7,5;1.200\nSalt, Road;1998;6,1;35\n",
        "Movie Title | Release Year | IMDb Rating | Num Votes\n Café Noël | 2004.0 | 7.5/10 | 1\u{A0}200\nSalt, Road|(1998)|61%|35\n",
        "votes\ttitle\tyear\trating\t\n1,200\tCafé Noël\t2004\t7.5\t\n35\t\"Salt, Road\"\t1998\t6.1\t\n",
        "title, year, rating, votes\n\"Café Noël\" , 2004, 7.5, 1.2e3\ntitle,year,rating,votes\n \"Salt, Road\", 1998, 6.1, 35",
        array, "// mine\n[\(objects[0]),\n\(objects[1]),\n]", objects.joined(separator: "\r\n\r\n"),
        #"{"name":"My list","genres":[{"name":"Drama"}],"data":{"films":\#(array)},"page":1}"#,
        objects.map { #"{"watchers":1,"movie":\#($0)}"# }.joined(separator: "\n"),
        """
        <?xml version="1.0"?><rss><channel><title>Mine</title>
        <item><title>Caf&#233; Noël (2004)</title><rating>7.5</rating><votes>1200</votes></item>
        <item><title><![CDATA[Salt, Road (1998)]]></title><rating>6.1</rating><votes>35</votes></item></channel></rss>
        """,
    ]) func spellingsReadAsTheCleanFile(text: String) throws {
        let read = try preview(text)
        #expect(try read.movies.json.text.utf8.elementsEqual(preview(Self.clean).movies.json.text.utf8))
        #expect(read.movies.map(\.title) == ["Café Noël", "Salt, Road"])
        #expect(read.problems.isEmpty)
    }

    @Test(arguments: [
        "gzip <in", "xz <in", "zstd <in", "bzip2 <in", "(head -c 30 in | gzip; tail -c +31 in | gzip)",
        "mkdir é; cp in é/films.csv; echo notes >README.txt; zip -qr a.zip é README.txt; cat a.zip",
    ]) func packingsReadAsTheCleanFile(command: String) throws {
        let folder = try Folder()
        try folder.write("in", Self.clean)
        #expect(try preview(shell(command, in: folder).bytes).movies == preview(Self.clean).movies)
    }

    @Test(arguments: [
        "gzip <in", "xz <in", "zstd <in", "bzip2 <in", "zip -q a.zip in; cat a.zip", "zip -q0 a.zip in; cat a.zip",
    ])
    func damagedArchivesFail(command: String) async throws {
        let folder = try Folder()
        try folder.write("in", "title\n" + (1...3000).map { "Film \($0 * 7919)\n" }.joined())
        var bytes = try shell(command, in: folder).bytes
        #expect(try preview(bytes).listings == 3000)
        for length in [bytes.count / 2, bytes.count - 3] {
            #expect(await failure { try preview(bytes.prefix(length)) }?.code == .corruptArchive)
        }
        bytes[bytes.count / 2] ^= 1
        #expect(await failure { try preview(bytes) }?.code == .corruptArchive)
    }

    @Test(arguments: ["gzip -1", "zstd -1"]) func aFileLargeEnoughToBeUnpackedAheadReadsTheSame(packer: String)
        async throws
    {
        let folder = try Folder()
        var random = Seeded(1)
        let plots = (0..<200).map { _ in (0..<3000).map { _ in "\(random.below(100_000))" }.joined() }
        try folder.write("in", "title,plot\n" + plots.enumerated().map { "Film \($0),\($1)\n" }.joined())
        let bytes = try shell("\(packer) <in", in: folder).bytes
        try #require(bytes.count > 1 << 20 + 100)
        #expect(try preview(bytes).movies.map(\.overview) == plots)
        #expect(await failure { try preview(bytes.dropLast(100)) }?.code == .corruptArchive)
    }

    @Test func aGzipWithOnlyItsChecksumWrongFails() async throws {
        var bytes = try shell("printf 'title\\nPier\\n' | gzip", in: Folder()).bytes
        bytes[bytes.count - 6] ^= 1
        #expect(await failure { try preview(bytes) }?.message.contains("checksum") == true)
    }

    @Test func anEmptyListIsNotSwappedForAnother() throws {
        #expect(try preview(#"{"results":[],"featured":[{"title":"Advert"}]}"#).listings == 0)
    }

    @Test func aPlainListOfTitlesKeepsItsCommas() throws {
        #expect(try preview("Title\nI, Robot (2004)\nHeat\n").movies.map(\.title) == ["I, Robot", "Heat"])
    }

    @Test func aBadLineIsRejectedAndACutLastLineFails() async throws {
        let read = try preview("{\"title\":\"Hal\n\(Self.objects[0])\n[1]\n\(Self.objects[1])\n")
        #expect(read.listings == 2)
        #expect(read.problems.map(\.line) == [1, 3])
        #expect(await failure { try preview("\(Self.objects[0])\n{\"title\":\"Hal") }?.code == .cutShort)
    }

    @Test func anUnclosedQuoteCostsOneRow() throws {
        let read = try preview("title,year\n\"Open,1990\nNext,1991\nTotal,3981\n")
        #expect(read.movies.map(\.title) == ["Next"])
        #expect(read.problems.map(\.line) == [2, 4])
    }

    @Test(
        arguments: [
            (String(repeating: "[", count: 100_000), Failure.Code.tooLarge),
            ("[{\"title\":\"\(String(repeating: "x", count: 5 << 20))\"}]", .tooLarge),
            ("title\n\(String(repeating: "x", count: 5 << 20))", .tooLarge),
            ("<rss>" + String(repeating: "<a>", count: 100), .tooLarge),
            ("<rss><!--" + String(repeating: "x", count: 5 << 20), .tooLarge),
            ("<!DOCTYPE rss [<!ENTITY a \"aaaa\">]><rss><item><title>&a;</title></item></rss>", .tooLarge),
            ("<rss><channel><item><title>Cut", .cutShort), ("<error>No</error>", .notAFeed), ("  \n", .emptyResponse),
            ("{\"genres\":[{\"id\":28,\"name\":\"Action\"}]}", .notAFeed),
            ("{\"error\":\"no\",\"results\":[]}", .notAFeed),
            ("{\"title\":\"Not Found\",\"status\":404}", .notAFeed),
            (#"{"errors":[{"status":"429","title":"Too Many Requests"}],"data":[]}"#, .notAFeed), ("[1, 2]", .unmapped),
            ("[] trailing", .malformed),
        ].map(Refusal.init)) func whatIsNoFeedIsRefused(refusal: Refusal) async
    {
        #expect(await failure { try preview(refusal.text) }?.code == refusal.code)
    }

    struct Refusal: CustomTestStringConvertible {
        let text: String
        let code: Failure.Code

        var testDescription: String { text.quoted(limit: 30) }
    }

    @Test func maxSizeCountsUnpackedBytes() async throws {
        let bomb = try shell("(echo title; head -c 3000000 /dev/zero | tr '\\0' '\\n') | gzip", in: Folder()).bytes
        #expect(await failure { try preview(bomb, "max-size = 1M") }?.code == .tooLarge)
    }
}
