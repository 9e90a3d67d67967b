import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let notify: Command = Command(
        Syntax(
            "notify", operands: "NAME URL", summary: "Have messages sent to an address, or with off no more",
            parameters: [
                Parameter(
                    "type", "TYPE", "The service (webhook)", choices: ReceiverSettings.Service.allCases.map(\.rawValue)),
                Parameter("query", "NAME", "Tell when movies enter this saved query; may repeat"),
                Parameter("feeds", nil, "Tell when a feed or a query fails, is held or recovers"),
                Parameter("set", "KEY=VALUE", "Another key of [notify]; may repeat"),
            ],
            examples: [
                "syncctl notify phone https://ntfy.example.org/films --type ntfy --query tonight --feeds",
                "syncctl notify phone off",
            ],
            details:
                "It writes conf.d/NAME.notify.conf, which only root and the daemon can read, in place of an earlier one."
        )
    ) { invocation in
        let name = invocation.operands[0]
        let flags = invocation.flags
        let file = try SectionFile("notify", named: name, daemon: invocation.daemon)
        let earlier = try invocation.daemon.status().receivers.first { $0.name == name }
        try file.requireOwn(earlier?.definedIn)
        guard invocation.operands[1] != "off" else {
            guard earlier != nil else {
                throw Failure(.notFound, "there is no receiver \(name)", hint: "syncctl status --json lists them.")
            }
            try file.apply(nil)
            return invocation.present(["receiver": name, "removed": true] as JSON) { ["Deleted the receiver \(name)."] }
        }
        let service: ReceiverSettings.Service = try flags.choice("type") ?? .webhook
        var keys = [("type", service.rawValue), ("url", invocation.operands[1])]
        if flags["query"] != nil { keys.append(("queries", flags.all("query").joined(separator: ", "))) }
        if try flags.isOn("feeds") { keys.append(("feeds", "yes")) }
        keys += try flags.settings()
        guard keys.contains(where: { $0.0 == "queries" || $0.0 == "feeds" }) else {
            throw Failure(.usage, "it would have nothing to tell", hint: "Add --query NAME, --feeds or both.")
        }
        try file.apply(keys)
        invocation.present(["receiver": name, "file": file.path] as JSON) {
            ["Saved in \(file.path).", "Try it with: sudo syncctl test-notify \(name)"]
        }
    }

    static let testNotify: Command = Command(
        Syntax(
            "test-notify", operands: "NAME", summary: "Send a test message, and show the answer",
            examples: ["syncctl test-notify phone"])
    ) { invocation in
        let delivery = try invocation.daemon.request("POST", "/v1/notify/\(invocation.operands[0].percentEncoded)/test")
        let failure = Failure(json: delivery["error"])
        invocation.present(delivery) {
            let outcome = failure.map { "Not delivered: \($0)" } ?? "Delivered, with HTTP \(delivery["status"].plain)."
            return [outcome, delivery["answer"].plain].filter { !$0.isEmpty }.map(\.printable)
        }
        if failure != nil { throw ReportedFailure() }
    }
}
