import CommandLineSyntax
import Encodings
import Glibc
import MovieModel
import SyncAPI

extension Command {
    static let watch: Command = Command(
        Syntax(
            "watch", summary: "Show a list now, and again whenever a save changes it",
            parameters: MovieQuery.parameters,
            examples: ["syncctl watch --sort added --limit 10", "syncctl watch --min-rating 8 --json"])
    ) { invocation in
        _ = try MovieQuery(invocation.flags)
        var region = LiveRegion(on: STDOUT_FILENO)
        var shown = JSON.null
        try invocation.daemon.forEachLine(of: "/v1/watch", query: { invocation.query(MovieQuery.parameters) }) { line in
            // A stream that is taken up again starts with the result as it is.
            guard exchange(&shown, with: line["movies"]) != line["movies"] else { return }
            guard !invocation.wantsJSON else { return Console.print(line.text) }
            region.draw(shown.elements.isEmpty ? ["No movies match yet."] : MovieOutput.tableLines(shown.elements))
        }
    }
}
