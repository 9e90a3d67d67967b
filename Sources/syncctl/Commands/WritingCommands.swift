import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let log: Command = Command(
        Syntax(
            "log", operands: "FILM...", summary: "Note that you have seen a film",
            parameters: [
                Parameter("on", "DAY", "Such as 2024-01-31, or yesterday, or unknown (today)"),
                Parameter("rating", "N", "Your rating, out of 10"), .profile,
            ],
            examples: ["syncctl log heat 1995 --rating 9", "syncctl log tt0078748 --on unknown --profile anna"],
            details: "FILM is whatever show takes. The film leaves your watchlist.")
    ) { invocation in
        let body: JSON = [
            "movie": try film(invocation.operands, for: invocation), "day": invocation.flags["on"],
            "rating": invocation.flags["rating"].map(rating),
        ]
        try write("POST", "viewings", body: body, for: invocation) { receipt, film in
            let details = [receipt.day.map { " on \($0)" }, receipt.rating.map { ", ★ \($0.json.shownRating)" }]
            let whose = receipt.profile == Ownership.usualProfile ? "" : " --profile \(receipt.profile)"
            return [
                "Logged \(film)\(details.compactMap(\.self).joined()).",
                "To take it back: syncctl unlog \(receipt.id ?? 0)\(whose)",
            ]
        }
    }

    static let unlog: Command = Command(
        Syntax(
            "unlog", operands: "ID", summary: "Take back a viewing that was logged", parameters: [.profile],
            examples: ["syncctl unlog 1798578000000"], details: "log and show give the ID.")
    ) { invocation in
        try write("DELETE", "viewings/\(invocation.operands[0].percentEncoded)", for: invocation) { receipt, film in
            ["Took back the viewing of \(film)\(receipt.day.map { " on \($0)" } ?? "")."]
        }
    }

    static let rate: Command = Command(
        Syntax(
            "rate", operands: "FILM... N|none", summary: "Rate a film out of 10, or take your rating away",
            parameters: [.profile], examples: ["syncctl rate heat 1995 9", "syncctl rate tt0113277 none"])
    ) { invocation in
        let path = "ratings/\(try film(invocation.operands.dropLast(), for: invocation).percentEncoded)"
        guard let given = invocation.operands.last, given != "none" else {
            return try write("DELETE", path, for: invocation) { _, film in ["Took away the rating of \(film)."] }
        }
        try write("PUT", path, body: ["rating": rating(given)], for: invocation) { receipt, film in
            ["Rated \(film) ★ \(receipt.rating.json.shownRating)."]
        }
    }

    static let want: Command = wishing("want", by: "PUT", summary: "Put a film on your watchlist") {
        "Put \($0) on the watchlist."
    }

    static let unwant: Command = wishing("unwant", by: "DELETE", summary: "Take a film off your watchlist") {
        "Took \($0) off the watchlist."
    }

    private static func wishing(
        _ verb: String, by method: String, summary: String, saying line: @escaping @Sendable (String) -> String
    ) -> Command {
        Command(
            Syntax(
                verb, operands: "FILM...", summary: summary, parameters: [.profile],
                examples: ["syncctl \(verb) alien 1979"])
        ) { invocation in
            let path = "wanted/\(try film(invocation.operands, for: invocation).percentEncoded)"
            try write(method, path, for: invocation) { _, film in [line(film)] }
        }
    }

    private static func film(_ words: some Sequence<String>, for invocation: Invocation) throws -> String {
        let reference = words.joined(separator: " ")
        try noteNamesake(of: reference, for: invocation)
        return reference
    }

    /// What is no number is left for the daemon to refuse.
    private static func rating(_ text: String) -> JSON {
        Double(text.replacing(",", with: ".")).json.nonNull ?? text.json
    }

    private static func write(
        _ method: String, _ path: String, body: JSON? = nil, for invocation: Invocation,
        saying lines: (Receipt, _ film: String) -> [String]
    ) throws {
        let profiles = invocation.flags.profiles
        guard profiles.count == 1 else {
            throw Failure(.usage, "this writes for one profile at a time", hint: "Run it once for each.")
        }
        let route = "/v1/profiles/\(profiles[0].percentEncoded)/\(path)"
        let receipt = try Receipt(decoding: invocation.daemon.request(method, route, body: body))
        let whose = receipt.profile == Ownership.usualProfile ? "" : " for \(receipt.profile)"
        invocation.present(receipt) {
            lines(receipt, (receipt.movie?.titleAndYear ?? "the film") + whose).map(\.printable)
        }
    }
}
