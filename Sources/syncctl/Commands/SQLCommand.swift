import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let sql: Command = Command(
        Syntax(
            "sql", operands: "SELECT [VALUE...]", summary: "Run read-only SQL", parameters: [Parameter.timeout],
            examples: [
                "syncctl sql 'SELECT genre, count(*) FROM genres GROUP BY 1 ORDER BY 2 DESC'",
                "syncctl sql 'SELECT title FROM movies WHERE year = ?' 1999 --json",
            ],
            details:
                "The views are movies, genres, credits, people, alternate_titles, episodes, entries, services and listings. Each VALUE "
                + "fills a ?, as a number if it is one. A value in extra that came from CSV is text, so compare it as "
                + "CAST(extra ->> 'budget' AS REAL).")
    ) { invocation in
        let values = invocation.operands.dropFirst().map { Int($0)?.json ?? Double($0).json.nonNull ?? $0.json }
        let result = try invocation.daemon.request(
            "POST", "/v1/sql", invocation.query([Parameter.timeout]),
            body: ["sql": invocation.operands[0], "parameters": values])
        let columns = result["columns"].strings
        let rows = result["rows"].elements.map(\.elements)
        // JSON readers keep only one of two members with the same name.
        let keys = columns.indices.map {
            columns[..<$0].contains(columns[$0]) ? "\(columns[$0]):\($0 + 1)" : columns[$0]
        }
        invocation.present(rows.map { JSON.object(zip(keys, $0).map(JSON.Member.init)) }) {
            let headings = columns.indices.map { index in
                let isNumeric = rows.allSatisfy { $0[index].string == nil }
                return Table.Column(columns[index], isNumeric: isNumeric, minimum: isNumeric ? nil : 8)
            }
            return Table.lines(headings, rows.map { $0.map(\.plain) })
        }
    }
}
