import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let stats: Command = Command(
        Syntax(
            "stats", summary: "Count movies by year, genre, director and more", parameters: Statistics.parameters,
            examples: [
                "syncctl stats --watched 2024", "syncctl stats --feed owned --by decade,country",
                "syncctl stats --by genre --json",
            ],
            details:
                "It takes the filters of list. Without --by, --top and --json it shows the ten largest groups of each sort."
        )
    ) { invocation in
        let isOverview = !invocation.wantsJSON && invocation.flags["by"] == nil && invocation.flags["top"] == nil
        _ = try Grouping.all(in: invocation.flags, for: invocation.movieQuery())
        let statistics: Statistics = try invocation.daemon.get(
            "/v1/stats", invocation.query(Statistics.parameters) + (isOverview ? [("top", "10")] : []))
        MovieOutput.report(warnings: statistics.warnings.json)
        invocation.present(statistics) { StatisticsView(statistics: statistics).lines }
    }
}
