import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let unmatched: Command = Command(
        Syntax(
            "unmatched", operands: "[FEED]", completion: .feeds,
            summary: "Show the listings that sought a movie and joined none",
            parameters: [Parameter.doubtful],
            examples: ["syncctl unmatched watched", "syncctl unmatched --doubtful"],
            details:
                "Each comes with the reason and with the movies that come closest. syncctl link decides one by hand.")
    ) { invocation in
        let rows = try invocation.feeds().flatMap { feed -> [Unmatched] in
            try invocation.daemon.get(
                "/v1/feeds/\(feed.percentEncoded)/unmatched",
                invocation.flags.pairs.filter { $0.name == Parameter.doubtful.name })
        }
        invocation.present(rows) { rows.flatMap(lines) }
        guard !invocation.wantsJSON else { return }
        let nothing =
            try invocation.flags.isOn(Parameter.doubtful.name) ? "No join is doubtful." : "Nothing is unmatched."
        Console.note(
            rows.isEmpty
                ? nothing : "To decide one: sudo syncctl link FEED KEY ID, with none for no movie")
    }

    private static func lines(for row: Unmatched) -> [String] {
        let key = "'" + row.key.replacing("'", with: #"'\''"#) + "'"
        let candidates = row.candidates.map { movie in
            let votes = movie[.votes].integer.map { ", \($0.counting("vote"))" } ?? ""
            return "    \(movie.shownID)  \(movie.titleAndYear)\(votes)".printable
        }
        let title = (row.title ?? "(no title)") + (row.year.map { " (\($0))" } ?? "")
        let heading = "\(row.feed) \(key)".printable.styled(.bold)
        return ["\(heading)  " + "\(title): \(row.reason)".printable] + candidates
    }
}
