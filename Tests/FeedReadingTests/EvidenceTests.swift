import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// A name proposes a field and its values confirm it; where names say nothing, values do.
@Suite struct EvidenceTests {
    @Test(arguments: [
        ("title,imdb\nPier,8\nTide,7", "imdb_id", "-; -"), ("title,imdb\nPier,8\nTide,7", "rating", "8.0; 7.0"),
        ("title,imdb\nPier,0133093", "imdb_id", "tt0133093"),
        ("movie,label\ntt0000011,Pier\ntt0000012,Tide", "imdb_id", "tt0000011; tt0000012"),
        ("movie,label\ntt0000011,Pier\ntt0000012,Tide", "title", "Pier; Tide"),
        ("title,rating,score\nPier,PG,7.5", "rating", "7.5"), ("title,actors\nPier,4.5\nTide,12", "cast", "; "),
        ("title,type\nPier,Blu-ray\nTide,Steelbook", "title", "Pier; Tide"),
        ("title,type\nPier,\"War, Thriller\"", "genres", "War,Thriller"),
        ("film,name\nPier,Ada Example\n,Ben Sample", "title", "Pier"),
        ("title,vote_average,vote_count,imdb_rating\nPier,7.1,90,8.2", "votes", "-"),
        ("title,imdb rating,tmdb votes,num votes\nPier,8.2,90,700", "votes", "700"),
        ("title,imdb,cinema_votes,imdb_user_vote_count\nPier,8.2,90,700", "votes", "700"),
        ("title,imdb,cinema_votes\nPier,8.2,90", "votes", "-"),
        (
            "title;director\nPier;Example, Ada\nTide;Sample, Ben C. & Model, Cy", "directors",
            "Ada Example; Ben C. Sample,Cy Model"
        ),
        (#"[{"name":"Pier","year":2003,"review":{"title":"A gem","year":2020}}]"#, "title", "Pier"),
        (#"{"owner":[{"name":"Ada","born":1980}],"mine":[{"title":"Pier"}]}"#, "title", "Pier"),
        (#"[{"title":"Pier","source":{"type":"list"},"ids":{"tvdb":4},"seasons":"Winter 2023"}]"#, "title", "Pier"),
        (#"[{"title":"Pier","ratings":[{"value":2},{"value":9}]}]"#, "rating", "-"),
        ("title,adapted_from,medium\nPier,Film,TV\nTide,Novel,TV", "title", "Pier; Tide"),
        ("title,id\nPier,tt0000011\nTide,14160", "imdb_id", "tt0000011; -"),
        ("title,rating,my rating\nPier,8.2,6", "my_rating", "6.0"),
        ("title,Year (watched),Year (released)\nPier,2021,2003", "year", "2003"),
        (
            "title,actor_2_name,actor_1_name,actor_1_likes\nPier,Ben Sample,Ada Example,9", "cast",
            "Ada Example,Ben Sample"
        ),
        ("title,Runtime (seconds)\nPier,5400", "runtime_minutes", "90"), ("title,Score/100\nPier,8", "rating", "0.8"),
        ("Name,Filmtitel\nAda Example,Pier\nBen Sample,Tide\nCy Model,Salt", "title", "Pier; Tide; Salt"),
        ("Название,Год,Жанр\nПирс,2003,драма / комедия", "genres", "драма,комедия"),
        ("title,released\nPier,14 juillet 2016", "release_date", "2016-07-14"),
        ("title,rating\nPier,★★★½", "rating", "7.0"),
        (#"[{"title":"Pier","similar":[{"ref":"tt0000099"}],"sequel":"tt0000098"}]"#, "imdb_id", "-"),
        (#"[{"a":{"b":{"c":"imdb://tt0000011"}},"title":"Pier"}]"#, "imdb_id", "tt0000011"),
        (#"[{"title":"Pier","refs":["imdb://tt0000011","tmdb://5"]}]"#, "tmdb_id", "5"),
        (#"[{"name":"ada","movie":{"title":"Pier"}}]"#, "title", "Pier"),
        (#"[{"_score":1.0,"_source":{"title":"Pier","rating":7.4}}]"#, "rating", "7.4"),
        (#"[{"title":{"text":"Pier"},"year":{"$numberInt":"2003"}}]"#, "year", "2003"),
        (
            #"[{"title":"Pier","crew":[{"job":"Editor","name":"Di Pattern"},{"name":"Ada Example","job":"Director"}]}]"#,
            "directors", "Ada Example"
        ),
        (#"{"tt0000011":{"title":"Pier"},"tt0000012":{"title":"Tide"}}"#, "imdb_id", "tt0000011; tt0000012"),
        (#"["Pier (2003)","Tide (2014)"]"#, "year", "2003; 2014"),
    ]) func aFieldIsRead(text: String, field: String, expected: String) throws {
        #expect(try preview(text).rows(field) == expected)
    }

    @Test(arguments: [
        ("title", "Foxes &amp;amp; Hounds", "title", "Foxes & Hounds"),
        ("title", "R&D; a Story", "title", "R&D; a Story"),
        ("title", "It&#146;s &#x41;", "title", "It’s A"),
        ("title", "[Pier](https://imdb.com/title/tt0000011)", "imdb_id", "tt0000011"),
        ("title", "b'Pier'", "title", "Pier"), ("title", "Pier (2003) (TV)", "kind", "tvMovie"),
        ("title", "The Game (Jeu) (1997)", "title", "The Game (Jeu)"),
        ("title", "Pier (2003 American film)", "year", "2003"),
        ("title", "Pier (Director's Cut)", "title", "Pier (Director's Cut)"),
        ("director", "Joel and Ethan Coen", "directors", "Joel Coen,Ethan Coen"),
        ("director", "Ada Example &amp; Ben Sample", "directors", "Ada Example,Ben Sample"),
        ("director", "Madonna & Ada Example", "directors", "Madonna,Ada Example"),
        ("cast", "Cher and Ada Example", "cast", "Cher,Ada Example"),
        ("cast", "José Ortega y Gasset", "cast", "José Ortega y Gasset"),
        ("cast", "Bill Haley and His Comets", "cast", "Bill Haley and His Comets"), ("cast", "AC/DC", "cast", "AC/DC"),
        ("genre", "Action & Adventure", "genres", "Action & Adventure"),
        ("genre", "{'drama', 'crime'}", "genres", "drama,crime"),
        ("genre", #"{"a": "Drama", "b": "War"}"#, "genres", "Drama,War"),
        ("genre", "Drama-Mystery", "genres", "Drama,Mystery"), ("genre", "Film-Noir", "genres", "Film-Noir"),
        ("director", "NA", "directors", ""),
        ("genre", "Action/Comedy", "genres", "Action,Comedy"),
    ]) func textIsCleaned(column: String, cell: String, field: String, expected: String) throws {
        #expect(try preview("tmdb_id\t\(column)\n5\t\(cell)\n").rows(field) == expected)
    }

    @Test func aYearStaysInATitleThatHasAnother() throws {
        #expect(try preview("title,year\nPier (2003),2003\nClass (1984),2010").rows("title") == "Pier; Class (1984)")
    }

    @Test func aGuessNamesTheKeyThatSettlesIt() throws {
        let text = "Nr,Werk,Entstehung,Regal\n1,Nordpier,2003,tt0000011\n2,Salzweg,2014,tt0000012"
        let guessed = try preview(text)
        #expect(guessed.rows("imdb_id", "title", "year") == "tt0000011|Nordpier|2003; tt0000012|Salzweg|2014")
        #expect(guessed.json["unused"].strings == ["Nr"])
        let keys = ["field.imdb_id = Regal", "field.title = Werk", "field.year = Entstehung"]
        #expect(guessed.problems.count == keys.count)
        for (problem, key) in zip(guessed.problems, keys) { #expect(problem.message.contains(key)) }
        let settled = try preview(text, keys.joined(separator: "\n"))
        #expect(settled.movies == guessed.movies)
        #expect(settled.problems.isEmpty)
    }

    @Test func rivalColumnsAreNamedAndNoneIsChosen() async throws {
        let years = try preview("title,a,b\nPier,2003,2021\nTide,2014,2022")
        #expect(years.rows("year") == "-; -")
        #expect(years.problem(about: "year").contains(#""a", "b""#))
        let titles = await failure { try preview("a,b,c\nPier,Seen with friends,2003\nTide,Too long,2014") }
        #expect(titles?.message.contains(#"any of "a", "b""#) == true)
    }

    @Test func anUnknownKindIsOneWarningHoweverOftenItComes() throws {
        let read = try preview("title,type\nPier,Film\nA,Hörspiel\nB,Hörspiel\nC,Сериал\nTide,3D")
        #expect(read.rows("title") == "Pier; Tide")
        #expect(read.summary.counts.warnings == 1)
        #expect(read.problems.map(\.count) == [2])
    }

    @Test(arguments: [
        "title,episodes\nPier,1\nShow,12", "title,number_of_seasons\nPier,\nShow,1", "title\nPier\nShow (2013– )",
        "title,url\nPier,\nShow,https://www.themoviedb.org/tv/5",
    ]) func aShowIsToldByItsFields(text: String) throws { #expect(try preview(text).rows("title") == "Pier") }

    @Test(arguments: [
        ("rating", "4.5 3 4 2.5 5", "9.0", "rating-scale = 5 confirms"),
        ("rating", "85 60 9", "8.5", "rating-scale = 100"),
        ("rating", "4.5 3", "4.5", "set rating-scale = 5"),
        ("rating", "2.1 1.9 3 2.5 2", "2.1", "set rating-scale = 5"),
        ("imdb rating", "4.5 3 4 2.5 5", "4.5", ""),
        ("rating", "4.5 " + String(repeating: "4 ", count: 1500) + "9", "4.5", ""),
    ]) func aScaleIsFoundOrAskedFor(column: String, ratings: String, first: String, problem: String) throws {
        let read = try preview("title,\(column)\n" + ratings.split(separator: " ").map { "Pier,\($0)\n" }.joined())
        #expect(read.movies.first?.json["rating"].text == first)
        #expect(problem.isEmpty ? read.problems.isEmpty : read.problem(about: "rating").contains(problem))
    }

    @Test func theScalesKeyIsForTheColumnThatItSuits() throws {
        let text = "title,rating,my rating\nPier,8.3,4\nTide,4.2,5"
        #expect(try preview(text, "rating-scale = 5").rows("rating", "my_rating") == "8.3|8.0; 4.2|10.0")
        #expect(
            try preview("title,Score (top 100)\nPier,8.3", "field.rating = Score (top 100)").rows("rating") == "8.3")
    }

    @Test func anEmptyKindKeyKeepsEveryRecord() throws {
        let text = "title,type,episodes\nPier (2003 TV Series),,\nTide,Hörspiel,\nSalt,,9\nRoad,Film,"
        #expect(try preview(text).listings == 1)
        #expect(try preview(text, "field.kind =").listings == 4)
    }

    @Test func aColumnThatComesAfterTheSampleIsRead() throws {
        let early = (1...1100).map { #"{"title":"Film \#($0)","seen":{"day\#($0 / 10)":true}}"# }
        let late = #"{"title":"Late","imdb":"tt0000011","movie_year":2003}"#
        let movie = try preview((early + [late]).joined(separator: "\n")).movies.last
        #expect(movie?.ids.imdb?.number == 11)
        #expect(movie?.year == 2003)
    }

    @Test func aRuntimesUnitIsGuessedUntilItIsSet() throws {
        let text = "title,duration\nPier,5400\nTide,7200"
        #expect(try preview(text).rows("runtime_minutes") == "90; 120")
        #expect(try preview(text).problem(about: "runtime_minutes").contains("runtime-unit = seconds"))
        #expect(try preview(text, "runtime-unit = minutes").rows("runtime_minutes") == "5400; 7200")
    }

    @Test func aGenreIsFoundInAnyLanguageAndKeepsItsWord() async throws {
        try await TestEngine.run(TestEngine.feeds("a")) { engine async throws in
            try await engine.sync("a", "title,genre\nA,Krimi\nB,Crime\nC,Drama")
            #expect(try await engine.list("genre=crime&sort=title").map(\.genres) == [["Krimi"], ["Crime"]])
            #expect(try await engine.list("genre=policier").count == 2)
        }
    }
}
