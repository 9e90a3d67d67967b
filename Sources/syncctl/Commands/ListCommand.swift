import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let list: Command = Command(
        Syntax(
            "list", summary: "List movies, by votes unless sorted otherwise",
            parameters: MovieQuery.parameters + MovieOutput.parameters,
            examples: [
                "syncctl list --genre sci-fi --year 1990..1999 --sort rating --min-votes 1000",
                "syncctl list --min-rating 7.5 --max-runtime 99 --unwatched --sort random --limit 1",
                "syncctl list --where '(genre = comedy or genre = romance) and not seen' --sort best",
                "syncctl list --watched 2023 --count", "syncctl list --all --format csv > movies.csv",
            ],
            details:
                "Titles, positions and episodes sort from the first, the rest from the highest or newest, and missing values last."
        )
    ) { try MovieOutput.print("/v1/movies", for: $0) }
}
