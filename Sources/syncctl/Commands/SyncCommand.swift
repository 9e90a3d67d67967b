import CommandLineSyntax
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let sync: Command = Command(
        Syntax(
            "sync", operands: "[FEED...]", completion: .feeds, summary: "Run feeds now", parameters: Parameter.sync,
            examples: ["syncctl sync", "syncctl sync imdb --wait", "syncctl sync watchlist --accept-removals"],
            details:
                "Without a name it runs every feed. During a run, the feed runs once more after it. With --wait it "
                + "exits with 1 unless each run was imported or not-modified.")
    ) { invocation in
        let feeds = try invocation.feeds()
        let waits = try invocation.flags.isOn("wait")
        let results = try await race {
            await requestRuns(of: feeds, for: invocation)
        } against: {
            try await showProgress(of: feeds, isWanted: waits && !invocation.wantsJSON, daemon: invocation.daemon)
        }
        let answers = results.compactMap { try? $0.get() }
        if !answers.isEmpty || results.isEmpty {
            try invocation.present(answers) {
                try answers.map {
                    "\($0["feed"].plain): \(waits ? try Run(decoding: $0).summary : "syncing; follow it with syncctl status")"
                        .printable
                }
            }
        }
        let failures = results.compactMap { result -> Failure? in
            if case .failure(let failure) = result { failure } else { nil }
        }
        for failure in failures.dropLast() { Console.report(failure, asJSON: invocation.wantsJSON) }
        if let last = failures.last { throw last }
        if waits, try !answers.allSatisfy({ try Run(decoding: $0).outcome.isSuccess }) { throw ReportedFailure() }
    }

    /// Side by side, since a request that waits lasts as long as its run.
    private static func requestRuns(of feeds: [String], for invocation: Invocation) async -> [Result<JSON, Failure>] {
        await withTaskGroup { group in
            for (index, feed) in feeds.enumerated() {
                group.addTask {
                    await BlockingThread(name: "sync").run {
                        let answer = Result {
                            try invocation.daemon.request(
                                "POST", "/v1/feeds/\(feed)/sync", invocation.query(Parameter.sync))
                        }
                        return (index, answer.mapError(Failure.init))
                    }
                }
            }
            return await group.reduce(into: []) { $0.append($1) }.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }

    /// Draws bars on a terminal, and elsewhere a line now and then, until it is cancelled.
    private static func showProgress<Value>(of feeds: [String], isWanted: Bool, daemon: DaemonClient) async throws
        -> Value
    {
        let isTerminal = ThisProcess.terminalSize(of: STDERR_FILENO) != nil
        var region = LiveRegion(on: STDERR_FILENO)
        defer { if isTerminal, isWanted { region.draw([]) } }
        while true {
            try await Task.sleep(for: .milliseconds(isTerminal ? 200 : 5000))
            // If the daemon has gone, the requests for the runs will say so.
            guard isWanted, var status = try? daemon.status() else { continue }
            status.feeds.removeAll { !feeds.contains($0.name) }
            let lines = StatusView(status).progress
            if isTerminal { region.draw(lines) } else { for line in lines { Console.note(line) } }
        }
    }
}
