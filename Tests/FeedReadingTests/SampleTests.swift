import Encodings
import FeedReading
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

private let samples = environment("MOVIESYNC_SAMPLES") ?? ""

/// Real files from the providers, which may not be republished and so are not in the repository.
@Suite(.enabled(if: !samples.isEmpty, "MOVIESYNC_SAMPLES does not name a folder of real feeds")) struct SampleTests {
    @Test(arguments: [
        ("wikipedia/movies-2020s.json", 1153, "The Grudge"), ("imdb-export/list-2024.csv", 1, "Fall"),
        ("kaggle/movies_metadata-sample.csv", 500, "Negociador"), ("kaggle/tmdb_5000-semicolon.csv", 300, "Avatar"),
        ("letterboxd/diary-2020.xml", 3, "Eurovision Song Contest: The Story of Fire Saga"),
        ("letterboxd/list-v7.csv", 35, "The Secret Life of Walter Mitty"),
        ("movielens/ml-latest-small.zip", 9742, "Toy Story"),
        ("rss/atom10.xml", 1, "First entry title"), ("rss/rss10.rdf", 1, "First of all"),
        ("rss/rss20.xml", 1, "First item title"),
        ("rss/media_thumbnail.xml", 1, "Example Atom"), ("stevenlu/2024-10-01.json", 2776, "She Taught Love"),
        ("tmdb-api/2013-popular.json", 20, "This Is the End"), ("tmdb-api/movie.json", 1, "Fight Club"),
        ("trakt/list-items.json", 1, "Star Wars: Episode IV - A New Hope"), ("trakt/popular.json", 10, "Deadpool"),
        ("trakt/trending.json", 10, "Moana"), ("wikidata/movies-head.ndjson.gz", 10000, "If I Were You"),
    ]) func listsNeedNoMapping(file: String, records: Int, first: String) throws {
        let read = try preview(contents(of: "\(samples)/\(file)"))
        #expect(read.listings + read.summary.counts.duplicates == records)
        #expect(read.movies.first?.title == first)
    }

    @Test(arguments: ["error-status-400", "error-status-401", "genres"]) func otherBodiesAreNoLists(name: String) async
    {
        #expect(await failure { try preview(contents(of: "\(samples)/tmdb-api/\(name).json")) }?.code == .notAFeed)
    }

    @Test func csvSpectrumAgrees() throws {
        for name in try FileSystem.names(in: "\(samples)/csv-spectrum/csvs") {
            let rows = try contents(of: "\(samples)/csv-spectrum/csvs/\(name)").withUnsafeBufferPointer { bytes in
                let (reader, record) = (
                    try TableReader(InputWindow(MemorySource(bytes)), layout: TableLayout(delimiter: ",")), Record()
                )
                var rows: [JSON] = []
                while try reader.next(into: record) {
                    rows.append(.object(zip(reader.columns, record.cells).map { .init($0, $1.bytes.string.json) }))
                }
                return rows
            }
            #expect(
                try rows.json == JSON(parsing: contents(of: "\(samples)/csv-spectrum/json/\(name.dropLast(3))json")),
                "\(name)")
        }
    }

    @Test func wikipediaFromLoopback() throws {
        let body = try contents(of: "\(samples)/wikipedia/movies-1990s.json")
        let server = LoopbackServer { .file(body, for: $0) }
        let daemon = try TestDaemon(feed: server.url)
        #expect(try daemon.sync().counts.added == 2849)
        func casts(_ movies: [JSON]) -> Set<String> {
            Set(movies.map { "\($0["title"].text) \(Set($0["cast"].strings).sorted())" })
        }
        let served = JSON(parsing: try daemon.curl("/v1/movies?all=true").body)?["movies"].elements ?? []
        #expect(try served.count == 2849 && casts(served) == casts(daemon.movies))
        #expect(casts(served).symmetricDifference(casts(JSON(parsing: body)?.elements ?? [])) == [])
        #expect(try daemon.sync().outcome == .notModified)
        #expect(try daemon.sync("--force").counts.unchanged == 2849)
        extendLifetime(server)
    }

    @Test func imdb() async throws {
        let folder = try Folder()
        try shell("cp \(samples)/imdb/movies-2017/* .; gzip *.tsv", in: folder)
        try await TestEngine.run("[feed a]\npreset = imdb\nurl = \(folder.path)") { engine async throws in
            #expect(try await engine.sync("a").counts.added == 18199)
            #expect(
                try await engine.sql(
                    "SELECT count(rating), sum(imdb_id = 'tt0100275' AND rating = 6.7 AND votes = 75) FROM movies")
                    == "[[7821,1]]")
        }
        try await TestEngine.run("[feed a]\npreset = imdb\nurl = \(samples)/imdb/all-seven\nparts = all\nkinds = all") {
            engine async throws in
            #expect(try await engine.sync("a").counts.added == 75)
            let counts = ["credits) >= 572", "alternate_titles)", "episodes)", "people)"].map {
                "(SELECT count(*) FROM \($0)"
            }
            #expect(try await engine.sql("SELECT \(counts.joined(separator: ", "))") == "[[1,240,43,219]]")
        }
    }

    @Test func movieLensFrom2016To2018() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine in
            try await engine.sync("a", contents(of: "\(samples)/movielens/2016/movies.csv").text)
            let run = try await engine.sync("a", contents(of: "\(samples)/movielens/2018/movies.csv").text)
            #expect(run.counts.added == 2658 && run.counts.removed == 2040)
        }
    }

    @Test func movieLensIsMatchedWithItsLinksWithheld() async throws {
        let lines = try contents(of: "\(samples)/movielens/2018/links.csv").text.split(whereSeparator: \.isNewline)
        let links = Dictionary(
            uniqueKeysWithValues: lines.map { $0.split(separator: ",") }.map { (String($0[0]), "tt\($0[1])") })
        let feeds = """
            [feed imdb]\npreset = imdb\nurl = \(samples)/imdb/real-mix
            [feed list]\npreset = movielens\nmatch = best\nurl = \(samples)/movielens/2018/movies.csv
            """
        try await TestEngine.run(feeds) { engine in
            try await engine.sync("imdb")
            try await engine.sync("list")
            let query =
                "SELECT key, imdb_id FROM listings JOIN movies ON id = movie_id WHERE feed = 'list' AND imdb_id NOT NULL"
            let joins = try await JSON(parsing: Array(engine.sql(query).utf8))?.elements.map(\.strings) ?? []
            let right = joins.count { links[$0[0]] == $0[1] }
            // The catalogue has 8,252 of the list's 9,742 films.
            #expect(right >= 8252 * 97 / 100)
            #expect(joins.count - right <= 9742 * 4 / 1000)
        }
    }

    @Test func searchFindsWikipediaTitles() async throws {
        try await TestEngine.run(
            "[feed a]\nurl = \(samples)/wikipedia/movies-1990s.json\n[feed b]\nurl = \(samples)/wikipedia/movies-2020s.json"
        ) { engine in
            for feed in ["a", "b"] { try await engine.sync(feed) }
            var random = Seeded(1)
            var hits = [0, 0, 0, 0]
            for movie in try await engine.list().shuffled(using: &random).prefix(300) {
                let title = movie.title ?? ""
                var plain = ""
                for scalar in title.unicodeScalars {
                    scalar.forEachFolded { if $0.isLetterOrNumber || $0 == " " { plain.unicodeScalars.append($0) } }
                }
                var slipped = Array(title)
                let index = random.pick(
                    slipped.indices.filter { slipped[$0].isLetter || !title.contains(where: \.isLetter) })
                if random.below(2) == 0, index + 1 < slipped.count {
                    slipped.swapAt(index, index + 1)
                } else {
                    slipped.remove(at: index)
                }
                let file =
                    title.filter { !":?/".contains($0) }.replacing(" ", with: ".")
                    + ".\(movie.year ?? 0).1080p.BluRay.x264-GRP.mkv"
                for (kind, typed) in [title, plain, file, String(slipped)].enumerated()
                where try await engine.search(typed).first?.title == title {
                    hits[kind] += 1
                }
            }
            print("First results right, of 300, typed exactly, plainly, as a file name and with a typo: \(hits)")
            #expect(zip(hits, [99, 98, 95, 85]).allSatisfy { $0 >= $1 * 3 })
        }
    }
}
