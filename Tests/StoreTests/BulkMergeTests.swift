import Encodings
import MovieModel
import SQLite
import SyncAPI
import Testing

@testable import Catalogue
@testable import Queries
@testable import TestSupport

/// Imports that are taken a transaction at a time, so that others, and crashes, can come between any two.
@Suite struct BulkMergeTests {
    struct Row {
        var key: String
        var ids = ExternalIDs()
        var title: String?
        var popularity: Double?
        var position: Int?
    }

    final class Store {
        static let feeds = ["imdb", "tmdb", "links", "list"]

        let folder: Folder
        private(set) var writer: StoreWriter!
        /// Of each import that is under way. A step returns whether it has to be taken again.
        private(set) var steps: [String: [(StoreWriter) throws -> Bool]] = [:]

        init() throws {
            folder = try Folder()
            try restart()
        }

        func restart() throws {
            (writer, steps) = (nil, [:])
            writer = try StoreWriter(path: folder["db"], scratchFolder: "/tmp", uptime: { .zero }, heartbeat: {})
            try writer.register(
                Self.feeds.enumerated().map { place, name in
                    let match: MatchMethod = name == "list" ? .best : .off
                    return (
                        name,
                        MergeRules(
                            priority: -place, match: match, addsMovies: name != "links", links: [:],
                            ownership: Ownership())
                    )
                })
        }

        func begin(_ feed: String, _ rows: [Row], batchSize: Int, isBulk: Bool) {
            let sorted = rows.distinct(by: \.key).sorted { $0.key < $1.key }
            var all: [(StoreWriter) throws -> Bool] = []
            all.append { try $0.beginImport(of: feed, expecting: rows.count, batchSize: isBulk ? 0 : .max) < 0 }
            for start in stride(from: 0, to: sorted.count, by: batchSize) {
                all.append { writer in
                    _ = try writer.save(Self.batch(of: sorted[start...].prefix(batchSize)), feed: feed)
                    return false
                }
            }
            all.append { writer in
                if try writer.waitingScores(of: feed).count > 0 {
                    _ = try writer.saveScores(of: feed, limit: batchSize)
                }
                return try writer.waitingScores(of: feed).count > 0
            }
            all.append { writer in
                try writer.mergeMore(of: feed, limit: batchSize)
                return try writer.mergesLeft(by: feed) > 0
            }
            all.append { try $0.countAbsentListings(of: feed, from: .whole) < 0 }
            all.append { try $0.removeAbsentListings(of: feed, limit: batchSize) != nil }
            all.append { writer in
                try writer.endImport(of: feed)
                return false
            }
            all.append { writer in
                if try writer.owedWork != nil { try writer.settle(limit: isBulk ? batchSize : .max) }
                return try writer.owedWork != nil
            }
            steps[feed] = all
        }

        func step(_ feed: String) throws {
            defer { #expect((try? writer.connection.stalePackedColumns()) == []) }
            guard let next = steps[feed]?.first, try !next(writer) else { return }
            steps[feed]?.removeFirst()
            if steps[feed]?.isEmpty == true { steps[feed] = nil }
        }

        func finish(_ feed: String) throws { while steps[feed] != nil { try step(feed) } }

        func rows(_ query: String) throws -> [String] {
            try writer.connection.all(query) { row in (0..<Int32(row.columnNames.count)).map(row.json).json.text }
                .sorted()
        }

        private static func batch(of rows: ArraySlice<Row>) -> PreparedBatch {
            let (batch, arena) = (ListingBatch(limit: 100), Arena())
            for row in rows {
                var (facts, entry) = (Facts(), Entry())
                (facts.ids, facts.title, facts.scores.popularity) = (row.ids, row.title.map(arena.copy), row.popularity)
                entry.position = row.position
                facts.entries = entry.isEmpty ? nil : [entry].encoded(in: arena)
                facts.year = row.title == nil ? nil : 2003
                batch.append(key: arena.copy(row.key), encoded: facts.encoded(in: arena))
            }
            return PreparedBatch(batch, expectingNew: true)
        }
    }

    static func ids(imdb: Int? = nil, tmdb: Int? = nil) -> ExternalIDs {
        ExternalIDs(imdb: imdb.flatMap { "tt\($0)".withBytes { IMDbID($0) } }, tmdb: tmdb)
    }

