import Catalogue
import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import FeedReading
import LinuxSystem
import MovieModel
import Queries
import SyncAPI

/// The parsers that this project has written itself, each with a way to hand it any bytes.
enum Parser: String {
    case json, delimited, xml, workbook, imdb, configuration, link, query, condition

    private static let folder: String = environment("FUZZ_FOLDER") ?? "."

    func read(_ input: Bytes) throws {
        switch self {
        case .json: try readList(input, format: "json")
        case .delimited: try readList(input, format: "csv")
        case .xml: try readList(input, format: "rss")
        case .workbook: try readWorkbook(input)
        case .imdb: try readIMDb(input)
        case .configuration:
            _ = try Configuration(path: "/fuzz.conf", sections: Section.parse(Array(input), file: "/fuzz.conf"))
        case .link: _ = LinkHeader(input.string).target(of: "next")
        case .query: try readQuery(input.string)
        case .condition: try readCondition(input.string)
        }
    }

    private func readList(_ input: Bytes, format: String) throws {
        let context = try context(["format": format, "extra.kept": "genres"])
        try check(FeedContents(lists: [file(named: "input", holding: input)], context: context))
    }

    /// Form feeds part the five files of an `.xlsx`. Without any, it is the content of an `.ods`.
    private func readWorkbook(_ input: Bytes) throws {
        let texts = input.split(separator: 0x0C, omittingEmptySubsequences: false).map { Bytes(rebasing: $0) }
        let excel = ["workbook.xml", "_rels/workbook.xml.rels", "styles.xml", "strings.xml", "sheet.xml"]
        let parts =
            texts.count > 1
            ? Array(zip(excel.map { "xl/\($0)" }, texts)) : [("content.xml", input), ("mimetype", .empty)]
        let context = try context(["max-size": "100K"])
        guard let sheet = try Workbook.sheet(in: parts.map(file), context: context) else { return }
        try check(FeedContents(lists: [sheet], context: context))
    }

    /// Form feeds part the seven files.
    private func readIMDb(_ input: Bytes) throws {
        let texts = input.split(separator: 0x0C, omittingEmptySubsequences: false)
        let files = try zip(IMDbPart.allCases, texts).map { try file(named: $0.fileName, holding: Bytes(rebasing: $1)) }
        try check(FeedContents(imdb: files, ledger: nil, context: context(["preset": "imdb", "kinds": "all"])))
    }

    /// The first line is a search, a cursor, a token and an id in turn, and the other lines are flags.
    private func readQuery(_ text: String) throws {
        let lines = text.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
        let syntax = Syntax("list", summary: "", parameters: MovieQuery.parameters, examples: [])
        let query = try MovieQuery(syntax.parse(Array(lines.dropFirst()), alsoTaking: [], title: "").flags)
        let store = try Self.store.get()
        let uses: [() throws -> Any] = [
            { try store.search(lines[0], query, after: nil, limit: 5) },
            { try store.search("pier", query, after: lines[0], limit: 5) },
            { try store.list(query, after: lines[0], limit: 5) },
            { try store.changes(since: Token(parsing: lines[0]), skippingScores: false) }, { try store.show(lines[0]) },
        ]
        for use in uses {
            do {
                _ = try use()
            } catch let failure as Failure {
                precondition(![.sql, .store, .storeRefused].contains(failure.code), "\(failure)")
            }
        }
    }

    /// The packed columns and the rows have to agree on whatever is read.
    private func readCondition(_ text: String) throws {
        let query = try MovieQuery(Arguments([("where", text), ("all", "")], areFlags: true))
        let store = try Self.store.get()
        do {
            let sifted = try store.members(of: query).ids.sorted()
            let tried = try store.members(of: query, among: Array(0..<200)).ids
            precondition(sifted == tried, "\(sifted) and \(tried)")
        } catch let failure as Failure {
            precondition(![.sql, .store, .storeRefused].contains(failure.code), "\(failure)")
        }
    }

    /// The script has put a store of format 1 into the folder. libFuzzer calls on one thread, so sharing it is safe.
    private nonisolated(unsafe) static let store: Result<StoreReader, any Error> = Result {
        let path = "\(folder)/movies.db"
        _ = try StoreWriter(path: path, scratchFolder: folder, uptime: { .zero }, heartbeat: {})
        return try StoreReader(path: path)
    }

    private func check(_ contents: FeedContents) throws {
        let preview = try Preview(contents, limit: .max)
        let counts = preview.summary.counts
        precondition(counts.read == preview.listings + counts.duplicates + counts.filtered + counts.rejected)
        precondition(JSON(parsing: preview.json.text) != nil)
    }

    private func file(named name: String, holding bytes: Bytes) throws -> FeedFile {
        let path = "\(Self.folder)/\(name.fileName)"
        try FileSystem.remove(path)
        try File(appending: path).write(bytes)
        return FeedFile(path: path, name: name)
    }

    private func context(_ keys: [String: String]) throws -> ReadContext {
        let own = (keys.map { ($0, $1) } + [("url", Self.folder)]).map {
            Setting(key: $0, value: $1, place: "", folder: "/")
        }
        return ReadContext(settings: try FeedSettings(name: "fuzz", place: "", own: own), scratchFolder: Self.folder)
    }
}
