import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let show: Command = Command(
        Syntax(
            "show", operands: "ID", summary: "Show one movie, and the feed that gave each field",
            examples: ["syncctl show tt0133093", "syncctl show tmdb:603 --json"],
            details: "ID is tt0133093, tmdb:603, wikidata:Q83495, feed:NAME:KEY, or the movie's own id.")
    ) { invocation in
        let movie = try invocation.daemon.request("GET", "/v1/movies/\(invocation.operands[0].percentEncoded)")
        invocation.present(movie) { MovieCard(movie).lines }
    }
}
