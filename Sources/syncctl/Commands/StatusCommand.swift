import CommandLineSyntax
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let status: Command = Command(
        Syntax(
            "status", summary: "Show whether all is well, and each feed's state",
            parameters: [
                Parameter(
                    "check", nil,
                    "Exit with 1 if the store is damaged, a feed is failing, held or overdue, or a reload failed"),
                Parameter("watch", nil, "Keep showing it, until q is pressed"),
                Parameter("all", nil, "A row for every feed, also for the lists of an export that are well"),
            ],
            examples: [
                "syncctl status", "syncctl status --watch", "syncctl status --check >/dev/null || echo unhealthy",
            ])
    ) { invocation in
        let showsAll = try invocation.flags.isOn("all")
        var region = LiveRegion(on: STDOUT_FILENO)
        if try invocation.flags.isOn("watch") { Keyboard.exit(onKey: "q") }
        while try invocation.flags.isOn("watch") {
            let status = try invocation.daemon.status()
            if invocation.wantsJSON {
                Console.print(status.json.text)
            } else {
                region.draw(StatusView(status, showsAll: showsAll).lines)
            }
            Console.flush()
            try await Task.sleep(for: .milliseconds(Console.size == nil ? 1000 : 500))
        }
        var status = try invocation.daemon.status()
        // A verdict on the store has to wait for a check of its pages that is under way.
        while try invocation.flags.isOn("check"), status.isCheckingDatabase {
            try await Task.sleep(for: .milliseconds(100))
            status = try invocation.daemon.status()
        }
        invocation.present(status) { StatusView(status, showsAll: showsAll).lines }
        if try invocation.flags.isOn("check"), !status.isHealthy { throw ReportedFailure() }
    }
}
