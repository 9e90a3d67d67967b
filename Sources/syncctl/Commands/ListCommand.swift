import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let list: Command = Command(
        Syntax(
            "list", summary: "List movies, by votes unless sorted otherwise",
            parameters: MovieQuery.parameters + [MovieOutput.parameter],
            examples: [
                "syncctl list --genre sci-fi --year 1990..1999 --sort rating --min-votes 1000",
                "syncctl list --min-rating 7.5 --max-runtime 99 --not-feed watched",
                "syncctl list --all --format csv > movies.csv",
            ], details: "Titles sort from A, the rest from the highest or newest, and missing values last.")
    ) { try MovieOutput.print("/v1/movies", for: $0) }
}
