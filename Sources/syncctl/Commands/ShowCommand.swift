import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let show: Command = Command(
        Syntax(
            "show", operands: "ID...", summary: "Show one movie or series in full",
            parameters: [Parameter("sources", nil, "Say which feed gave each field"), Parameter.profile],
            examples: ["syncctl show tt0133093", "syncctl show tmdb:603 --json", "syncctl show heat 1995"],
            details:
                "ID is tt0133093, tmdb:603, wikidata:Q83495, feed:NAME:KEY, the movie's own id, or a title that can mean only one film."
        )
    ) { invocation in
        let reference = invocation.operands.joined(separator: " ")
        try noteNamesake(of: reference, for: invocation)
        let card = try invocation.daemon.card(of: reference, invocation.query([.profile]))
        try invocation.present(card) { CardView(card: card, showsSources: try invocation.flags.isOn("sources")).lines }
    }

    /// Whoever types "1917" hardly means the 1,917th movie.
    static func noteNamesake(of number: String, for invocation: Invocation) throws {
        guard Int(number) != nil, !invocation.wantsJSON else { return }
        let page = try invocation.daemon.request("GET", "/v1/search", [("q", number), ("limit", "1")])
        guard let film = try [Movie](decoding: page["movies"]).first, film.title == number, film.id != Int(number)
        else { return }
        Console.note("A number is taken as a movie's own id. For \(film.titleAndYear): syncctl show \(film.shownID)")
    }
}
