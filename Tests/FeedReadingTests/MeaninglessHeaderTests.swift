import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct MeaninglessHeaderTests {
    /// A clean list with a random choice of columns, in a random order and format.
    private struct List {
        private static let words = ["North", "Pier", "Salt", "Road", "Night", "Tide", "Old", "House", "Winter", "Song"]
        private static let names = [
            "Ada", "Ben", "Cy", "Di", "Example", "Sample", "Model", "Pattern", "Field", "Marsh",
        ]

        let columns: [String]
        private var rows: [[String]] = []
        private let format: String

        init(_ random: inout Seeded) {
            let optional = [
                "imdb_id", "year", "director", "genres", "rating", "votes", "runtime", "seen", "country", "rank",
            ]
            columns = (["title"] + optional.filter { _ in random.below(2) == 0 }).shuffled(using: &random)
            format = random.pick([",", ";", "\t", "json"])
            for row in 0..<1 + random.below(40) { rows.append(columns.map { Self.value($0, row: row, &random) }) }
        }

        func text(header: [String]) -> String {
            guard format == "json" else {
                return ([header] + rows).map { $0.joined(separator: format) + "\n" }.joined()
            }
            return rows.map { row in JSON.object(zip(header, row).map { .init($0, $1.json) }) }.json.text
        }

        private static func value(_ column: String, row: Int, _ random: inout Seeded) -> String {
            switch column {
            case "title":
                let chosen = (0...random.below(3)).map { _ in random.pick(words) }
                return random.pick(["The ", "", "", "A "]) + chosen.joined(separator: random.pick([" ", " of the "]))
            case "imdb_id": return "tt\((100_000 + row * 977 + random.below(900)).padded(to: 7))"
            case "year": return "\(1920 + random.below(105))"
            case "director": return "\(random.pick(names)) \(random.pick(names))"
            case "genres": return random.pick(["Drama", "Comedy|Drama", "War", "Crime|Thriller"])
            case "rating": return "\(5 + random.below(5)).\(random.below(10))"
            case "votes": return "\(random.below(50_000))"
            case "runtime": return "\(70 + random.below(100))"
            case "seen": return "202\(random.below(6))-0\(1 + random.below(9))-1\(random.below(9))"
            case "country": return random.pick(["France", "Japan", "Brazil"])
            default: return "\(row + 1)"
            }
        }
    }

    /// Returns whether every id, title and year came out.
    private func check(seed: Int) throws -> Bool {
        var random = Seeded(seed)
        let list = List(&random)
        let clean = try preview(list.text(header: list.columns))
        let header = list.columns.indices.map { column in
            (0..<3).map { _ in random.pick(["qu", "zo", "xi", "vu", "ke"]) }.joined()
                + String(repeating: "z", count: column)
        }
        let text = list.text(header: header)
        guard let read = try? preview(text) else {
            let refusal = #expect(throws: Failure.self) { try preview(text) }
            #expect(refusal?.hint?.contains("=") == true, "\(text)")
            return false
        }
        let differing = ["imdb_id", "title", "year"].filter { read.rows($0) != clean.rows($0) }
        for field in differing {
            // A header that is taken for a film shifts every field, and is reported for the file as a whole.
            let cause = read.problem(about: read.listings == clean.listings ? field : nil)
            #expect(cause.contains(" = "), "\(field) differs with no message in \(text)")
        }
        return differing.isEmpty
    }

    @Test(arguments: 0..<4) func givesTheSameFilmsOrSaysWhy(batch: Int) throws {
        let right = try (batch * 50..<batch * 50 + 50).count(where: check)
        // Refusing everything would pass each check.
        #expect(right >= 38)
    }
}
