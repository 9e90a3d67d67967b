import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let runs: Command = Command(
        Syntax(
            "runs", operands: "[FEED]", completion: .feeds, summary: "Show past runs, newest first",
            parameters: Parameter.limits,
            examples: ["syncctl runs", "syncctl runs imdb --limit 5 --json"])
    ) { invocation in
        let runs: [Run] = try invocation.daemon.get(
            "/v1/runs", invocation.operands.map { ("feed", $0) } + invocation.query(Parameter.limits))
        invocation.present(runs) {
            let rows = runs.map { run in
                [
                    String(run.id), run.feed, run.started.json.plain, run.seconds.asTimeSpan, run.outcome.rawValue,
                    run.error?.message ?? run.effect,
                ]
            }
            if rows.isEmpty { Console.note("No run has ended yet.") }
            return rows.isEmpty
                ? []
                : Table.lines(
                    [
                        .init("RUN", isNumeric: true), .init("FEED"), .init("STARTED"), .init("TOOK", isNumeric: true),
                        .init("OUTCOME"), .init("RESULT", minimum: 12),
                    ],
                    rows)
        }
    }
}
