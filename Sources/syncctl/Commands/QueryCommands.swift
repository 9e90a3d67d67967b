import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let save: Command = Command(
        Syntax(
            "save", operands: "NAME", summary: "Save filters under a name, as a list for Radarr and others",
            parameters: MovieQuery.savedParameters,
            examples: ["syncctl save tonight --min-rating 7.5 --min-votes 10000 --unwatched"],
            details:
                "It writes conf.d/NAME.query.conf, in place of an earlier one of that name, and shows the query's addresses. "
                + "Use it anywhere with --query NAME.")
    ) { invocation in
        let name = invocation.operands[0]
        let daemon = invocation.daemon
        let file = try SectionFile("query", named: name, daemon: daemon)
        try file.requireOwn(daemon.savedQueries().first { $0.name == name }?.definedIn)
        guard try !invocation.movieQuery().savedQueries.contains(name) else {
            throw Failure(.usage, "\(name) cannot be made of itself", hint: "Give all its filters, or another name.")
        }
        let filters = invocation.query(MovieQuery.savedParameters)
        do {
            // This finds a feed or a series that is mistyped.
            _ = try daemon.request("GET", "/v1/movies", filters.filter { $0.name != "all" } + [("limit", "0")])
        } catch let failure as Failure where failure.code == .notReady {
            // The summary below says so.
        }
        try file.apply(
            filters.map { ($0.name.replacing("_", with: "-"), $0.value == "true" ? "yes" : $0.value) })
        let view = QueryView(queries: try daemon.get("/v1/queries", [("name", name)]), port: try daemon.port())
        invocation.present(view.json[0]) { ["Saved in \(file.path).", ""] + view.lines }
    }

    static let unsave: Command = Command(
        Syntax("unsave", operands: "NAME", summary: "Delete a saved query", examples: ["syncctl unsave tonight"])
    ) { invocation in
        let name = invocation.operands[0]
        let saved = try invocation.daemon.savedQueries()
        guard let query = saved.first(where: { $0.name == name }) else { throw SavedQuery.missing(name, among: saved) }
        let file = try SectionFile("query", named: name, daemon: invocation.daemon)
        try file.requireOwn(query.definedIn)
        do {
            try file.apply(nil)
        } catch let failure as Failure where failure.code == .configuration {
            throw Failure(
                .conflict, "\(name) is still in use: \(failure.message)", hint: "Take it out of that file first.")
        }
        invocation.present(["query": name, "removed": true] as JSON) { ["Deleted the saved query \(name)."] }
    }

    static let queries: Command = Command(
        Syntax("queries", summary: "Show each saved query's count and addresses", examples: ["syncctl queries"])
    ) { invocation in
        let queries: [QuerySummary] = try invocation.daemon.get("/v1/queries")
        let view = QueryView(queries: queries, port: try invocation.daemon.port())
        invocation.present(view) { view.lines }
        if queries.isEmpty, !invocation.wantsJSON {
            Console.note("There are none yet. Try: syncctl save best --min-rating 8 --min-votes 50000")
        }
    }
}
