import Encodings
import MovieModel
import SQLite

/// Keeps `title_search` up to date, or during a large first import lets it lag and has a `SideIndex` take its place.
///
/// The store knows that it lags. If the side index is lost in a crash, it is made again from the movies, a step at a time.
final class TitleIndex {
    private static var stepSize: Int { 50_000 }
    /// For `totals.indexed_through`.
    private static var unusable: Int { -1 }

    private let connection: Connection
    private let index: SearchIndex
    private var side: SideIndex?
    /// The last movie that the store's index has; nil if it has them all.
    private var indexedThrough: Int?
    private var packedChanges: [UInt8] = []

    init(_ connection: Connection) throws {
        self.connection = connection
        index = try SearchIndex(table: "title_search", connection: connection)
    }

    /// Must be called outside a transaction.
    func startLagging() throws {
        guard try !connection.isTitleSearchLagging else { return }
        let side = try SideIndex(copying: connection)
        try connection.run("UPDATE totals SET indexed_through = ?", Self.unusable)
        self.side = side
    }

    func beginMerging() { side?.beginMerging() }

    /// Each word of a question is looked up in every segment, so before very many questions those are made one.
    func optimize() throws { try connection.run("INSERT INTO title_search (title_search) VALUES ('optimize')") }

    func begin() throws { indexedThrough = try connection.integer("SELECT indexed_through FROM totals") }

    func add(_ terms: Bytes, at rowID: Int) { if covers(rowID) { index.add(terms, at: rowID) } }

    func remove(_ terms: Bytes, at rowID: Int) { if covers(rowID) { index.remove(terms, at: rowID) } }

    func flush() throws {
        if side == nil { try index.flush() } else { packedChanges = index.takePacked() }
    }

    /// Only now may the side index hear of the changes, since it could not take them back.
    func didCommit() { if !packedChanges.isEmpty { side?.apply(exchange(&packedChanges, with: [])) } }

    func discard() {
        index.discard()
        packedChanges = []
    }

    /// One step of catching up, within a transaction. `terms` gives a movie's row id and terms.
    func catchUp(terms: (_ movie: Int) throws -> (rowID: Int, terms: Bytes)) throws {
        if let side = side.take() {
            if try side.move(into: connection) { try connection.run("UPDATE totals SET indexed_through = NULL") }
            return
        }
        guard let last = indexedThrough else { return }
        if last == Self.unusable { try connection.run("INSERT INTO title_search (title_search) VALUES ('delete-all')") }
        let movies = try connection.integers(
            "SELECT id FROM movie WHERE id > ? ORDER BY id LIMIT ?", last, Self.stepSize)
        for (rowID, terms) in try movies.map(terms) { index.add(terms, at: rowID) }
        try connection.run("UPDATE totals SET indexed_through = ?", movies.count == Self.stepSize ? movies.last : nil)
    }

    private func covers(_ rowID: Int) -> Bool {
        guard side == nil, let indexedThrough else { return true }
        return rowID & SearchDocument.movieMask <= indexedThrough
    }
}

extension Connection {
    package var isTitleSearchLagging: Bool { get throws { try integer("SELECT indexed_through FROM totals") != nil } }
}
