import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

struct Command: Sendable {
    let syntax: Syntax
    let run: @Sendable (Invocation) async throws -> Void

    init(_ syntax: Syntax, run: @escaping @Sendable (Invocation) async throws -> Void) {
        self.syntax = syntax
        self.run = run
    }

    static var groups: [(title: String, commands: [Command])] {
        [
            ("Movies", [.search, .list, .stats, .show, .person, .match, .watch, .changes, .sql]),
            ("Your own films", [.recommend, .similar, .log, .unlog, .rate, .want, .unwant, .profiles, .profile]),
            ("Lists and notifications", [.save, .unsave, .queries, .events, .notify, .testNotify]),
            ("Feeds", [.add, .set, .remove, .preview, .presets, .sync, .pause, .resume, .runs, .problems]),
            ("Matches", [.unmatched, .link, .unlink]),
            ("The daemon", [.status, .listen, .secret, .reload, .backup, .restore]),
            ("This program", [.help, .completions, .manual]),
        ]
    }

    static var all: [Command] { groups.flatMap(\.commands) }

    static let commonParameters: [Parameter] = [
        Parameter("json", nil, "Print JSON"),
        Parameter("socket", "PATH", "The daemon's socket, in place of $MOVIESYNC_SOCKET or the default"),
        Syntax.help, Syntax.version,
    ]

    static func named(_ name: String) throws -> Command {
        guard let command = all.first(where: { $0.syntax.name == name }) else {
            throw Failure(
                .usage, "there is no command \(name.quoted())",
                hint: name.suggestion(from: all.map(\.syntax.name)) ?? "syncctl --help lists the commands.")
        }
        return command
    }

    var helpText: String { syntax.helpText(title: "syncctl \(syntax.name)", alsoTaking: Self.commonParameters) }
}

/// One use of a command.
struct Invocation: Sendable {
    let operands: [String]
    let flags: Arguments
    let wantsJSON: Bool
    let daemon: DaemonClient

    /// The flags that are also parameters of a route.
    func query(_ parameters: [Parameter]) -> DaemonClient.Query {
        flags.pairs.filter { pair in parameters.contains { $0.name == pair.name } }
    }

    func movieQuery(defaultLimit: Int = 20) throws -> MovieQuery {
        let mayNameQueries = flags["query"] != nil || flags[Parameter.condition.name] != nil
        return try MovieQuery(flags, saved: mayNameQueries ? daemon.savedQueries() : [], defaultLimit: defaultLimit)
    }

    /// The feeds that were named, or else all of them.
    func feeds() throws -> [String] {
        let status = try daemon.status()
        // A user who may not read is told no paths, and should get the daemon's refusal.
        let known = status.feeds.filter { !$0.definedIn.isEmpty || status.configurationPath.isEmpty }.map(\.name)
        if let unknown = operands.first(where: { !known.contains($0) }) {
            throw Failure.noSuchFeed(unknown, among: known)
        }
        if known.isEmpty, !wantsJSON { Console.note("There are no feeds yet. Try: syncctl add imdb") }
        return operands.isEmpty ? known : operands.distinct()
    }

    /// Prints one payload, as JSON or for a person.
    func present(_ payload: some JSONRepresentable, _ lines: () throws -> [String]) rethrows {
        for line in try wantsJSON ? [payload.json.indentedText] : lines() { Console.print(line) }
    }
}

/// Ends the program with status 1 after output that has said why.
struct ReportedFailure: Error {}
