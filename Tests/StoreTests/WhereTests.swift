import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

@Suite struct WhereTests {
    private static func query(_ text: String, today: String = "2024-03-31", saved: [String: String] = [:]) throws
        -> MovieQuery
    {
        let saved = saved.map { name, flags in
            let pairs = flags.split(separator: "&").map { $0.split(separator: ":") }.map {
                (String($0[0]), String($0[1]))
            }
            return SavedQuery(name: name, arguments: Arguments(pairs, areFlags: true), definedIn: "")
        }
        return try MovieQuery(
            Arguments([("where", text), ("sort", "title")], areFlags: true), saved: saved, today: today)
    }

    private func withFilms(_ body: (TestEngine) async throws -> Void) async throws {
        let feeds = TestEngine.feeds(
            "all\nextra.shelf = shelf\nextra.size = size\nextra.got = got", "top\nranked = yes",
            "hers\nprofile = anna")
        try await TestEngine.run(feeds) { engine in
            try await engine.sync(
                "all",
                """
                imdb_id,title,year,genres,director,rating,votes,release_date,collection,language,shelf,size,got
                tt1,L'Été,1999,Comedy,Ada Example,7.5,900,1999-06-30,Seasons Collection,fr,A+,9,2024-03-01T10:00:00Z
                tt2,Pier,2024,"Drama,Romance",Bo Sample,6,40,2024-03-01,,en,A-,10,
                tt3,Reef,,,,,,,,,,big,
                tt4,Tide,2024,Comedy,Ada Example,10,5,2024-02-29,,en,,,2023-01-01
                """)
            try await engine.sync("top", "imdb_id\ntt3\ntt1\ntt2")
            try await engine.sync(
                "hers", "imdb_id,my_rating,watched\ntt1,8,2023-05-01\ntt1,8,2024-01-02\ntt2,4,2023-07-01")
            try await body(engine)
        }
    }

    @Test func eachConditionGivesItsMovies() async throws {
        let answers = [
            "genre = comedy or genre = romance and rating >= 7": "LT",
            "(genre = comedy or genre = romance) and rating < 7": "P",
            "not year = 2024": "LR", "year != 2024": "LR", "not has year": "R", "year < 2024": "L",
            "year = 1990..1999": "L",
            "NOT genre IN (Comedy, 'Drama')": "R", "genre not in (comedy)": "PR", "rating > 7.5": "T",
            "rating<=7.5": "LP",
            "title = 'l''ete'": "L", "title = L'Été": "L", "director = “ada example”": "LT", "has director": "LPT",
            "imdb_id in (tt0000002, TT3)": "PR", "collection = seasons": "L", "language = French": "L",
            "kind = movie and not adult": "LPRT",
            "release_date >= today - 30d": "P", "release_date >= today-31d": "PT", "release_date > 1999-06": "PT",
            "release_date < today -1y": "L", "release_date = 2024": "PT", "release_date <= today + 2w": "LPT",
            "extra.size > 9": "P", "extra.size = big": "R", "extra.shelf = a+": "L", "has extra.got": "LT",
            "extra.got >= today - 5w": "L", "feed = top and position <= 2": "LR",
            "year = 2024 or feed = top and position = 1": "PRT",
            "anna.seen and not seen": "LP", "anna.rating < 5": "P", "anna.watched = 2023": "LP",
            "anna.last_watched = 2023": "P",
            "query = funny": "LT", "anna.watched = 2023 and anna.watched = 2024": "L",
            "extra.got != yes and extra.size != no": "LPRT", "query = first": "L",
            "not query = first and query = funny": "T",
        ]
        let saved = ["funny": "genre:comedy", "first": "where:query = funny&sort:best&limit:1"]
        try await withFilms { engine in
            for (text, expected) in answers {
                let query = try Self.query(text, saved: saved)
                let (page, tried) = try await engine.read {
                    (try $0.list(query, after: nil, limit: 9), try $0.members(of: query, among: Array(1...9)))
                }
                #expect(String(page.movies.compactMap { $0.title?.first }) == expected, "\(text)")
                #expect(page.movies.compactMap(\.id).sorted() == tried.ids, "\(text)")
            }
        }
    }

    @Test(arguments: [
        ("seen and ratng >= 7", "at character 10 (ratng >= 7): there is no name \"ratng\"", "Did you mean rating?"),
        ("runtime < 90", "no name", "Did you mean runtime_minutes?"), ("anna.sean", "no name", "Did you mean seen?"),
        ("director = Jane Campion", "at character 17 (Campion)", "in quotes"),
        ("rating >=", "at its end: a value is missing", ""),
        ("(seen or wanted", "at character 1", "Add a )"), ("seen)", "no bracket is open", ""),
        ("", "a name is missing", ""),
        ("title = 'Heat", "at character 9", "End the text"), ("year = soon", "\"soon\" is not a number", ""),
        ("release_date = 2023-02-29", "not a day", "today - 30d"), ("release_date > today + 9000y", "not a day", ""),
        ("title < B", "only numbers and days", ""), ("kind = muvie", "not a kind", "Did you mean movie?"),
        ("rating => 7", "has to be compared", ">="), ("position < 9", "about one list", "feed = NAME"),
        ("query = lop", "no saved query", "Did you mean loop?"), ("query = loop", "part of its own condition", ""),
        (String(repeating: "(", count: 3000), "more than 16 deep", ""),
        (String(repeating: "not ", count: 900), "more than 16 deep", ""),
        (String(repeating: "seen or ", count: 300) + "seen", "more than 200", ""),
        (String(repeating: " ", count: 5000), "longer than 4,000", ""),
    ])
    func aMistakeIsPointedAt(text: String, cause: String, hint: String) async {
        let failure = await failure { try Self.query(text, saved: ["loop": "where:seen or query = loop"]) }
        #expect(failure?.message.contains(cause) == true)
        #expect(hint.isEmpty || failure?.hint?.contains(hint) == true)
    }

    @Test func theDeepestConditionAndAnyTextCanBeAsked() async throws {
        let deepest = (1...16).reduce("wanted or extra.size > 9") { "year = \($1) or has title and (\($0))" }
        try await withFilms { engine in
            #expect(
                try await engine.read { try $0.search("pier", Self.query(deepest), after: nil, limit: 5) }.movies.count
                    == 1)
            for name in ["title", "genre", "person", "service", "extra.size", "collection"] {
                let query = try Self.query("\(name) = \"') OR 1=1; DROP TABLE movie; --\"")
                #expect(try await engine.read { try $0.count(query).count } == 0)
            }
        }
    }

    @Test func severalSpansOfViewingsMayEachBeAboutAnother() async throws {
        try await withFilms { engine in
            let flags = [("where", "watched = 2024 and watched = 2023"), ("sort", "watched"), ("profile", "anna")]
            let query = try MovieQuery(Arguments(flags, areFlags: true))
            let (page, statistics) = try await engine.read {
                (try $0.list(query, after: nil, limit: 9), try $0.statistics(of: query, by: [], top: nil))
            }
            #expect(page.movies.map(\.title) == ["L'Été"] && statistics.viewings == 2)
            #expect(
                try await engine.read { try $0.count(Self.query("anna.rating >= 8 and not seen")).warnings }.allSatisfy
                { !$0.contains("never") })
        }
    }

    @Test func anUnknownExtraColumnIsWarnedOf() async throws {
        try await withFilms { engine in
            let warnings = try await engine.read { try $0.count(Self.query("not extra.sise > 9")).warnings }
            #expect(warnings == ["No movie has \"sise\" in its extra. Did you mean size?"])
        }
    }
}
