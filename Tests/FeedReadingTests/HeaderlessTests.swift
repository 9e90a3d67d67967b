import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct HeaderlessTests {
    static let films = "North Pier|2003; I, Sailor|1998; 2046|2004"

    @Test(arguments: [
        "1. North Pier (2003)\n2. I, Sailor (1998)\n3. 2046 (2004)",
        "1) North Pier [2003]\n2) I, Sailor [1998]\n3) 2046 [2004]",
        "3 North Pier (2003)\n2 I, Sailor (1998)\n1 2046 (2004)",
        "#1 North Pier - 2003\n#2 I, Sailor - 1998\n#3 2046 - 2004",
        "# Films\n\n## 2021\n- [x] North Pier (2003) - loved it\n- [ ] I, Sailor (1998)\n\n## 2022\n- [ ] 2046 (2004)",
        "[ ] North Pier (2003)\n[x] I, Sailor (1998)\n[ ] 2046 (2004)",
        "✅ North Pier (2003)\nI, Sailor (1998)\n2046 (2004)",
        "To see:\n• North Pier, 2003\n• I, Sailor, 1998\n• 2046, 2004", "North Pier, 2003\nI, Sailor, 1998\n2046, 2004",
        "North Pier 2003\r\nI, Sailor 1998\r\n2046 2004\r\n", "2003 - North Pier\n1998 - I, Sailor\n2004 - 2046",
        "* **North Pier** by Ada Example (2003)\n* **I, Sailor** (1998)\n* [2046](https://example.org/a_(b)) (2004)",
        "North Pier (Ada Example, 2003)\nI, Sailor (Ben Sample, 1998)\n2046 (Cy Model, 2004)",
        "7,North Pier,2003\n8,\"I, Sailor\",1998\n9,2046,2004", "2003\tNorth Pier\n1998\tI, Sailor\n2004\t2046",
        "1::North Pier (2003)::Drama\n2::I, Sailor (1998)::Comedy|Drama\n3::2046 (2004)::Drama",
        "North Pier|2003|7,5\nI, Sailor|1998|6,1\n2046|2004|7,4",
        "movie;North Pier;2003\nmovie;I, Sailor;1998\nmovie;2046;2004",
        "sep=;\n7;North Pier;2003\n8;I, Sailor;1998\n9;2046;2004",
        "# Exported today\n# By me\nWerk;Zeit\nNorth Pier;2003\nI, Sailor;1998\n2046;2004",
        "My films;;\n;;\nNr;Werk;Zeit\n1;North Pier;2003\n2;I, Sailor;1998\n3;2046;2004",
        "```\nWerk;Zeit\n<b>North Pier</b>;2003\nI, Sailor;1998\n2046;2004\n```",
        "| Title | Year |\n|:--|--:|\n| North Pier | 2003 |\n| I, Sailor | 1998 |\n| 2046 | 2004 |",
        "Title,Year\n1. North Pier,2003\n\"2. I, Sailor\",1998\n3. 2046,2004",
    ]) func everyFilmIsRead(text: String) throws {
        let read = try preview(text)
        #expect(read.rows("title", "year") == Self.films)
        #expect(read.summary.counts.rejected == 0)
    }

    @Test(arguments: [
        "12 Sailors\n28 Nights Later\n2001: A Harbour", "Pier\nFilm\nTide", "Pier\nMovie 43\nName",
        "I, Sailor\nHello, Old Friend",
        "Station 2049\nPier\n1917", "[REC]\n*batteries not included\n#Alive",
    ]) func aTitleIsNoMarkHeaderOrYear(text: String) throws {
        #expect(try preview(text).rows("title") == text.replacing("\n", with: "; "))
    }

    @Test func aYearAfterAColonIsPartOfTheTitle() throws {
        #expect(try preview("Pier, 2003\nTide: 1994, 2021").rows("title", "year") == "Pier|2003; Tide: 1994|2021")
    }

    @Test func aFirstRowWithOneOddCellIsSaidToBeInDoubt() throws {
        let read = try preview("Salt,some day\nPier,2003\nTide,2014")
        #expect(read.problem(about: nil).contains("if it is a film"))
    }

    @Test func idsAndLinksOnALineAreTaken() throws {
        let read = try preview("tt0000011\nhttps://www.imdb.com/title/tt0000012/\nPier (2003) tt0000013\ntmdb:5")
        #expect(read.rows("imdb_id", "tmdb_id", "title") == "tt0000011|-|-; tt0000012|-|-; tt0000013|-|Pier; -|5|-")
    }

    @Test func aLineThatIsLeftOutIsReported() throws {
        let marked = try preview("- Pier\n- Tide\nand a remark\n- Salt")
        #expect(marked.problems.compactMap(\.line) == [3])
        let nested = try preview("- Pier (2003)\n  - a fine ending\n- Tide (2014)\n- Salt")
        #expect(nested.rows("title") == "Pier; Tide; Salt")
        #expect(nested.problems.compactMap(\.line) == [2])
        let text = "Watchlist\nPier (2003)\nTide (2014)"
        #expect(try preview(text).problems.compactMap(\.line) == [1])
        #expect(try preview(text, "format = text").listings == 3)
    }

    @Test(arguments: [
        "North Pier (2003)\nTide (2014)", "7;North Pier;2003;x\n8;Tide;2014;y",
    ]) func theKeyThatAGuessNamesChangesNothing(text: String) throws {
        let guessed = try preview(text)
        let hint = guessed.problem(about: nil)
        let key = try #require(hint.split(separator: "; ").last).replacing(" confirms that", with: "")
        let settled = try preview(text, String(key))
        #expect(settled.movies == guessed.movies)
        #expect(settled.problems.isEmpty)
    }

    @Test func columnsNameTheCells() throws {
        let read = try preview(
            "5<>x<>Pier<>Ada Example\n6<>y<>Tide<>Ben Sample", "columns = tmdb_id, , title, director\ndelimiter = <>")
        #expect(read.rows("tmdb_id", "title", "directors") == "5|Pier|Ada Example; 6|Tide|Ben Sample")
        #expect(try preview("603\n604\n", "columns = tmdb_id").rows("tmdb_id") == "603; 604")
    }

    @Test(arguments: [
        "1,603,4.5\n1,604,3.0", "603\n604\n605", "Pier;Madonna\nTide;Ada Example\nSalt;Ben Sample",
        "Pier,Crime epic\nTide,Horror\nThe Road,Drama", "Pier;Seen with friends\nTide;Too long",
        "1,Pier,Seen with friends\n2,Tide,Too long\n3,Salt Road,So so",
    ])
    func anErrorNamesNoDataRowAsTheColumns(text: String) async throws {
        let failure = try #require(await failure { try preview(text) })
        #expect(failure.code == .unmapped)
        #expect(!failure.message.contains("the columns are"))
        #expect(failure.hint?.contains("columns = ") == true)
    }

    @Test(arguments: [
        "Service Unavailable", "404: Not Found", "OK", "error code: 1020\nRay ID: 77", "Too Many Requests\nSlow down",
        "version https://git-lfs.example.org/spec/v1\noid sha256:4d7a\nsize 12345",
        "error,message\n500,Something broke",
        #"[{"error":"Invalid API key"}]"#, #"["Invalid key"]"#,
        "<error><title>Not Found</title><code>404</code></error>",
        "<error><title>Forbidden</title><description>Your key expired</description></error>",
        "We are moving to a new server this week, and will be back soon.\nThank you for bearing with us while that work is going on.",
    ]) func aMessageIsNoList(text: String) async { #expect(await failure { try preview(text) } != nil) }
}
