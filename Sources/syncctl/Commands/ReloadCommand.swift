import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let reload: Command = Command(
        Syntax(
            "reload", summary: "Read the configuration again", examples: ["syncctl reload"],
            details: "If the configuration is bad, the running one stays and the command says what is wrong.")
    ) { invocation in
        let status = try invocation.daemon.reload()
        invocation.present(status) { ["Reloaded: \(status.feeds.count.counting("feed"))."] }
    }
}
