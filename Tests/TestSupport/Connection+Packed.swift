import Catalogue
import Encodings
import MovieModel
import SQLite

extension Connection {
    /// The names of the packed columns and marks that do not say what the rows do.
    func stalePackedColumns() throws -> [String] {
        let tables = PackedTables(self)
        let arena = Arena()
        let sources: [PackedColumn: String] = [
            .kind: "ifnull(kind, 0)", .year: "year", .runtime: "runtime", .genreSet: "genre_set", .rating: "rating",
            .votes: "votes", .popularity: "popularity", .released: "0 + replace(release_date, '-', '')",
            .adult: "nullif(adult, 0)", .fields: "m.id",
        ]
        let columns = try PackedColumn.allCases.filter { column in
            let query = """
                SELECT m.id, \(sources[column] ?? "") AS value
                FROM movie m LEFT JOIN score s ON s.movie = m.id LEFT JOIN detail d ON d.movie = m.id
                WHERE value IS NOT NULL ORDER BY m.id
                """
            let rows = try all(query) { row in
                guard column != .fields else {
                    return [row[0], Int(try MovieRow.require(row[0], from: self, into: arena).facts.present.rawValue)]
                }
                return [row[0], column.isDecimal ? PackedColumn.key(of: row.real(1) ?? 0) : row[1]]
            }
            let packed = try tables.bounds(of: column).flatMap { block, lowest, highest in
                try tables.read(column, block: block).slots.enumerated().filter { (lowest...highest).contains($1) }
                    .map { [Selection.movie(at: $0, of: block), $1] }
            }
            return packed != rows
        }
        let feeds = try integers("SELECT id FROM feed UNION SELECT feed FROM mark UNION SELECT -1").filter { feed in
            let query = "SELECT id FROM movie WHERE ?1 IN (-1, feed) UNION SELECT movie FROM member WHERE feed = ?1"
            return try tables.marks(of: feed).flatMap { $1.movies(of: $0) }.sorted() != integers(query, feed).sorted()
        }
        return columns.map { "\($0)" } + feeds.map { "feed \($0)" }
    }
}
