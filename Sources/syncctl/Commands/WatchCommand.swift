import CommandLineSyntax
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let watch: Command = Command(
        Syntax(
            "watch", summary: "Show a list now, and again whenever a save changes it",
            parameters: MovieQuery.parameters,
            examples: ["syncctl watch --sort added --limit 10", "syncctl watch --min-rating 8 --json"],
            details: "On a terminal, q leaves it.")
    ) { invocation in
        let query = try invocation.movieQuery()
        let columns = MovieColumns(for: query)
        var region = LiveRegion(on: STDOUT_FILENO)
        var shown: [JSON] = []
        Keyboard.exit(onKey: "q")
        try invocation.daemon.forEachLine(of: "/v1/watch", query: { invocation.query(MovieQuery.parameters) }) { line in
            // A stream that is taken up again starts with the result as it is.
            let result = [line["movies"], line["count"], line["warnings"]]
            guard exchange(&shown, with: result) != result else { return }
            guard !invocation.wantsJSON else { return Console.print(line.text) }
            let answer = query.isCounting ? [line["count"].plain] : try columns.lines([Movie](decoding: line["movies"]))
            region.draw(
                (answer.isEmpty ? ["No movies match yet."] : answer) + line["warnings"].strings.map(\.printable))
        }
    }
}
