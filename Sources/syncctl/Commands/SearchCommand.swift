import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let search: Command = Command(
        Syntax(
            "search", operands: "TEXT...", summary: "Find movies by title, best first",
            parameters: MovieQuery.parameters + MovieOutput.parameters,
            examples: [
                "syncctl search amelie", "syncctl search dune 1984",
                "syncctl search The.Matrix.1999.1080p.BluRay.mkv --limit 1 --json",
            ],
            details: "It forgives case, accents, punctuation, roman numerals, a half-typed last word and one typo.")
    ) { try MovieOutput.print("/v1/search", adding: [("q", $0.operands.joined(separator: " "))], for: $0) }
}
