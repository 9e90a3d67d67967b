import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let events: Command = Command(
        Syntax(
            "events", summary: "Show movies entering and leaving saved queries, and feeds' troubles",
            parameters: Parameter.events,
            examples: ["syncctl events", "syncctl events --since 12 --follow --json"],
            details:
                "With --json it prints a line for each event. It exits with 5 if events after --since have been forgotten."
        )
    ) { invocation in
        var since = invocation.flags["since"]
        var isEmpty = true
        let switches = invocation.query(Parameter.events).filter { $0.name != "since" }
        try invocation.daemon.forEachLine(of: "/v1/events", query: { switches + (since.map { [("since", $0)] } ?? []) })
        { line in
            since = line["id"].plain
            isEmpty = false
            guard !invocation.wantsJSON, let event = Event(json: line) else { return Console.print(line.text) }
            let movies = event.movies
            let titles = movies.prefix(5).map(\.titleAndYear) + (movies.count > 5 ? ["…"] : [])
            let details = event.error?.message ?? titles.joined(separator: ", ")
            let text = event.headline + (details.isEmpty ? "" : ": \(details)")
            Console.print("\(event.id)  \(line["timestamp"].plain)".styled(.dim) + "  \(text.printable)")
        }
        if isEmpty, !invocation.wantsJSON { Console.note("No events.") }
    }
}
