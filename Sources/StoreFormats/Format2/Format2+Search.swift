import Encodings
import SQLite

extension Format2 {
    /// A movie's row is its id, and the rows of each feed's people lie above those.
    static func indexNames(in connection: Connection) throws {
        func index(_ names: [String], at row: Int) throws {
            let terms = names.flatMap { Format2Words($0).terms }.map { "\($0) " }.joined()
            if !terms.isEmpty { try connection.run("INSERT INTO name_search (rowid, words) VALUES (?, ?)", row, terms) }
        }
        try connection.statement("SELECT movie, list FROM credit_list WHERE instr(list, '[\"')").forEachRow([]) { row in
            let credits = row.bytes(1).flatMap { JSON(parsing: $0) }?.elements ?? []
            try index(credits.compactMap { $0[0].string }, at: row[0])
        }
        for feed in try connection.integers("SELECT id FROM feed WHERE has_people") {
            try connection.statement("SELECT id, name FROM person WHERE feed = ?").forEachRow([feed]) { row in
                try index([row.string(1) ?? ""], at: (feed + 1) << 36 | row[0])
            }
        }
    }

    /// Each title is there forwards and backwards, and if it starts with an article without that too.
    static func indexKnownTitles(in connection: Connection) throws {
        let query = """
            SELECT m.id, s.votes, s.popularity, m.title, m.original_title FROM score s JOIN movie m ON m.id = s.movie
            WHERE s.votes >= 512 OR s.popularity >= 512
            """
        try connection.statement(query).forEachRow([]) { row in
            let tier = tier(votes: row[1], popularity: row.real(2) ?? 0)
            guard tier <= 14 else { return }
            for case let title? in [row.string(3), row.string(4)] {
                let words = Format2Words(title).words.map(\.text)
                let hasArticle = words.count > 1 && ["the", "a", "an"].contains(words[0])
                for start in words.indices.prefix(hasArticle ? 2 : 1) {
                    let key = words[start...].joined(separator: " ")
                    try connection.run(
                        "INSERT OR IGNORE INTO known_title VALUES (0, ?1, ?3, ?4), (1, ?2, ?3, ?4)", key,
                        String(String.UnicodeScalarView(key.unicodeScalars.reversed())), row[0], tier)
                }
            }
        }
    }

    /// Smaller for a better-known movie.
    private static func tier(votes: Int, popularity: Double) -> Int {
        func bits(_ number: Int) -> Int { Int.bitWidth - number.leadingZeroBitCount }
        return votes > 0 ? max(0, 24 - bits(votes)) : 26 - bits(Int(min(popularity, 1e4))) / 2 * 2
    }
}
