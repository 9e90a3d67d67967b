import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let preview: Command = Command(
        Syntax(
            "preview", operands: "URL|FILE", completion: .files,
            summary: "Show how a feed would be read; it needs no daemon",
            parameters: [FeedDraft.parameter, FeedDraft.owner] + Parameter.limits,
            examples: [
                "syncctl preview watchlist.csv",
                "syncctl preview https://example.org/programme.json --set field.title=name.en",
            ])
    ) { invocation in
        var draft = try FeedDraft(name: "preview", url: invocation.operands[0], flags: invocation.flags)
        _ = try draft.chooseHowToRead()
        var settings = try draft.checked()
        // It needs no daemon, but one that runs knows where its secrets are.
        let needsSecret = ([settings.url] + settings.headers.map(\.value)).contains { $0.contains("${") }
        let configurationPath = needsSecret ? try? invocation.daemon.status().configurationPath : nil
        let knownPath = configurationPath.flatMap { $0.isEmpty ? nil : $0 }
        settings.secretsFolder = Configuration.secretsFolder(beside: knownPath ?? Configuration.defaultPath)
        let limit = try invocation.flags.limit(default: 20)
        settings.enoughRecords = limit == .max ? nil : limit
        let preview = try read(settings, limit: limit)
        invocation.present(preview) { lines(for: preview) }
    }

    private static func read(_ settings: FeedSettings, limit: Int) throws -> Preview {
        guard let source = settings.source else {
            throw Failure(
                .usage, "a feed of details has no list to preview",
                hint: "To try the key, preview a list of TMDB's with --set preset=tmdb-list.")
        }
        let secrets = try Secrets(for: settings)
        do {
            return try FileSystem.withTemporaryFolder { folder in
                let spool = Spool(folder: folder)
                let fetcher = Fetcher(settings: settings, secrets: secrets, spool: spool)
                let snapshot = try source.fetch(with: fetcher, last: LastImport())
                let context = ReadContext(settings: settings, scratchFolder: folder)
                let contents = try source.open(snapshot, in: spool, last: LastImport(), context: context)
                return try Preview(
                    contents, limit: limit, of: settings.ownership, gap: snapshot.gap(given: contents.summary),
                    isTruncated: snapshot.hasStoppedEarly)
            }
        } catch let failure as Failure {
            throw secrets.redact(failure)
        }
    }

    private static func lines(for preview: Preview) -> [String] {
        let summary = preview.summary
        let problems = preview.problems
        var leftOut = summary.counts
        leftOut.read = 0
        let headline =
            "\(summary.format.rawValue.uppercased()): \(preview.listings.counting("movie")) from \(summary.counts.read.counting("record"))"
            + (leftOut == Counts() ? "" : " (\(leftOut.summary))")
            + (preview.isTruncated ? "; --all fetches the other pages too" : "")
        let mapping =
            summary.mapping.isEmpty
            ? [] : Table.lines([.init("FIELD"), .init("COLUMN", minimum: 10)], summary.mapping.map { [$0, $1] })
        let more = problems.count > 20 ? ["and \(problems.count - 20) more; --json lists them"] : []
        let paragraphs = [
            [headline.styled(.bold)], mapping, lines(forUnused: summary.unusedColumns),
            MovieColumns(showsEntries: true).lines(preview.movies),
            problems.prefix(20).map(\.text) + more,
        ]
        return Array(paragraphs.filter { !$0.isEmpty }.joined(separator: [""]))
    }

    private static func lines(forUnused columns: [String]) -> [String] {
        guard !columns.isEmpty else { return [] }
        let more = columns.count > 30 ? " and \(columns.count - 30) more" : ""
        let names = columns.prefix(30).joined(separator: ", ").printable
        let text = "Unused columns: \(names)\(more). Keep one with field.NAME or extra.NAME."
        return text.wrapped(to: min(100, Console.size?.columns ?? 100))
    }
}
