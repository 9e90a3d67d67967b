import CommandLineSyntax
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

@main
enum Main {
    static func main() async {
        signal(SIGPIPE, SIG_IGN)
        var words: [String] = []
        do {
            words = try ThisProcess.arguments()
            try await run(words)
            Console.flush()
        } catch is ReportedFailure {
            Console.flush()
            exit(1)
        } catch {
            let failure = error is WireMismatch ? otherVersion : Failure(error)
            Console.report(failure, asJSON: words.contains("--json"))
            exit(exitCodes.first { $0.failure == failure.code }?.code ?? 1)
        }
    }

    private static let otherVersion: Failure = Failure(
        .unreachable, "the daemon is of another version", hint: "Restart it with: sudo systemctl restart moviesync")

    static let exitCodes: [(code: Int32, failure: Failure.Code?, meaning: String)] = [
        (0, nil, "Done, also with no results."), (1, nil, "Failed."), (2, .usage, "A command, flag or value is wrong."),
        (3, .unreachable, "The daemon cannot be reached."), (4, .notFound, "There is no such feed or movie."),
        (5, .tokenInvalid, "The token is no longer valid."), (6, .forbidden, "Not permitted."),
    ]

    private static func run(_ words: [String]) async throws {
        let position = words.indices.first { !words[$0].hasPrefix("-") && ($0 == 0 || words[$0 - 1] != "--socket") }
        var rest = words
        let command = try position.map { try Command.named(rest.remove(at: $0)) }
        let syntax = command?.syntax ?? Command.help.syntax
        let title = command == nil ? "syncctl" : "syncctl \(syntax.name)"
        let (operands, given) = try syntax.parse(rest, alsoTaking: Command.commonParameters, title: title)
        var flags = given
        if let profile = environment("MOVIESYNC_PROFILE"), flags["profile"] == nil, syntax.parameters.contains(.profile)
        {
            flags.pairs.append((Parameter.profile.name, profile))
        }
        if try flags.isOn("version") { return Console.print("syncctl \(Product.version)") }
        guard let command else {
            guard try flags.isOn("help") else {
                Console.note(Command.overview)
                throw Failure(.usage, "a command is missing", hint: "Try: syncctl status")
            }
            return Console.print(Command.overview)
        }
        if try flags.isOn("help") { return Console.print(command.helpText) }
        let socket = flags["socket"] ?? environment("MOVIESYNC_SOCKET") ?? Product.defaultSocket
        try await command.run(
            Invocation(
                operands: operands, flags: flags, wantsJSON: flags.isOn("json"), daemon: DaemonClient(socket: socket)))
    }
}
