import CommandLineSyntax
import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

@main
enum Main {
    static let syntax: Syntax = Syntax(
        "moviesyncd", summary: "Keep a SQLite catalogue of movies fresh, and answer queries on a Unix socket",
        parameters: [
            Parameter("config", "FILE", "The configuration (\(Configuration.defaultPath))"),
            Parameter("state_dir", "DIR", "The folder of movies.db (\(Product.defaultStateFolder))"),
            Parameter("socket", "PATH", "Where to listen (\(Product.defaultSocket))"),
            Parameter("check", nil, "Check the configuration and exit"),
            Parameter("manual", "SECTION", "Print the man page of section 8 or 5"), Syntax.help, Syntax.version,
        ],
        examples: [
            "moviesyncd --check", "moviesyncd --config ./moviesync.conf --state-dir ./state --socket ./moviesync.sock",
        ],
        details: "It runs in the foreground, reloads on SIGHUP, and stops on SIGTERM or SIGINT.")

    static func main() async {
        do {
            try await run(
                syntax.parse(ThisProcess.arguments(), alsoTaking: [], title: syntax.name).flags)
        } catch {
            let failure = Failure(error)
            Log().error(failure.description)
            if failure.code == .forbidden {
                Log().info("To run as an ordinary user, give --config, --state-dir and --socket.")
            }
            let exitCodes: [Failure.Code: Int32] = [.configuration: 78, .storeRefused: 65, .usage: 2]
            exit(exitCodes[failure.code] ?? 1)
        }
    }

    private static func run(_ flags: Arguments) async throws {
        if try flags.isOn("help") { return print(syntax.helpText(title: syntax.name, alsoTaking: [])) }
        if try flags.isOn("version") { return print("moviesyncd \(Product.version)") }
        if let page = try flags.value(
            "manual", expecting: "8 or 5", { ["8": Manual.daemon, "5": Manual.configuration][$0] })
        {
            return print(page.text, terminator: "")
        }
        let configuration = try Configuration(loading: (flags["config"] ?? Configuration.defaultPath).absolutePath())
        if try flags.isOn("check") {
            if let failure = configuration.missingFeed { throw failure }
            return print("\(configuration.path) is valid: \(configuration.feeds.count.counting("feed"))")
        }
        try await Daemon.run(
            configuration: configuration,
            stateFolder: (flags["state_dir"] ?? Product.defaultStateFolder).absolutePath(),
            socketPath: flags["socket"] ?? Product.defaultSocket)
    }
}
