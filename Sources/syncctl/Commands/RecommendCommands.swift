import CommandLineSyntax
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
            examples: ["syncctl similar 'Heat 1995'", "syncctl similar tt0133093 tt0083658 --unwatched"],
            details:
                "It is list --like FILM --sort similar. Each FILM is whatever show takes, so put a title of several words in quotes."
        )
    ) { invocation in
        let likes = invocation.operands.map { ("like", $0) }
        try MovieOutput.print(
            "/v1/movies", for: invocation.adding(likes + [("sort", MovieQuery.Sort.similar.rawValue)]))
    }

    private static var rankingParameters: [Parameter] {
        MovieQuery.parameters.filter { !["sort", "like"].contains($0.name) } + MovieOutput.parameters
    }
}

extension Invocation {
    fileprivate func adding(_ pairs: [(String, String)]) -> Invocation {
        Invocation(
            operands: [], flags: Arguments(flags.pairs + pairs, areFlags: true), wantsJSON: wantsJSON, daemon: daemon)
    }
}
