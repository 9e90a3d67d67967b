import Catalogue
import MovieModel
import SQLite

/// Finds the cheapest way to try each criterion on the whole catalogue.
struct SieveCompiler {
    let rows: ConditionCompiler

    private var reader: StoreReader { rows.names.reader }

    func sieve(for condition: Condition) throws -> Sieve {
        switch condition {
        case .meets(let criterion): try sieve(for: criterion)
        case .not(let inner): .not(try sieve(for: inner))
        case .all(let parts): .all(try parts.map(sieve))
        case .any(let parts): .any(try parts.map(sieve))
        }
    }

    private func sieve(for criterion: Criterion) throws -> Sieve {
        if let indexed = try rows.movies(meeting: criterion) { return try movies(of: indexed) }
        let test = Sieve.rows(try rows.sql(for: .meets(criterion)))
        switch criterion {
        case .field(let field, let comparison):
            return Self.packed(field, comparison) ?? .all(Self.presence(of: field) + [test])
        case .extra:
            return .all(Self.presence(of: .extra) + [test])
        case .kinds(let kinds):
            return Self.column(.kind, among: kinds.map(\.rawValue))
        case .genre(let genre):
            let hashes = SQL(numbers: try rows.names.hashes(ofGenre: genre))
            let sets = try reader.connection.ids(of: "SELECT genre_set FROM genre_member WHERE hash IN (\(hashes))")
            return Self.column(.genreSet, among: sets)
        case .feed(let name):
            return try listed(by: reader.id(ofFeed: name))
        case .myRating, .watched, .seen:
            return .any(
                try [movies(of: rows.personal.entered(meeting: criterion))]
                    + rows.personal.lists(meeting: criterion).map(listed))
        case .wanted(let profile):
            // Only what a person has written can overrule their lists.
            let written = Sieve.any(try reader.directory.feeds(of: profile, where: \.isWritten).map(listed))
            let lists = try rows.personal.lists(meeting: criterion).map(listed)
            return .any([.all([written, test]), .all([.not(written), .any(lists)])])
        case .position(_, let list):
            return .all([
                try movies(
                    of: "SELECT movie FROM entry WHERE feed = \(try rows.id(of: list)) AND position IS NOT NULL"), test,
            ])
        case .listed(_, let list):
            return .all([try movies(of: rows.arrivals(in: list).movies), test])
        case .person, .series, .leading, .film:
            return test
        }
    }

    private func movies(of query: SQL) throws -> Sieve {
        .movies(Selection.all(of: try reader.connection.ids(of: query)))
    }

    private func listed(by feed: Int) throws -> Sieve { .movies(try rows.names.marks(of: feed)) }

    /// Nil if the packed columns cannot decide it.
    private static func packed(_ field: Field, _ comparison: Comparison) -> Sieve? {
        guard let column = PackedColumn(field) else {
            return comparison == .present && field.isStored ? presence(of: field).first : nil
        }
        let keys: ClosedRange<Int>? =
            switch comparison {
            case .present: Int.min...Int.max
            case .number(let range): column.keys(of: range)
            case .day(let days):
                PackedColumn.key(ofDay: days.lowerBound.utf8)...PackedColumn.key(ofDay: days.upperBound.utf8)
            case .text: nil
            }
        return keys.map { keys in .column(column) { $0.select(keys) } } ?? .any([])
    }

    /// It spares the test of each movie that lacks the field.
    private static func presence(of field: Field) -> [Sieve] {
        let stored = field.isOfPeople ? .credits : field
        return stored.isStored ? [.column(.fields) { $0.select(withBit: stored.rawValue) }] : []
    }

    private static func column(_ column: PackedColumn, among keys: [Int]) -> Sieve {
        var isAmong = [Bool](repeating: false, count: (keys.max() ?? 0) + 1)
        for key in keys { isAmong[key] = true }
        return .column(column) { $0.select(among: isAmong) }
    }
}
