import CommandLineSyntax
import Configuration
import Encodings
import FeedFetching
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let listen: Command = Command(
        Syntax(
            "listen", operands: "[ADDRESS]", summary: "Open a port for reading, close it with off, or show it",
            examples: [
                "syncctl listen 127.0.0.1:8087", "syncctl listen 0.0.0.0:8087", "syncctl listen off", "syncctl listen",
            ],
            details:
                "It writes conf.d/listen.daemon.conf, and shows the page's address with the token. A token that is set "
                + "stays. Without one, an address beyond loopback takes the secret web, which is made if there is none. "
                + "If the new port cannot be opened, the old one stays.")
    ) { invocation in
        if let address = invocation.operands.first { try listen(at: address, daemon: invocation.daemon) }
        let port = try invocation.daemon.port()
        if let error = port.error { throw error }
        invocation.present(["url": port.url, "token": port.token] as JSON) {
            guard let url = port.url else { return ["The port is closed."] }
            guard let token = port.token else { return ["The port is open at \(url), with no token."] }
            return ["The port is open at \(url)/?token=\(token.percentEncoded)", "Its token is \(token)"]
        }
    }

    private static func listen(at text: String, daemon: DaemonClient) throws {
        let address = PortAddress(text)
        guard address != nil || text == "off" else {
            throw Failure(
                .usage, "\(text.quoted()) is not an address",
                hint: "Give one such as 127.0.0.1:8087 or [::]:8087, or off.")
        }
        let file = try SectionFile("daemon", named: nil, fileName: "listen", daemon: daemon)
        let status = try daemon.status()
        var keys = try [("listen", text)] + file.keys().filter { $0.name != "listen" }
        let token = try Configuration(loading: status.configurationPath).daemon.listenToken
        if address?.isLoopback == false, token == .own || token == .notNeeded {
            let secret = try SecretFile("web", status: status)
            // The programs that have the token in use go on working.
            if !secret.exists { try secret.set(daemon.port().token ?? Secrets.newToken()) }
            keys = keys.filter { $0.0 != "listen-token" } + [("listen-token", "${secret:web}")]
        }
        try file.apply(keys, fault: \.port?.error)
    }
}
