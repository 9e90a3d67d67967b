import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let show: Command = Command(
        Syntax(
            "show", operands: "ID...", summary: "Show one movie or series in full",
            parameters: [Parameter("sources", nil, "Say which feed gave each field")],
            examples: ["syncctl show tt0133093", "syncctl show tmdb:603 --json", "syncctl show heat 1995"],
            details:
                "ID is tt0133093, tmdb:603, wikidata:Q83495, feed:NAME:KEY, the movie's own id, or a title that can mean only one film."
        )
    ) { invocation in
        let movie = try invocation.daemon.movie(invocation.operands.joined(separator: " "))
        try invocation.present(movie) { MovieCard(movie, showsSources: try invocation.flags.isOn("sources")).lines }
    }
}
