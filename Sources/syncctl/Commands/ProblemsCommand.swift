import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let problems: Command = Command(
        Syntax(
            "problems", operands: "FEED", completion: .feeds, summary: "Show a feed's bad records and conflicting ids",
            examples: ["syncctl problems watchlist"],
            details:
                "It lists up to 1,000 causes from the last run that read the feed, each with its count, and up to 1,000 conflicts."
        )
    ) { invocation in
        let problems: [Problem] = try invocation.daemon.get(
            "/v1/feeds/\(invocation.operands[0].percentEncoded)/problems")
        try invocation.present(problems) {
            let last = try invocation.daemon.status().feeds.first { $0.name == invocation.operands[0] }?.lastRun
            if let last, last.error != nil {
                Console.note("The last run: \(last.summary)".printable)
            } else if problems.isEmpty {
                Console.note("No problems.")
            }
            return problems.map(\.text)
        }
    }
}

extension Problem {
    /// `movies.csv:4: year: …`, as compilers write it.
    var text: String {
        let place = file.map { name in line.map { "\(name):\($0)" } ?? name } ?? line.map { "line \($0)" }
        return [place, field, message + repeats].compactMap(\.self).joined(separator: ": ").printable
    }

    private var repeats: String {
        guard count > 1 else { return "" }
        let others = lines.dropFirst().prefix(5).map(String.init) + (count > min(6, lines.count) ? ["…"] : [])
        let places = lines.count > 1 ? ": \(count == 2 ? "line" : "lines") \(others.joined(separator: ", "))" : ""
        return " (and \((count - 1).grouped) more like it\(places))"
    }
}
