import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// Random conditions and orders beside a plain reading of the movies that users are shown.
@Suite struct WherePropertyTests {
    private struct Question {
        let text: String
        let holds: (Movie) -> Bool
    }

    private static let genres = ["Drama", "Comedy", "War"]
    private static let days = ["2023-01-01", "2023-06-15", "2024-02-29"]
    private static let people = ["Ada Example", "Bo Sample"]

    private static func comparison(_ random: inout Seeded) -> Question {
        func ordered<Value: Comparable>(_ name: String, _ values: [Value], _ read: @escaping (Movie) -> [Value])
            -> Question
        {
            let relations: [(String, (Value, Value) -> Bool)] = [("=", ==), ("<", <), ("<=", <=), (">", >), (">=", >=)]
            let ((sign, relation), value) = (random.pick(relations), random.pick(values))
            return Question(text: "\(name) \(sign) \(value)") { read($0).contains { relation($0, value) } }
        }
        func number(_ field: Field, _ values: [Double]) -> Question {
            ordered(field.name, values) { [$0[field].number].compactMap(\.self) }
        }
        func day(_ field: Field) -> Question { ordered(field.name, days) { [$0[field].string].compactMap(\.self) } }
        func among(_ name: String, _ field: Field, _ values: [String]) -> Question {
            let value = random.pick(values)
            return Question(text: "\(name) = '\(value)'") {
                $0[field].strings.contains(value) || $0[field].string == value
            }
        }
        func has() -> Question {
            let field = random.pick([
                Field.year, .rating, .genres, .directors, .tmdbID, .releaseDate, .myRating, .originalLanguage,
            ])
            return Question(text: "has \(field.name)") { $0[field] != .null && $0[field] != .array([]) }
        }
        func flag() -> Question {
            let field = random.pick([Field.seen, .wanted, .adult])
            return Question(text: field.name) { $0[field] == .boolean(true) }
        }
        return random.pick([
            number(.year, [1990, 1991.5, 1993]), number(.rating, [5, 6.5, 8]), number(.votes, [0, 10, 300]),
            number(.runtimeMinutes, [90, 100]), number(.popularity, [0.5, 2]), number(.myRating, [4, 7]),
            number(.tmdbID, [7, 30]),
            day(.releaseDate), day(.lastWatched), ordered("watched", days) { $0.entries.compactMap(\.entry.watched) },
            ordered("extra.size", [2.0, 10]) { [$0[.extra]["size"].plain].compactMap(Double.init) },
            among("genre", .genres, genres), among("director", .directors, people),
            among("feed", .feeds, ["a", "b", "diary"]),
            among("kind", .kind, ["movie", "short"]), among("language", .originalLanguage, ["fr", "ja"]), has(), flag(),
        ])
    }

    private static func question(depth: Int, _ random: inout Seeded) -> Question {
        guard depth > 0, random.below(100) < 75 else { return comparison(&random) }
        let (left, right) = (question(depth: depth - 1, &random), question(depth: depth - 1, &random))
        return random.pick([
            Question(text: "not \(left.text)") { !left.holds($0) },
            Question(text: "(\(left.text) and \(right.text))") { left.holds($0) && right.holds($0) },
            Question(text: "(\(left.text) or \(right.text))") { left.holds($0) || right.holds($0) },
        ])
    }

