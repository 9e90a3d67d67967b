import MovieModel
import SQLite

/// Keeps the packed columns and the marks as the rows are. Changes wait, so that a transaction writes a block once.
final class Packer {
    private typealias Change = (movie: Int, key: Int)

    /// This many movies' changes take about 4 MB.
    private static var mostWaiting: Int { 32_768 }

    private let tables: PackedTables
    /// By column.
    private var changes: [[Change]] = PackedColumn.allCases.map { _ in [] }
    /// By feed. The key is 1 where it lists the movie.
    private var markings: [Int: [Change]] = [:]

    init(_ connection: Connection) { tables = PackedTables(connection) }

    /// For a new movie.
    func add(_ facts: Facts, genreSet: Int?, as movie: Int) {
        forEachKey(of: facts) { column, key in if key != nil { set(column, of: movie, to: key) } }
        if genreSet != nil { set(.genreSet, of: movie, to: genreSet) }
        mark(movie, for: PackedTables.catalogue, true)
    }

    /// All but the genre set. `new` is nil for a movie that goes.
    func replace(_ movie: Int, _ old: Facts, with new: Facts?) {
        var oldKeys = InlineArray<10, Int?>(repeating: nil)
        forEachKey(of: old) { oldKeys[$0.rawValue] = $1 }
        forEachKey(of: new ?? Facts()) { column, key in
            let key = new == nil ? nil : key
            if key != oldKeys[column.rawValue] { set(column, of: movie, to: key) }
        }
        if new == nil { mark(movie, for: PackedTables.catalogue, false) }
    }

    func replace(_ movie: Int, _ old: Scores, with new: Scores) {
        if old.rating != new.rating { set(.rating, of: movie, to: new.rating.map(PackedColumn.key(of:))) }
        if old.votes != new.votes { set(.votes, of: movie, to: new.votes) }
        if old.popularity != new.popularity {
            set(.popularity, of: movie, to: new.popularity.map(PackedColumn.key(of:)))
        }
    }

    func set(_ column: PackedColumn, of movie: Int, to key: Int?) {
        changes[column.rawValue].append((movie, key ?? ColumnBlock.missing))
    }

    /// Says whether the feed lists the movie.
    func mark(_ movie: Int, for feed: Int, _ isOn: Bool) { markings[feed, default: []].append((movie, isOn ? 1 : 0)) }

    /// New movies fill one block after another, so writing them early costs next to nothing.
    func flushIfManyAreNew() throws {
        if changes[PackedColumn.kind.rawValue].count >= Self.mostWaiting { try flush() }
    }

    func flush() throws {
        defer { discard() }
        for column in PackedColumn.allCases { try flush(column) }
        for (feed, changes) in markings {
            try Self.forEachBlock(of: changes) { block, changes in
                var marks = try tables.marks(of: feed, block: block)
                for (movie, isOn) in changes { marks[Selection.slot(of: movie)] = isOn == 1 }
                try tables.write(marks, of: feed, block: block)
            }
        }
    }

    func discard() {
        changes = PackedColumn.allCases.map { _ in [] }
        markings = [:]
    }

    private func flush(_ column: PackedColumn) throws {
        try Self.forEachBlock(of: changes[column.rawValue]) { block, changes in
            var slots = try tables.read(column, block: block).slots
            let needed = changes.reduce(0) { max($0, Selection.slot(of: $1.movie) + 1) }
            slots += repeatElement(ColumnBlock.missing, count: max(0, needed - slots.count))
            for (movie, key) in changes { slots[Selection.slot(of: movie)] = key }
            try tables.write(ColumnBlock(slots: slots), of: column, block: block)
        }
    }

    private static func forEachBlock(of changes: [Change], _ body: (Int, ArraySlice<Change>) throws -> Void) rethrows {
        // The sort is stable, so a movie's last change is the one that stays.
        var rest = changes.sorted { Selection.block(of: $0.movie) < Selection.block(of: $1.movie) }[...]
        while let first = rest.first {
            let block = Selection.block(of: first.movie)
            let own = rest.prefix { Selection.block(of: $0.movie) == block }
            try body(block, own)
            rest = rest.dropFirst(own.count)
        }
    }

    @inline(__always)
    private func forEachKey(of facts: Facts, _ body: (PackedColumn, Int?) -> Void) {
        body(.kind, facts[number: .kind] ?? Kind.movie.rawValue)
        body(.year, facts.year)
        body(.runtime, facts.runtimeMinutes)
        body(.rating, facts.scores.rating.map(PackedColumn.key(of:)))
        body(.votes, facts.scores.votes)
        body(.popularity, facts.scores.popularity.map(PackedColumn.key(of:)))
        body(.released, facts[text: .releaseDate].map(PackedColumn.key(ofDay:)))
        body(.adult, facts.adult == true ? 1 : nil)
        body(.fields, Int(facts.present.subtracting(Self.unstored).rawValue))
    }

    /// A movie's row has no entries.
    private static let unstored: FieldSet = FieldSet(.entries)
}
