import CommandLineSyntax
import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let listen: Command = Command(
        Syntax(
            "listen", operands: "ADDRESS", summary: "Open a port for reading, or with off close it",
            examples: ["syncctl listen 127.0.0.1:8087", "syncctl listen 0.0.0.0:8087", "syncctl listen off"],
            details:
                "It writes conf.d/listen.daemon.conf. An address beyond loopback needs a token, for which it takes the secret "
                + "web, and makes that if there is none. If the new port cannot be opened, the old one stays.")
    ) { invocation in
        let text = invocation.operands[0]
        let address = PortAddress(text)
        guard address != nil || text == "off" else {
            throw Failure(
                .usage, "\(text.quoted()) is not an address",
                hint: "Give one such as 127.0.0.1:8087 or [::]:8087, or off.")
        }
        let file = try SectionFile("daemon", named: nil, fileName: "listen", daemon: invocation.daemon)
        let secret = try SecretFile("web", status: invocation.daemon.status())
        let needsToken = address?.isLoopback == false
        let token = needsToken && !secret.exists ? try secret.setToNewToken() : nil
        let keys = [("listen", text)] + (needsToken ? [("listen-token", "${secret:web}")] : [])
        let port = try file.apply(keys, fault: \.port?.error).port
        invocation.present(["url": port?.url, "token": token] as JSON) {
            guard let port else { return ["The port is closed."] }
            let note =
                token.map { "Its token is \($0), which is kept in \(secret.path)." }
                ?? "Its token is in \(secret.path)."
            return ["The port is open at \(port.url)"] + (needsToken ? [note] : [])
        }
    }
}