    /// Some films have only a TMDB id, so that another feed's links merge and split movies.
    private static func list(for feed: String, _ random: inout Seeded) -> String {
        let header =
            "imdb_id,tmdb_id,title,year,rating,votes,runtime,popularity,release_date,genres,director,kind,language,adult,size"
        let rows = (1...60).filter { _ in random.below(100) < 50 }.map { film in
            func maybe(_ values: [String]) -> String {
                random.below(100) < 30 ? "" : random.pick(values)
            }
            let ids = random.pick(["tt\(film),", "tt\(film),\(film)", ",\(film)"])
            guard feed == "a" || feed == "b" else { return "\(ids),\(maybe(["4", "7", "9"])),\(maybe(days))" }
            let cells = [
                ["1990", "1991", "1993"], ["5", "6.5", "8", "9.9"], ["1", "10", "300"], ["89", "90", "120"],
                ["0.5", "1.25", "3"], days,
                genres + ["Drama|War"], [people[film % 2]], ["movie", "short"], ["fr", "ja"], ["true", "false"],
                ["2", "9", "10", "big"],
            ]
            return "\(ids),Film \(film)," + cells.map(maybe).joined(separator: ",")
        }
        let first =
            feed == "a" || feed == "b"
            ? header : feed == "diary" ? "imdb_id,tmdb_id,my_rating,watched" : "imdb_id,tmdb_id,x,y"
        return ([first] + rows).joined(separator: "\n")
    }

    @Test(arguments: 0..<3) func conditionsAndOrdersHoldThroughEdits(seed: Int) async throws {
        let feeds = TestEngine.feeds(
            "a\nextra.size = size", "b\nextra.size = size", "diary\nprofile = me", "wishes\nwanted = yes", "gap")
        try await TestEngine.run(feeds) { engine in
            var random = Seeded(seed)
            // What comes after these lies in the next block.
            try await engine.sync("a", Self.list(for: "a", &random))
            try await engine.sync("gap", films(1001...5050))
            try await engine.sync("gap", "[]", options: PropertyTests.anyway)
            for feed in ["b", "diary", "wishes"] + (0..<6).map({ _ in random.pick(["a", "b", "diary", "wishes"]) }) {
                let run = try await engine.sync(feed, Self.list(for: feed, &random), options: PropertyTests.anyway)
                #expect(run.error == nil)
                let ids = try await engine.read { try $0.connection.integers("SELECT id FROM movie") }
                var movies: [Movie] = []
                for id in ids { movies.append(try await Movie(decoding: engine.show(String(id)))) }
                for _ in 0..<25 { try await check(Self.question(depth: 3, &random), on: movies, in: engine, &random) }
            }
        }
    }

    private func check(_ question: Question, on movies: [Movie], in engine: TestEngine, _ random: inout Seeded)
        async throws
    {
        let orders: [(MovieQuery.Sort, Field)] = [
            (.rating, .rating), (.votes, .votes), (.popularity, .popularity), (.year, .year), (.released, .releaseDate),
            (.added, .id), (.best, .rating),
        ]
        let ((sort, field), isReversed) = (random.pick(orders), random.below(100) < 30)
        func place(of movie: Movie) -> [Double] {
            let id = Double(movie.id ?? 0)
            guard var value = movie[field].number ?? Double(movie[field].plain.replacing("-", with: ""))
            else { return [Double.infinity, id] }
            if sort == .best {
                value = (value * (movie[.votes].number ?? 1) + 32 * 6.5) / ((movie[.votes].number ?? 1) + 32)
            }
            return [-value, sort == .year ? -id : id].map { isReversed ? -$0 : $0 }
        }
        let expected = movies.filter(question.holds).sorted { place(of: $0).lexicographicallyPrecedes(place(of: $1)) }
            .compactMap(\.id)
        let flags = [("where", question.text), ("sort", sort.rawValue), ("reverse", "\(isReversed)"), ("all", "")]
        let query = try MovieQuery(Arguments(flags, areFlags: true))
        let found = try await engine.read { [all = movies.compactMap(\.id)] store in
            var (paged, cursor): ([Int], String?) = ([], nil)
            repeat {
                let page = try store.list(query, after: cursor, limit: 7)
                (paged, cursor) = (paged + page.movies.compactMap(\.id), page.next)
            } while cursor != nil
            return (
                paged: paged, count: try store.count(query).count, tried: try store.members(of: query, among: all).ids
            )
        }
        #expect(found.paged == expected, "\(flags)")
        #expect(found.count == expected.count && found.tried == expected.sorted(), "\(flags)")
    }
}
