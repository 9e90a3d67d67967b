import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let person: Command = Command(
        Syntax(
            "person", operands: "NAME...", summary: "Show a person's films, by role",
            parameters: [Parameter("all", nil, "List the episodes too"), Parameter.profile],
            examples: ["syncctl person nolan", "syncctl person nm0634240 --json"],
            details:
                "NAME is an IMDb id, or a name or a part of it, and means the best-known person who has it. It forgives "
                + "what search does. For filters and other orders, use list with --person, --director or --actor.")
    ) { invocation in
        let name = invocation.operands.joined(separator: " ")
        let card: PersonCard = try invocation.daemon.get(
            "/v1/people/\(name.percentEncoded)", invocation.query([.profile]))
        try invocation.present(card) {
            var paragraphs = [[heading(for: card.person).printable.styled(.bold)]]
            paragraphs += try lines(forRolesIn: card.filmography, listsEpisodes: invocation.flags.isOn("all"))
            let others = card.others.map {
                "\(heading(for: $0.person))  \($0.knownFor.prefix(2).joined(separator: ", "))"
            }
            if !others.isEmpty {
                paragraphs.append(["Others of that name:".styled(.dim)] + others.map { "  \($0.trimmed.printable)" })
            }
            return Array(paragraphs.joined(separator: [""]))
        }
        if card.isTruncated {
            Console.note("These are the best-known movies; syncctl list --person NAME --all has every one.")
        }
    }

    private static func heading(for person: Person) -> String {
        let hasYears = person.birthYear != nil || person.deathYear != nil
        let years = hasYears ? "(\(person.birthYear.json.plain)–\(person.deathYear.json.plain))" : nil
        return [person.name, years, person.imdbID].compactMap(\.self).joined(separator: " ")
    }

    /// A paragraph for each role, starting with the one that they are best known for.
    private static func lines(forRolesIn works: [PersonCard.Work], listsEpisodes: Bool) -> [[String]] {
        let roles = works.flatMap(\.roles).distinct().map { role in
            let own = works.filter { $0.roles.contains(role) }.map(\.movie)
            let votes = own.compactMap { $0[.votes].integer }.reduce(own.count, +)
            // Those who direct what they write are known as directors.
            return (name: role, movies: own, weight: role == "director" ? votes * 2 : votes)
        }
        return roles.sorted { $0.weight > $1.weight }.map { role in
            let shown = role.movies.filter { listsEpisodes || $0.kind != .tvEpisode }
            let hidden = role.movies.count - shown.count
            let title = role.name.prefix(1).uppercased() + role.name.dropFirst().replacing("_", with: " ")
            return ["\(title) (\(role.movies.count.grouped))".printable.styled(.bold)]
                + MovieColumns(showsEntries: true).lines(shown)
                + (hidden == 0 ? [] : ["\(hidden.counting("episode")), which --all lists".styled(.dim)])
        }
    }
}
