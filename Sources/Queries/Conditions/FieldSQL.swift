import Encodings
import MovieModel
import SQLite

/// Comparisons of a movie's fields, as SQL over `movie m` and `score s`.
enum FieldSQL {
    static func defineFunctions(in connection: Connection) throws {
        let words = TitleWords()
        try connection.define("plain") { text in
            words.split(text, readingNumerals: false)
            return words.squashed.string
        }
        try connection.define("lowercased") { $0.string.lowercased() }
    }

    static func test(of field: Field, _ comparison: Comparison) -> SQL {
        switch (field, comparison) {
        case (.credits, _): "EXISTS (SELECT 1 FROM credit_list WHERE movie = m.id AND list != '[]')"
        case (.cast, _): #"EXISTS (SELECT 1 FROM credit_list WHERE movie = m.id AND \#(hasCast))"#
        case (.directors, _): #"EXISTS (SELECT 1 FROM credit_list WHERE movie = m.id AND \#(hasDirector))"#
        case (.originalLanguage, .text(let wanted)), (.countries, .text(let wanted)),
            (.certification, .text(let wanted)),
            (.services, .text(let wanted)):
            "EXISTS (SELECT 1 FROM \(values(of: field, among: wanted)) AND d.movie = m.id)"
        case (.collection, .text(let names)):
            // TMDB ends each name so.
            test(value(of: field), .text(anyOf: names + names.map { "\($0) Collection" }))
        case (.imdbID, .text(let wanted)), (.wikidataID, .text(let wanted)), (.posterURL, .text(let wanted)):
            "\(value(of: field)) IN (\(list(wanted)))"
        default: test(value(of: field), comparison)
        }
    }

    /// A list passes if any of its values does.
    static func test(ofExtra name: String, _ comparison: Comparison) -> SQL {
        let passes: SQL =
            switch comparison {
            case .present: "v.type != 'null' AND v.atom IS NOT ''"
            // Only a text that is a number equals its own cast.
            case .number:
                "CAST(v.atom AS REAL) = v.atom AND \(test("CAST(v.atom AS REAL)", comparison))"
            case .day:
                "v.atom GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' AND \(test("substr(v.atom, 1, 10)", comparison))"
            case .text(let wanted):
                "lowercased(iif(v.type IN ('true', 'false'), v.type, v.atom)) IN (\(list(wanted.map { $0.lowercased() })))"
            }
        let path = "$.\"\(name)\""
        return
            "EXISTS (SELECT 1 FROM detail d CROSS JOIN json_each(d.extra, \(path)) v WHERE d.movie = m.id AND \(passes))"
    }

    /// Texts are equal whatever their case, accents and punctuation, unless they have nothing else.
    static func test(_ value: SQL, _ comparison: Comparison) -> SQL {
        switch comparison {
        case .present: return "\(value) IS NOT NULL"
        case .number(let range): return "\(value) BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        case .day(let days): return "\(value) BETWEEN \(days.lowerBound) AND \(days.upperBound)"
        case .text(let wanted):
            let plain = wanted.map(\.plain).filter { !$0.isEmpty }
            return "(\(value) IN (\(list(wanted))) OR plain(\(value)) IN (\(list(plain))))"
        }
    }

    /// A query for exactly the movies that pass, where an index gives them.
    static func movies(with field: Field, _ comparison: Comparison) -> SQL? {
        switch (field, comparison) {
        case (.id, .number(let range)), (.tmdbID, .number(let range)):
            guard range.lowerBound == range.upperBound else { return nil }
            return field == .id
                ? "SELECT id FROM movie WHERE id = \(range.lowerBound)"
                : "SELECT movie FROM detail WHERE tmdb_id = \(range.lowerBound)"
        case (.imdbID, .text(let ids)): return "SELECT id FROM movie WHERE imdb_id IN (\(list(ids)))"
        case (.wikidataID, .text(let ids)): return "SELECT movie FROM detail WHERE wikidata_id IN (\(list(ids)))"
        default: return nil
        }
    }

    /// The rows `d` of `detail`, each with one name of its extra in `v.key`.
    static var extras: SQL { "detail d CROSS JOIN json_each(d.extra) v WHERE d.extra IS NOT NULL" }

    /// Tests of a row of `credit_list`.
    static var hasCast: SQL { #"(instr(list, ',"actor"') OR instr(list, ',"actress"') OR instr(list, ',"self"'))"# }
    static var hasDirector: SQL { #"instr(list, ',"director"')"# }

    /// The rows `d` of `detail`, each with one of its values in `v.value`.
    static func values(of field: Field) -> SQL {
        let list = field.isList ? "d.\(field.name)" : "json_array(d.\(field.name))"
        return "detail d CROSS JOIN json_each(\(raw: list)) v WHERE d.\(raw: field.name) IS NOT NULL"
    }

    /// Those of `values(of:)` that are among `wanted`. "Disney+" is "Disney Plus", and "pg13" is "PG-13".
    static func values(of field: Field, among wanted: [String]) -> SQL {
        func folded(_ text: SQL) -> SQL { "replace(replace(replace(lower(\(text)), ' ', ''), '-', ''), '+', 'plus')" }
        let list = SQL(joining: wanted.map { folded("\($0)") }, with: ", ")
        return "\(values(of: field)) AND \(folded("v.value")) IN (\(list))"
    }

    /// A unary plus keeps SQLite from using that column's index, since the plan decides where a statement starts.
    static func value(of field: Field) -> SQL {
        switch field {
        case .id, .imdbID, .title, .year, .adult: "+m.\(raw: field.name)"
        case .originalTitle: "iif(m.original_title = '', m.title, m.original_title)"
        case .runtimeMinutes: "m.runtime"
        case .genres: "m.genre_set"
        case .rating, .votes, .popularity: "s.\(raw: field.name)"
        case .season: "(SELECT season FROM episode WHERE movie = m.id)"
        case .episodeNumber: "(SELECT number FROM episode WHERE movie = m.id)"
        default: "(SELECT \(raw: field.name) FROM detail WHERE movie = m.id)"
        }
    }

    private static func list(_ texts: [String]) -> SQL { SQL(joining: texts.map { "\($0)" }, with: ", ") }
}
