import Encodings
import Testing

@testable import TestSupport

/// Many listings of few films, most of which add little to their movie.
@Suite struct JoiningTests {
    private static func record(_ number: Int, using random: inout Seeded) -> JSON {
        func sometimes(_ values: JSON...) -> JSON { random.below(3) == 0 ? random.pick(values) : .null }
        let film = 1 + random.below(4)
        return [
            "id": number, "imdb_id": "tt\(film)", "tmdb_id": sometimes(film.json, film.json, film.json, 9.json),
            "title": sometimes("Pier".json, "Pier".json, "Home".json),
            "original_title": sometimes("Home".json, "Salt".json),
            "year": sometimes(2000.json, 2001.json), "imdb_rating": sometimes(6.json, 7.json),
            "imdb_votes": sometimes(10.json, 20.json), "popularity": sometimes(1.json, 2.json),
            "my_rating": sometimes(3.json, 8.json), "date_watched": sometimes("2024-01-01".json, "2024-02-02".json),
            "cast": sometimes(["Actor 1x"].json), "directors": sometimes(["Director 2x"].json, ["Director 3x"].json),
            "note": sometimes("a".json, "b".json),
        ]
    }

    @Test func aListingThatAddsNoValueCanStillBringAMatch() async throws {
        let feeds = TestEngine.feeds("a", "b\npriority = 1", "c", "diary\nmatch = title-year")
        try await TestEngine.run(feeds) { engine in
            try await engine.sync("a", "imdb_id,title,year\ntt1,Salt,1999")
            try await engine.sync("b", "imdb_id,title\ntt1,Pier")
            try await engine.sync("diary", "title,year\nPier,1999")
            #expect(try await engine.list().count == 2)
            try await engine.sync("c", "imdb_id,title,year\ntt1,Pier,1999")
            #expect(try await engine.list().count == 1)
        }
    }

    /// A listing that goes before the others is merged in full, so another order takes other ways.
    @Test(arguments: 1...20) func anyOrderGivesTheSameMovies(seed: Int) async throws {
        var random = Seeded(seed)
        let names = PropertyTests.names
        let files = names.map { _ in (0..<6).map { Self.record($0, using: &random) }.json.text }
        let priorities = names.map { _ in random.below(2) }
        var results: [[String]] = []
        for batchSize in [1, 100] {
            let sections = names.indices.map {
                "[feed \(names[$0])]\nurl = \(names[$0])\nkey = id\nextra.\(names[$0 / 2]) = note\n"
                    + "priority = \(priorities[$0])\nbatch-size = \(batchSize)\nrating-scale = 10\n"
            }
            try await TestEngine.run(sections.joined()) { engine in
                for feed in names.indices.shuffled(using: &random) {
                    try #require(
                        await engine.sync(names[feed], files[feed], options: PropertyTests.anyway).outcome == .imported)
                }
                let ratings = try await engine.sql("SELECT imdb_id, my_rating FROM movies ORDER BY 1, 2")
                results.append(try await PropertyTests.appearance(of: engine) + [ratings])
                // What the others stored of their own shows once a feed has gone.
                try await engine.sync("a", "[]", options: PropertyTests.anyway)
                results.append(try await PropertyTests.appearance(of: engine))
                #expect(try await engine.read { try $0.connection.stalePackedColumns() } == [])
            }
        }
        #expect(Set(results[0]).symmetricDifference(results[2]) == [])
        #expect(Set(results[1]).symmetricDifference(results[3]) == [])
    }
}
