import Encodings
import MovieModel
import Testing

@testable import Catalogue
@testable import Queries
@testable import TestSupport

/// The writer is told to expect a large import, and gets a small one.
@Suite struct LaggingIndexTests {
    private let folder: Folder

    init() throws { folder = try Folder() }

    private func open() throws -> StoreWriter {
        let writer = try StoreWriter(path: folder["movies.db"], scratchFolder: "/tmp", uptime: { .zero }, heartbeat: {})
        let rules = MergeRules(priority: 0, match: .best, addsMovies: true, links: [:], ownership: Ownership())
        try writer.register([("large", rules), ("small", rules)])
        return writer
    }

    /// A key that starts with `tt` is also its film's IMDb id.
    private func save(_ films: [(key: String, title: String, votes: Int?)], to feed: String, with writer: StoreWriter)
        throws
    {
        let batch = ListingBatch(limit: 100)
        let arena = Arena()
        for film in films {
            var facts = Facts()
            facts.ids.imdb = film.key.withBytes { IMDbID($0) }
            facts.title = arena.copy(film.title)
            facts.year = 2003
            facts.scores.votes = film.votes
            batch.append(key: arena.copy(film.key), encoded: facts.encoded(in: arena))
        }
        _ = try writer.save(PreparedBatch(batch, expectingNew: true), feed: feed)
    }

    private func saveSmall(_ title: String, with writer: StoreWriter) throws {
        _ = try writer.beginImport(of: "small", expecting: 3)
        try save([("a", title, nil), ("b", "Low Tide", nil), ("c", "Early Bird", nil)], to: "small", with: writer)
        try writer.endImport(of: "small")
        while try writer.owedWork != nil { try writer.settle() }
    }

    private func search(_ text: String) throws -> MoviePage {
        try StoreReader(path: folder["movies.db"]).search(text, MovieQuery(), after: nil, limit: 10)
    }

    @Test func theNextWriteKeepsWhatWasMovedIn() throws {
        let writer = try open()
        _ = try writer.beginImport(of: "large", expecting: 200_000)
        try save([("tt0000001", "North Pier", 9000), ("tt0000002", "Low Tide", 3)], to: "large", with: writer)
        try writer.endImport(of: "large")
        while try writer.owedWork != nil { try writer.settle() }
        try saveSmall("New Name", with: writer)
        #expect(try search("pier").movies.map(\.title) == ["North Pier"])
        #expect(try search("tide").movies.map(\.feeds) == [["large", "small"]])
    }

    @Test(arguments: [false, true]) func itEndsTheSameWithOrWithoutACrash(crashes: Bool) throws {
        var writer = try open()
        try saveSmall("Old Name", with: writer)
        _ = try writer.beginImport(of: "large", expecting: 200_000)
        try save([("tt0000001", "North Pier", 9000), ("tt0000002", "Low Tide", 3)], to: "large", with: writer)
        try saveSmall("New Name", with: writer)
        #expect(try search("north pier").movies.count == 1)
        #expect(try search("pier").warnings.joined().contains("still being indexed"))

        if crashes { writer = try open() } else { try writer.endImport(of: "large") }
        while try writer.owedWork != nil { try writer.settle() }
        #expect(try search("pier").movies.map(\.title) == ["North Pier"])
        #expect(try search("pier").warnings == [])
        #expect(try search("tide").movies.map(\.feeds) == [["large", "small"]])
        #expect(try search("bird").movies.count == 1, "what was there before stays")
        #expect(try search("name").movies.map(\.title) == ["New Name"])
        #expect(try writer.connection.integer("SELECT count(*) FROM title_search WHERE title_search MATCH 'old'") == 0)

        try saveSmall("Third Name", with: writer)
        #expect(try search("third").movies.count == 1)
        #expect(try search("pier").movies.map(\.title) == ["North Pier"], "a later write keeps what was moved in")
        try writer.connection.execute("INSERT INTO title_search (title_search) VALUES ('integrity-check')")
    }
}
