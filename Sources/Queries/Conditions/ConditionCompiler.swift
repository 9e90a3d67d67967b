import Encodings
import MovieModel
import SQLite

/// Turns a condition into SQL over `movie m` and `score s`.
///
/// A unary plus keeps SQLite from using that column's index, since the plan decides which index is walked.
struct ConditionCompiler {
    let names: NameLookup

    private var personal: PersonalCriteria { PersonalCriteria(reader: names.reader) }

    func sql(for condition: Condition) throws -> SQL {
        switch condition {
        case .meets(let criterion): try sql(for: criterion)
        // A comparison with a missing value is null, and so would its plain negation be.
        case .not(let inner): "(\(try sql(for: inner))) IS NOT TRUE"
        case .all(let parts): try joined(parts, with: " AND ", otherwise: "1")
        case .any(let parts): try joined(parts, with: " OR ", otherwise: "0")
        }
    }

    /// A query for the movies that meet it, where an index gives them. It is exact for people and series.
    func movies(meeting criterion: Criterion) throws -> SQL? {
        switch criterion {
        case .years(let years): "SELECT id FROM movie WHERE year BETWEEN \(years.lowerBound) AND \(years.upperBound)"
        case .feed(let name): "SELECT movie FROM listing WHERE feed = \(try names.reader.id(ofFeed: name))"
        case .minMyRating, .watched, .seen, .wanted: personal.movies(meeting: criterion)
        case .person(let name, nil):
            "SELECT rowid FROM person_search WHERE person_search MATCH \(try names.filmography(of: name).question)"
        case .person(let name, let group?):
            "SELECT value FROM json_each(\(try names.movies(crediting: name, in: group)))"
        case .series(let reference): "SELECT movie FROM episode WHERE series = \(try names.number(ofSeries: reference))"
        default: nil
        }
    }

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

    private func joined(_ parts: [Condition], with word: String, otherwise empty: SQL) throws -> SQL {
        parts.isEmpty ? empty : "(\(SQL(joining: try parts.map(sql), with: word)))"
    }

    private func sql(for criterion: Criterion) throws -> SQL {
        switch criterion {
        case .years(let years): "+m.year BETWEEN \(years.lowerBound) AND \(years.upperBound)"
        case .kinds(let kinds): "(1 << ifnull(m.kind, 0)) & \(KindSet(kinds).bits)"
        case .maxRuntime(let minutes): "m.runtime <= \(minutes)"
        case .minRating(let rating): "+s.rating >= \(rating)"
        case .minVotes(let votes): "+s.votes >= \(votes)"
        case .genre(let genre):
            """
            EXISTS (SELECT 1 FROM genre_member
                WHERE genre_set = m.genre_set AND +hash IN (\(SQL(numbers: try names.hashes(ofGenre: genre)))))
            """
        case .detail(let field, let wanted):
            "EXISTS (SELECT 1 FROM \(Self.values(of: field, among: wanted)) AND d.movie = m.id)"
        case .outDigitally:
            "EXISTS (SELECT 1 FROM detail WHERE movie = m.id AND digital_date <= date('now', 'localtime'))"
        case .feed(let name): Self.isListed(by: [try names.reader.id(ofFeed: name)])
        case .minMyRating, .watched, .seen, .wanted: personal.test(for: criterion)
        case .season(let season): "EXISTS (SELECT 1 FROM episode WHERE movie = m.id AND season = \(season))"
        case .person, .series: "+m.id IN (\(try movies(meeting: criterion) ?? ""))"
        }
    }

    static func isListed(by feeds: [Int]) -> SQL {
        guard !feeds.isEmpty else { return "0" }
        let ids = SQL(numbers: feeds)
        return "ifnull(m.feed IN (\(ids)), EXISTS (SELECT 1 FROM member WHERE movie = m.id AND feed IN (\(ids))))"
    }
}
