import CommandLineSyntax
import Encodings
import LinuxSystem
import MovieModel

extension Command {
    static let secret: Command = Command(
        Syntax(
            "secret", operands: "NAME", summary: "Give the daemon a key, from the keyboard or standard input",
            examples: ["syncctl secret tmdb", "syncctl secret trakt < client-id.txt"],
            details:
                "It is kept in secrets/NAME beside the configuration, where only root and the daemon can read it, and is used "
                + "for ${secret:NAME} from the next run on. A systemd credential of that name comes first.")
    ) { invocation in
        let name = invocation.operands[0]
        let file = try SecretFile(name, status: invocation.daemon.status())
        let value = Keyboard.readHiddenLine {
            Console.note("Paste the secret \(name), and press Enter: ", terminator: "")
        }
        guard let value = value?.trimmingPrefix("\u{FEFF}").trimmed, !value.isEmpty else {
            throw Failure(.usage, "no secret was given", hint: "Type it, or pass it on standard input.")
        }
        try file.set(value)
        // The port reads its token only at a reload.
        let failing = try invocation.daemon.reload().feeds.filter { $0.lastRun?.outcome == .failed }.map(\.name)
        invocation.present(["secret": name, "file": file.path] as JSON) {
            ["Kept in \(file.path)."]
                + (failing.isEmpty ? [] : ["To try again now: sudo syncctl sync \(failing.joined(separator: " "))"])
        }
    }
}
