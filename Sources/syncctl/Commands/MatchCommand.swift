import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let match: Command = Command(
        Syntax(
            "match", operands: "[TEXT...]", completion: .files,
            summary: "Tell the film for each file name, path, title or id", parameters: [Parameter.profile],
            examples: [
                "syncctl match The.Matrix.1999.1080p.BluRay.mkv 'Heat (1995)'",
                "find /srv/films -name '*.mkv' | syncctl match --json",
            ],
            details:
                "Without TEXT it reads a text from each line of standard input. The confidence is certain, likely, unsure or "
                + "none, and only the first two name a movie. With --json it prints a line for each text, in their order."
        )
    ) { invocation in
        var operands = invocation.operands[...]
        let next = { invocation.operands.isEmpty ? readLine() : operands.popFirst() }
        var table: Table?
        while case let inputs = batch(from: next), !inputs.isEmpty {
            let query = invocation.query([.profile])
            let matches = try invocation.daemon.request("POST", "/v1/match", query, body: ["inputs": inputs]).elements
            if invocation.wantsJSON {
                for match in matches { Console.print(match.text) }
            } else {
                let rows = try matches.map(Match.init(decoding:)).map(row)
                let shown = table ?? Table(matchColumns, fitting: rows)
                if table == nil { Console.print(shown.header) }
                for row in rows { Console.print(shown.line(row)) }
                table = shown
            }
            Console.flush()
        }
    }

    private static let matchColumns: [Table.Column] = [
        .init("INPUT", minimum: 20), .init("CONFIDENCE"), .init("ID"), .init("MOVIE", minimum: 20),
    ]

    /// As many as surely fit into one request.
    private static func batch(from next: () -> String?) -> [String] {
        var inputs: [String] = []
        while inputs.count < 200, let line = next() {
            if !line.trimmed.isEmpty { inputs.append(String(line.unicodeScalars.prefix(1000))) }
        }
        return inputs
    }

    private static func row(_ match: Match) -> [String] {
        let movie = match.movie
        let guesses = match.candidates.prefix(3).map { "\($0.shownID) \($0.titleAndYear)" }
        return [
            match.input.plain, match.confidence.rawValue, movie?.shownID ?? "",
            movie?.titleAndYear ?? (guesses.isEmpty ? "" : guesses.joined(separator: " or ") + "?"),
        ]
    }
}
