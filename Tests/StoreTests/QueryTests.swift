import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct QueryTests {
    @Test func everySortAndFilterPagesAsAPlainSortWould() async throws {
        var random = Seeded(7)
        func sometimes(_ limit: Int) -> Int? { random.below(4) == 0 ? nil : 1 + random.below(limit) }
        let records = (1...2600).map { number -> JSON in
            [
                "imdb_id": number, "title": sometimes(30).map { "\($0 % 2 == 0 ? "a" : "A")\($0)" },
                "year": sometimes(40).map { 1960 + $0 } ?? (number % 2 == 0 ? 1990 : nil),
                "rating": sometimes(10), "votes": sometimes(9), "popularity": sometimes(50), "runtime": sometimes(200),
                "genres": sometimes(2).map { [["Sci-Fi", "Drama"][$0 - 1]] },
                "cast": sometimes(40).map { ["Zoë \($0)x"] }, "kind": number % 9 == 0 ? "short" : nil,
            ]
        }
        let filters: [String: (Movie) -> Bool] = [
            "": { _ in true }, "year=1970..1972": { (1970...1972).contains($0.year ?? 0) },
            "year=1900..": { $0.year != nil },
            "genre=science fiction&kind=short": { $0.genres == ["Sci-Fi"] && $0.kind == .short },
            "person=zoe 3x": { $0.cast == ["Zoë 3x"] },
            "min_rating=9&max_runtime=90": { $0.scores.rating ?? 0 >= 9 && $0.runtimeMinutes ?? 999 <= 90 },
            "min_votes=9&feed=a": { $0.scores.votes ?? 0 >= 9 }, "genre=none": { _ in false },
            "not_feed=a": { _ in false },
        ]
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", records.json.text)
            let all = try await engine.list("sort=added")
            #expect(all.map(\.id) == (1...2600).reversed())
            for sort in [MovieQuery.Sort.rating, .votes, .popularity, .year, .title, .added] {
                func rank(_ movie: Movie) -> (Int, String, Double) {
                    if sort == .title { return (movie.title == nil ? 1 : 0, movie.title?.lowercased() ?? "", 0) }
                    let value = movie.json[sort == .added ? "id" : sort.rawValue].number
                    return (value == nil ? 1 : 0, "", -(value ?? 0))
                }
                for (filter, passes) in filters
                where sort == .title || sort == .year || sort == .votes || filter.hasPrefix("m") {
                    let listed = try await engine.list("\(filter)&sort=\(sort.rawValue)", pageSize: 97)
                    #expect(
                        listed.compactMap(\.id).sorted() == all.filter(passes).compactMap(\.id).sorted(),
                        "\(sort) \(filter)")
                    #expect(zip(listed, listed.dropFirst()).allSatisfy { rank($0) <= rank($1) }, "\(sort) \(filter)")
                }
            }
        }
    }

    @Test func searchPutsExactTitlesFirstAndThenTheBetterKnown() async throws {
        let crowd = (1...400).map { "Love Story \($0),2000,\(1000 + $0),movie" }
        let rest = [
            "Love,2011,,movie", "Dune,1984,100,movie", "Dune,2021,900,movie", "Blade Runner 2049,2017,5,movie",
            "Blade Runner,1982,9,movie",
            "?,2011,,movie", "Star Wars: Episode IV,1977,5,movie", "Low Tide,2020,,tvEpisode", "2012,2009,5,movie",
            "기생충,2019,5,movie",
        ]
        try await TestEngine.run(TestEngine.feeds("a\nkinds = all")) { engine in
            try await engine.sync("a", (["title,year,votes,kind"] + crowd + rest).joined(separator: "\n"))
            let firsts = [
                "love": "Love 2011", "story": "Love Story 400 2000", "dune": "Dune 2021", "Dune (1984)": "Dune 1984",
                "?": "? 2011",
                "blade runner 2049": "Blade Runner 2049 2017", "bldae runner": "Blade Runner 1982",
                "episode 4": "Star Wars: Episode IV 1977",
                "/films/Dune.1984.EXTENDED.720p-GRP.mkv": "Dune 1984", "low tdie": "Low Tide 2020", "2012": "2012 2009",
                "생충": "기생충 2019",
            ]
            for (text, first) in firsts {
                #expect(
                    try await engine.search(text).first.map { "\($0.title ?? "") \($0.year ?? 0)" } == first, "\(text)")
            }
            #expect(try await engine.search("dune", "year=1984").count == 1)
            for text in ["a AND", "NEAR(", "\0", "^x:*", "", String(repeating: "zq ", count: 500)] {
                #expect(try await engine.search(text).isEmpty)
            }
        }
    }

    @Test(arguments: [
        ("salt", "Salt, Salt Road, The Salty Sea, Salt Flats, Old Salt"), ("salt r", "Salt Road"),
        ("sal", "Salt Road, The Salty Sea, Salt, Salt Flats, Old Salt"),
        ("slat road", "Salt Road"), ("salt raod", "Salt Road"), ("alt road", "Salt Road"),
        ("salty see", "The Salty Sea"), ("salt flts", "Salt Flats"),
        ("salzweg", "Salt Road as Salzweg"), ("salzwg", "Salt Road as Salzweg"), ("морй", "Море"),
    ])
    func aTitleThatStartsWithTheTextComesBeforeBetterKnownOnes(text: String, titles: String) async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            let rows =
                "title,original_title,votes\nOld Salt,,90000\nSalt Road,Salzweg,%\nThe Salty Sea,,700\nSalt,,9\nSalt Flats,,5\nМоре,,900"
            // The second run moves a film among the well-known.
            for votes in ["3", "8000"] { try await engine.sync("a", rows.replacing("%", with: votes)) }
            let found = try await engine.search(text).map {
                ($0.title ?? "") + ($0.matchedTitle.map { " as \($0)" } ?? "")
            }
            #expect(found.joined(separator: ", ") == titles)
        }
    }

    @Test(arguments: [
        "DELETE FROM movie", "CREATE TEMP TABLE t (a)", "ATTACH ':memory:' AS other", "VACUUM INTO 'COPY'",
        "PRAGMA writable_schema = 1",
        "SELECT 1; SELECT 2", "BEGIN", "SELECT load_extension('x')", "-- nothing",
    ]) func sqlOtherThanOneSelectIsRefused(statement: String) async throws {
        try await TestEngine.run("") { engine in
            #expect(
                await failure { try await engine.sql(statement.replacing("COPY", with: engine.folder["copy"])) }?.code
                    == .sql)
            #expect((try? contents(of: engine.folder["copy"])) == nil)
        }
    }

    @Test(arguments: [
        "SELECT zeroblob(1000000000)",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT printf('%1000d', i) FROM n",
        "SELECT length(max(\((1...30).map { "printf('%4000000d', \($0))" }.joined(separator: ", "))))",
    ]) func sqlIsLimitedInMemory(statement: String) async throws {
        try await TestEngine.run("") { engine in
            #expect(await failure { try await engine.sql(statement) }?.code == .sqlLimit)
        }
    }
}
