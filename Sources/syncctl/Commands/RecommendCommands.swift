import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let recommend: Command = Command(
        Syntax(
            "recommend", summary: "Suggest films that you have not seen", parameters: rankingParameters,
            examples: ["syncctl recommend", "syncctl recommend --profile me,anna --max-runtime 100 --feed owned"],
            details: "It is list --unwatched --sort recommended. It does best with the feed movielens-ratings.")
    ) { invocation in
        let unwatched = invocation.flags["unwatched"] == nil ? [("unwatched", "true")] : []
        try MovieOutput.print(
            "/v1/movies", for: invocation.adding(unwatched + [("sort", MovieQuery.Sort.recommended.rawValue)]))
    }

    static let similar: Command = Command(
        Syntax(
            "similar", operands: "FILM...", summary: "Suggest films like these", parameters: rankingParameters,
            examples: ["syncctl similar heat 1995", "syncctl similar tt0133093 tt0083658 --unwatched"],
            details:
                "It is list --like FILM --sort similar. Each FILM is whatever show takes. With several, put each title in quotes."
        )
    ) { invocation in
        let likes = try invocation.films().map { ("like", $0) }
        try MovieOutput.print(
            "/v1/movies", for: invocation.adding(likes + [("sort", MovieQuery.Sort.similar.rawValue)]))
    }

    private static var rankingParameters: [Parameter] {
        MovieQuery.parameters.filter { !["sort", "like"].contains($0.name) } + MovieOutput.parameters
    }
}

extension Invocation {
    /// Words that together name a film are that film, as they are for `show`.
    fileprivate func films() throws -> [String] {
        let areWords = operands.allSatisfy {
            !$0.contains(" ") && !$0.hasPrefix("feed:") && ExternalIDs(parsing: $0) == nil
        }
        guard operands.count > 1, areWords else { return operands }
        let title = operands.joined(separator: " ")
        do {
            _ = try daemon.request("GET", "/v1/movies/\(title.percentEncoded)", [("fields", "id")])
            return [title]
        } catch let failure as Failure where failure.code == .notFound {
            return operands
        }
    }

    fileprivate func adding(_ pairs: [(String, String)]) -> Invocation {
        Invocation(
            operands: [], flags: Arguments(flags.pairs + pairs, areFlags: true), wantsJSON: wantsJSON, daemon: daemon)
    }
}
