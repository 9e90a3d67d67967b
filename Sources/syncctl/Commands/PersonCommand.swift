import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let person: Command = Command(
        Syntax(
            "person", operands: "NAME...", summary: "Show a person's films, by role",
            parameters: [Parameter("all", nil, "List the episodes too")],
            examples: ["syncctl person nolan", "syncctl person nm0634240 --json"],
            details:
                "NAME is an IMDb id, or a name or a part of it, and means the best-known person who has it. It forgives "
                + "what search does. For filters and other orders, use list with --person, --director or --actor.")
    ) { invocation in
        let name = invocation.operands.joined(separator: " ")
        let person = try invocation.daemon.request("GET", "/v1/people/\(name.percentEncoded)")
        try invocation.present(person) {
            let roles = try lines(
                forRolesIn: person["filmography"].elements, listsEpisodes: invocation.flags.isOn("all"))
            let others = person["others"].elements.map { other in
                "  "
                    + "\(heading(for: other))  \(other["known_for"].strings.prefix(2).joined(separator: ", "))".trimmed
                    .printable
            }
            let paragraphs = [[heading(for: person).printable.styled(.bold)]] + roles
            return Array(
                (paragraphs + (others.isEmpty ? [] : [["Others of that name:".styled(.dim)] + others])).joined(
                    separator: [""]))
        }
        if person["truncated"].boolean == true {
            Console.note("These are the best-known movies; syncctl list --person NAME --all has every one.")
        }
    }

    private static func heading(for person: JSON) -> String {
        let hasYears = person["birth_year"] != .null || person["death_year"] != .null
        let years = hasYears ? "(\(person["birth_year"].plain)–\(person["death_year"].plain))" : nil
        return [person["name"].string, years, person["imdb_id"].string].compactMap(\.self).joined(separator: " ")
    }

    /// A paragraph for each role, starting with the one that they are best known for.
    private static func lines(forRolesIn movies: [JSON], listsEpisodes: Bool) -> [[String]] {
        let roles = movies.flatMap { $0["roles"].strings }.distinct().map { role in
            let own = movies.filter { $0["roles"].strings.contains(role) }
            let votes = own.compactMap { $0["votes"].integer }.reduce(own.count, +)
            // Those who direct what they write are known as directors.
            return (name: role, movies: own, weight: role == "director" ? votes * 2 : votes)
        }
        return roles.sorted { $0.weight > $1.weight }.map { role in
            let shown = role.movies.filter { listsEpisodes || $0["kind"].string != Kind.tvEpisode.name }
            let hidden = role.movies.count - shown.count
            let title = role.name.prefix(1).uppercased() + role.name.dropFirst().replacing("_", with: " ")
            return ["\(title) (\(role.movies.count.grouped))".printable.styled(.bold)]
                + MovieColumns(showsEntries: true).lines(shown)
                + (hidden == 0 ? [] : ["\(hidden.counting("episode")), which --all lists".styled(.dim)])
        }
    }
}
