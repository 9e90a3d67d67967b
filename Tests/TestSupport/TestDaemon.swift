import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Testing

/// The real daemon in a folder of its own, driven through the real client.
final class TestDaemon {
    let folder: Folder
    let notifications: Channel
    private(set) var process: Child?

    var socket: String { folder["socket"] }
    var store: String { folder["state/movies.db"] }
    var log: Channel { get throws { try #require(process).errors } }

    var command: [String] {
        [
            "\(Child.programs)/moviesyncd", "--config", folder["moviesync.conf"], "--state-dir", folder["state"],
            "--socket", socket,
        ]
    }

    /// Feeds are `manual` and do not retry unless the configuration says otherwise.
    init(_ configuration: String = "", in existing: Folder? = nil, starts: Bool = true) throws {
        signal(SIGPIPE, SIG_IGN)
        folder = try existing ?? Folder()
        let descriptor = Glibc.socket(AF_UNIX, Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        _ = try UnixSocket.withAddress(folder["notify"]) { bind(descriptor, $0, $1) }
        notifications = Channel(File(owning: descriptor, path: "notify"))
        try configure(configuration)
        if starts { try start() }
    }

    /// One feed, `films`, at an address.
    convenience init(feed url: String, _ keys: String = "") throws {
        try self.init("[feed films]\nurl = \(url)\n\(keys)")
    }

    func configure(_ text: String) throws {
        try folder.write("moviesync.conf", "[defaults]\ninterval = manual\nretries = 0\n\(text)\n")
    }

    /// Returns once the daemon has told systemd that it is ready.
    func start(through wrapper: [String] = [], environment: [String: String] = [:], passing listener: Int32? = nil)
        throws
    {
        let variables = environment.merging(["NOTIFY_SOCKET": folder["notify"]]) { own, _ in own }
        process = try Child(wrapper + command, environment: variables, passing: listener)
        try log.read(through: "answers on")
        try notifications.read(through: "READY=1")
    }

    @discardableResult
    func stop(with signal: Int32 = SIGTERM) -> Int32? {
        notifications.drain()
        return process?.stop(with: signal)
    }

    func spawn(_ arguments: [String]) throws -> Child {
        try Child(["\(Child.programs)/syncctl"] + arguments, environment: ["MOVIESYNC_SOCKET": socket])
    }

    @discardableResult
    func callAsFunction(_ arguments: String...) throws -> Finished { try spawn(arguments).finish() }

    func json(_ arguments: String...) throws -> JSON {
        let finished = try spawn(arguments + ["--json"]).finish()
        try #require(finished.status == 0, "\(arguments): \(finished.errors)")
        return finished.json
    }

    @discardableResult
    func sync(_ arguments: String...) throws -> Run {
        let finished = try spawn(["sync", "--wait", "--json"] + arguments).finish()
        let run = try Run(decoding: try #require(finished.json.elements.first, "\(finished.errors)"))
        let runs = try [Run](decoding: finished.json)
        #expect(finished.status == (runs.allSatisfy(\.outcome.isSuccess) ? 0 : 1))
        return run
    }

    var status: Status { get throws { try Status(decoding: json("status")) } }
    var movies: [JSON] { get throws { try json("list", "--all", "--sort", "title").elements } }
    var titles: [String] { get throws { try movies.compactMap { $0["title"].string } } }

    /// Returns once a save has brought a movie with this title.
    func waitForMovie(_ title: String) throws {
        let follower = try spawn(["changes", "--follow", "--json"])
        try follower.output.read(through: "\"title\":\"\(title)\"")
        follower.stop()
    }

    /// Returns once the status is as wanted.
    func waitForStatus(_ isWanted: (Status) -> Bool) throws {
        let watcher = try spawn(["status", "--watch", "--json"])
        for _ in 0..<60 where try isWanted(Status(decoding: watcher.output.nextJSON())) { return }
        throw TimedOut(waitingFor: "a status")
    }

    /// An outside reader that keeps the WAL from being emptied until it is stopped.
    func holdReadTransaction() throws -> Child {
        let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
        let reader = try Child(["sqlite3", "-readonly", store, "BEGIN; SELECT count(*) FROM movies; \(endless)"])
        try reader.output.read(through: "\n")
        return reader
    }

    /// A limit on the size of files fails writes as a full disk does.
    func limitFileSize(to limit: String) throws {
        try shell("prlimit --pid \(process?.id ?? 0) --fsize=\(limit):", in: folder)
    }

    /// A request made with curl, as an app would make it.
    func curl(_ path: String, _ options: [String] = [], through wrapper: [String] = []) throws -> (
        status: Int, body: String
    ) {
        let arguments = ["curl", "-sS", "-w", "%{http_code}", "--unix-socket", socket, "http://localhost\(path)"]
        let output = try Child(wrapper + arguments + options).finish().output
        return (Int(output.suffix(3)) ?? 0, String(output.dropLast(3)))
    }

    /// The same, over the port. The body starts with the headers.
    func curlPort(_ path: String, _ options: [String] = []) throws -> (status: Int, body: String) {
        let address = try #require(status.port?.url).split(separator: ":").last.map { "http://127.0.0.1:\($0)" } ?? ""
        let answer = try Child(["curl", "-siN", "--noproxy", "*", address + path] + options)
        let head = try answer.output.read(through: "\r\n\r\n")
        // A stream has no end to wait for.
        let isEndless = head.contains("x-ndjson") && (path.contains("watch") || path.contains("follow"))
        return (Int(head.split(separator: " ")[1]) ?? 0, isEndless ? head : try answer.finish().output)
    }

    /// What the sqlite3 shell prints for a query, as an outside reader.
    func outsideQuery(_ sql: String) throws -> String { try execute("sqlite3", "-readonly", store, sql).output.trimmed }
}
