import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let pause: Command = switching(
        "pause", summary: "Stop feeds between batches, until resume; this outlasts a restart")
    static let resume: Command = switching("resume", summary: "Let paused feeds go on")

    private static func switching(_ verb: String, summary: String) -> Command {
        Command(
            Syntax(
                verb, operands: "[FEED...]", completion: .feeds, summary: summary,
                examples: ["syncctl \(verb) imdb", "syncctl \(verb)"])
        ) {
            invocation in
            let answers = try invocation.feeds().map {
                try invocation.daemon.request("POST", "/v1/feeds/\($0)/\(verb)")
            }
            invocation.present(answers) { answers.map { "\($0["feed"].plain): \(verb)d" } }
        }
    }
}
