import Encodings
import MovieModel

struct MovieLens: Quirks {
    /// The ids in `links.csv`, by `movieId`.
    let links: [Int: ExternalIDs]

    func amend(_ facts: inout Facts, from values: RecordValues) {
        if let ids = values.texts(named: "movieid").first.flatMap({ Int($0) }).flatMap({ links[$0] }) {
            facts.ids = ids
        }
        facts.title = facts.title.map { values.arena.copy(Self.turningArticlesRound($0.string)) }
    }

    /// "Postman, The (Postino, Il)" becomes "The Postman (Il Postino)".
    static func turningArticlesRound(_ title: String) -> String {
        if let colon = title.firstRange(of: ", The: ") {
            return turningArticlesRound("The \(title[..<colon.lowerBound]): \(title[colon.upperBound...])")
        }
        return title.split(separator: " (", omittingEmptySubsequences: false).enumerated().map { index, part in
            let closer = index > 0 && part.hasSuffix(")") ? ")" : ""
            let lead = part.hasPrefix("a.k.a. ") ? "a.k.a. " : ""
            let name = part.dropFirst(lead.count).dropLast(closer.count)
            guard let comma = name.lastIndex(of: ","), case let article = name[comma...].dropFirst().trimmed,
                TitleForms.articles.contains(article)
            else { return String(part) }
            return lead + article + (article.hasSuffix("'") ? "" : " ") + name[..<comma] + closer
        }.joined(separator: " (")
    }
}
