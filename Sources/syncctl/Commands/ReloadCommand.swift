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
        let status = try invocation.daemon.request("POST", "/v1/reload")
        invocation.present(status) { ["Reloaded: \(status["feeds"].elements.count.counting("feed"))."] }
    }
}