    @Test(arguments: 1...12) func bothPathsEndWithTheSameIDsAndHistory(seed: Int) throws {
        var random = Seeded(seed)
        let numbers = (1...30).shuffled(using: &random)
        let files = [
            "imdb": (0..<30).map { Row(key: "i\($0)", ids: Self.ids(imdb: $0 + 1), title: "Film \($0)x") },
            "tmdb": numbers.map { Row(key: "t\($0)", ids: Self.ids(tmdb: $0), popularity: Double($0)) },
            "links": (0..<20).map { Row(key: "l\($0)", ids: Self.ids(imdb: $0 + 1, tmdb: numbers[$0])) },
            "list": (0..<15).map {
                Row(key: "k\($0)", title: "Film \(numbers[$0])x", position: $0 % 3 == 0 ? $0 : nil)
            },
        ]
        let (bulk, ordinary) = (try Store(), try Store())
        var wasPostponed = false
        for feed in Store.feeds.shuffled(using: &random) {
            ordinary.begin(feed, files[feed] ?? [], batchSize: 4, isBulk: false)
            try ordinary.finish(feed)
            bulk.begin(feed, files[feed] ?? [], batchSize: 4, isBulk: true)
            var crashes = 2
            while bulk.steps[feed] != nil {
                try bulk.step(feed)
                if try !bulk.rows("SELECT id FROM postponed").isEmpty { wasPostponed = true }
                guard crashes > 0, random.below(8) == 0 else { continue }
                crashes -= 1
                try bulk.restart()
                bulk.begin(feed, files[feed] ?? [], batchSize: 4, isBulk: true)
            }
        }
        #expect(wasPostponed)
        for query in [
            "SELECT * FROM movies", "SELECT * FROM listing", "SELECT * FROM entries",
            "SELECT movies, last_movie FROM totals",
            "SELECT name, listings FROM feed", "SELECT movie, removed_at, merged_into FROM change",
        ] {
            #expect(try bulk.rows(query) == ordinary.rows(query), "\(query)")
        }
    }

    static func rows(for feed: String, using random: inout Seeded) -> [Row] {
        (0..<4 + random.below(12)).map { _ in
            let number = 1 + random.below(12)
            let other = random.below(4) == 0 ? 1 + random.below(12) : number
            let title = "Film \(other)x"
            return switch feed {
            case "imdb": Row(key: "\(number)", ids: ids(imdb: number), title: title)
            case "tmdb":
                Row(key: "\(number)", ids: ids(tmdb: number), title: title, popularity: Double(random.below(3)))
            case "links": Row(key: "\(number)", ids: ids(imdb: number, tmdb: other))
            default: Row(key: "\(number)", title: title, position: random.below(4) == 0 ? number : nil)
            }
        }
    }

    @Test(arguments: 1...40) func otherImportsMayComeBetweenAnyTwoSteps(seed: Int) throws {
        var random = Seeded(seed)
        let (store, fresh) = (try Store(), try Store())
        let reader = try StoreReader(path: store.folder["db"])
        var (files, copy, token): ([String: [Row]], [Int: Movie], Token?) = ([:], [:], nil)
        func catchUp() throws {
            let page = try reader.changes(since: token, skippingScores: false)
            PropertyTests.replay(page.changes, onto: &copy)
            token = page.end
        }
        func begin(_ feed: String) {
            store.begin(feed, files[feed] ?? [], batchSize: 1 + random.below(4), isBulk: true)
        }
        for turn in 0..<300 {
            // Some feeds rest for long, as one does that is paused.
            let feed = random.pick(Store.feeds.filter { $0 != Store.feeds[turn / 40 % 4] })
            if store.steps[feed] == nil {
                files[feed] = Self.rows(for: feed, using: &random)
                begin(feed)
            }
            try store.step(feed)
            if random.below(10) == 0 { try catchUp() }
            if random.below(100) == 0 {
                try store.restart()
                for feed in Store.feeds { begin(feed) }
            }
        }
        for feed in Store.feeds {
            try store.finish(feed)
            fresh.begin(feed, files[feed] ?? [], batchSize: 100, isBulk: false)
            try fresh.finish(feed)
        }
        let movies = """
            SELECT imdb_id, tmdb_id, title, popularity, (SELECT count(*) FROM entries WHERE movie_id = m.id),
                (SELECT group_concat(feed || ' ' || key) FROM (SELECT * FROM listing WHERE movie = m.id ORDER BY 1, 2))
            FROM movies m
            """
        for query in [
            movies, "SELECT feed, key FROM listings", "SELECT movies FROM totals", "SELECT listings FROM feed",
        ] {
            #expect(try store.rows(query) == fresh.rows(query), "\(query)")
        }
        try catchUp()
        let all = try reader.list(MovieQuery(), after: nil, limit: 100).movies
        #expect(copy == Dictionary(uniqueKeysWithValues: all.map { ($0.id ?? 0, $0) }))
        #expect(try reader.search("film", MovieQuery(), after: nil, limit: 100).movies.count == all.count)
    }

    @Test func aFilmIsFoundByItsIDsWhileItsOtherHalfLingers() throws {
        let store = try Store()
        store.begin("imdb", [Row(key: "a", ids: Self.ids(imdb: 1), title: "Pier")], batchSize: 1, isBulk: false)
        store.begin("tmdb", [Row(key: "a", ids: Self.ids(tmdb: 7), title: "Pier")], batchSize: 1, isBulk: false)
        for feed in ["imdb", "tmdb"] { try store.finish(feed) }
        store.begin("links", [Row(key: "a", ids: Self.ids(imdb: 1, tmdb: 7))], batchSize: 1, isBulk: true)
        for _ in 0..<4 { try store.step("links") }
        #expect(try store.rows("SELECT movie, heir FROM lingering") == ["[2,1]"])
        let reader = try StoreReader(path: store.folder["db"])
        for name in ["tmdb:7", "tt0000001", "Pier (2003)", "2", "feed:tmdb:a"] {
            #expect(try reader.show(name).movie.id == 1)
        }
    }
}
