import Catalogue
import MovieModel
import SQLite

/// A condition as it is tried on a block of movies at a time.
indirect enum Sieve {
    /// By block.
    case movies([Int: Selection])
    case column(PackedColumn, (ColumnBlock) -> Selection)
    /// A test of `movie m` and `score s`, which costs a thousand times as much for each movie.
    case rows(SQL)
    case not(Sieve)
    case all([Sieve])
    case any([Sieve])

    /// Those of the candidates that pass. A part is tried only on the movies that the parts before it leave open.
    func sift(_ candidates: Selection, of block: Int, in connection: Connection) throws -> Selection {
        guard !candidates.isEmpty else { return .none }
        switch self {
        case .movies(let movies):
            return candidates.intersection(movies[block] ?? .none)
        case .column(let column, let select):
            return candidates.intersection(select(try PackedTables(connection).read(column, block: block)))
        case .rows(let test):
            let passing = try connection.ids(
                of: "SELECT m.id FROM \(Ordering.tables(of: candidates.movies(of: block))) WHERE \(test)")
            return Selection.all(of: passing)[block] ?? .none
        case .not(let inner):
            return candidates.subtracting(try inner.sift(candidates, of: block, in: connection))
        case .all(let parts):
            return try parts.reduce(candidates) { try $1.sift($0, of: block, in: connection) }
        case .any(let parts):
            return try parts.reduce(.none) { found, part in
                found.union(try part.sift(candidates.subtracting(found), of: block, in: connection))
            }
        }
    }

    /// The same, with each joint's cheapest parts first.
    var ordered: Sieve {
        func sorted(_ parts: [Sieve]) -> [Sieve] { parts.map(\.ordered).sorted { $0.cost < $1.cost } }
        return switch self {
        case .movies, .column, .rows: self
        case .not(let inner): .not(inner.ordered)
        case .all(let parts): .all(sorted(parts))
        case .any(let parts): .any(sorted(parts))
        }
    }

    /// Movies among which are all that pass, if it names any.
    var bound: [Int: Selection]? {
        switch self {
        case .movies(let movies): return movies
        case .column, .rows, .not: return nil
        case .all(let parts): return parts.compactMap(\.bound).min { $0.count < $1.count }
        case .any(let parts):
            let bounds = parts.compactMap(\.bound)
            return bounds.count == parts.count ? bounds.reduce([:]) { $0.merging($1) { $0.union($1) } } : nil
        }
    }

    private var cost: Int {
        switch self {
        case .movies: 0
        case .column: 1
        case .rows: 2
        case .not(let inner): inner.cost
        case .all(let parts), .any(let parts): parts.map(\.cost).max() ?? 0
        }
    }
}
