import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let changes: Command = Command(
        Syntax(
            "changes", summary: "Show each movie changed, removed or merged since a token",
            parameters: Parameter.changes,
            examples: [
                "syncctl changes --since now --follow", "syncctl changes --json",
                "syncctl changes --since \"$token\" --skip-scores --json",
            ],
            details:
                "Without --since it gives every movie, and --since now alone gives the present token. Keep the token of the last line that you have handled. It exits "
                + "with 5 if the token is no longer valid.")
    ) { invocation in
        if try invocation.flags["since"] == "now" && !invocation.flags.isOn("follow") {
            let present = try invocation.daemon.request("GET", "/v1/changes", invocation.query(Parameter.changes))
            return Console.print(invocation.wantsJSON ? present.text : present["token"].plain)
        }
        var since = try invocation.flags["since"].map { $0 == "now" ? try invocation.daemon.status().token : $0 }
        let switches = invocation.query(Parameter.changes).filter { $0.name != "since" }
        try invocation.daemon.forEachLine(
            of: "/v1/changes", query: { switches + (since.map { [("since", $0)] } ?? []) }
        ) { line in
            since = line["token"].string
            guard !invocation.wantsJSON else { return Console.print(line.text) }
            let change = try Change(decoding: line)
            let subject = change.heir.map { "into \($0)" } ?? change.movie?.titleAndYear ?? ""
            Console.print(
                "\(change.token.styled(.dim))  \(change.kind.rawValue) \(change.id)  \(subject.printable)".trimmed)
        }
    }
}
