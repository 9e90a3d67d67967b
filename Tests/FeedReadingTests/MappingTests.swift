import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct MappingTests {
    @Test(arguments: [
        ("runtime", "2h 16m", "runtime_minutes", "136"), ("Runtime (mins)", "136 min", "runtime_minutes", "136"),
        ("duration", "PT2H16M", "runtime_minutes", "136"), ("runtime", "2:16", "runtime_minutes", "136"),
        ("runtime", "１３６", "runtime_minutes", "136"), ("runtime", "0.0", "runtime_minutes", "null"),
        ("votes", "1,234,567", "votes", "1234567"), ("votes", "1.234", "votes", "1234"),
        ("votes", "1.2k", "votes", "1200"),
        ("votes", "7.0", "votes", "7"), ("votes", "N/A", "votes", "null"), ("rating", "4/5", "rating", "8.0"),
        ("popularity", "1.234,5", "popularity", "1234.5"), ("popularity", "13.255", "popularity", "13.255"),
        ("released", "31/03/1999", "release_date", "\"1999-03-31\""),
        ("released", "3/31/1999", "release_date", "\"1999-03-31\""),
        ("released", "03.04.1999", "release_date", "\"1999-04-03\""),
        ("released", "19990331", "release_date", "\"1999-03-31\""),
        ("released", "Wed, 31 Mar 1999 10:00:00 GMT", "release_date", "\"1999-03-31\""),
        ("released", "March 1999", "year", "1999"),
        ("year", "1999–2003", "year", "1999"), ("isAdult", "TRUE", "adult", "true"),
        ("Title Type", "TV Movie", "kind", "\"tvMovie\""),
        ("genres", "[{'id': 35, 'name': 'Comedy'}, {'name': \"Kids'\"}]", "genres", "[\"Comedy\",\"Kids'\"]"),
        ("genres", "28|Q859369|Drama", "genres", "[\"Drama\"]"),
        ("cast", "A One, Jr., B Two", "cast", "[\"A One, Jr.\",\"B Two\"]"),
        ("URL", "https://m.imdb.com/de/title/tt0133093/", "imdb_id", "\"tt0133093\""),
        ("tmdbId", "862.0", "tmdb_id", "862"),
        ("id", "603", "tmdb_id", "null"),
        ("wikidata", "https://www.wikidata.org/wiki/Q83495", "wikidata_id", "\"Q83495\""),
    ]) func valuesAreRead(column: String, cell: String, field: String, expected: String) throws {
        let read = try preview("title\t\(column)\nFilm\t\(cell)\n")
        #expect(read.movies.first?.json[field].text == expected)
        #expect(read.problems.isEmpty)
    }

    @Test(arguments: [
        ("released", "03/04/1999", "date-order"), ("released", "1999-02-30", "calendar"),
        ("released", "362500", "is not a date"),
        ("rating", "85", "rating-scale"), ("rating", "inf", "not a number"), ("votes", "-3", "negative"),
        ("votes", "1e99", "whole"),
        ("popularity", "1,234", "ambiguous"), ("year", "99", "not a year"), ("runtime", "1e300", "too long"),
    ]) func whatIsUnclearIsNamedAndNotGuessed(column: String, cell: String, cause: String) throws {
        let read = try preview("title\t\(column)\nFilm\t\(cell)\n")
        let problem = try #require(read.problems.first)
        #expect(problem.line == 2 && problem.message.contains(cause))
        #expect(read.movies[0].json[try #require(problem.field)] == .null)
    }

    @Test func anAmbiguousDateKeepsItsYearUntilTheOrderIsSet() throws {
        #expect(try preview("title,released\nFilm,03/04/1999").movies[0].year == 1999)
        #expect(
            try preview("title,released\nFilm,03/04/1999", "date-order = mdy").movies[0].releaseDate == "1999-03-04")
    }

    @Test func pathsMapWhatHasNoKnownName() throws {
        let text =
            #"{"x":{"y":[{"ref":7,"name":{"en":"Pier"},"people":[{"name":"A One"}],"screen":3,"tags":["a"],"room":{"seats":9}}]}}"#
        let keys =
            "records = x.y\nkey = ref\nfield.title = name.en\nfield.cast = people[].name\nextra.screen = screen\nextra.tags = tags\nextra.room = room"
        let movie = try preview(text, keys).movies[0]
        #expect(movie.title == "Pier" && movie.cast == ["A One"])
        #expect(movie.extra.text == #"{"room":{"seats":9},"screen":3,"tags":["a"]}"#)
    }

    @Test func onlyTheFirstTwoWordsForNothingApplyToTitles() throws {
        #expect(
            try preview("title,original_title\nN/A,\n\\N,Nordmole\nnull,").movies.map(\.title) == [
                "N/A", "Nordmole", "null",
            ])
    }

    @Test func traktListsGiveTheirFilmsAndNoShowsTMDBNumber() throws {
        let show = #""show":{"title":"Harbour","ids":{"imdb":"tt2","tmdb":5}}"#
        let text = """
            [{"movie":{"title":"Pier","ids":{"imdb":"tt1","tmdb":5}}},{\(show)},{"season":{"number":1},\(show)},
            {"episode":{"title":"Tide","ids":{"trakt":9}},\(show)},{"person":{"name":"A One","ids":{"imdb":"nm1"}}}]
            """
        #expect(try preview(text).summary.counts.filtered == 4)
        #expect(try preview(text).json["mapping"]["title"].string == "movie.title")
        let all = try preview(text, "kinds = all").movies
        #expect(all.map(\.kind) == [.movie, .tvSeries, .tvEpisode] && all.map(\.ids.tmdb) == [5, nil, nil])
    }

    @Test func theTMDBReaderKnowsIdsGenresAndPosters() throws {
        let text =
            #"{"results":[{"id":603,"title":"Pier","genre_ids":[28,878],"poster_path":"/p.jpg","vote_average":0,"vote_count":0}]}"#
        let movie = try preview(text, "reader = tmdb").movies[0]
        #expect(movie.ids.tmdb == 603 && movie.genres == ["Action", "Science Fiction"] && movie.scores.rating == nil)
        #expect(movie.posterURL == "https://image.tmdb.org/t/p/w500/p.jpg")
    }

    @Test func letterboxdStarsAreDoubledAndListsFiltered() throws {
        let read = try preview(
            """
            <rss><channel><item><title>Pier, 2003 - ★★★½</title><guid>r1</guid><letterboxd:filmTitle>Pier</letterboxd:filmTitle>
            <letterboxd:filmYear>2003</letterboxd:filmYear><letterboxd:memberRating>3.5</letterboxd:memberRating>
            <tmdb:movieId>5</tmdb:movieId></item><item><title>My list</title><guid>l1</guid></item></channel></rss>
            """)
        #expect(
            read.movies.map { [$0.title.json, $0.year.json, $0.scores.rating.json, $0.ids.tmdb.json] }.json.text
                == #"[["Pier",2003,7.0,5]]"#)
        #expect(read.summary.counts.filtered == 1)
    }

    @Test func movieLensJoinsItsLinksAndTurnsTitlesRound() throws {
        let folder = try Folder()
        try folder.write(
            "ml/movies.csv",
            "movieId,title,genres\n1,\"Postman, The (Postino, Il) (1994)\",Drama\n2,\"Avventura, L' (1960)\",\n")
        try folder.write("ml/links.csv", "movieId,imdbId,tmdbId\n1,0110877,11010\n")
        let movies = try preview(shell("zip -qr a.zip ml; cat a.zip", in: folder).bytes, "preset = movielens").movies
        #expect(movies.map(\.title) == ["The Postman (Il Postino)", "L'Avventura"])
        #expect(movies[0].ids == ExternalIDs(imdb: IMDbID(number: 110877), tmdb: 11010))
    }

    @Test func manyFilmsOfOneNameAllStay() throws {
        #expect(
            try preview("title,year\n" + String(repeating: "Home,2017\n", count: 120) + "Home|2017|1,\n").listings
                == 121)
    }
}
