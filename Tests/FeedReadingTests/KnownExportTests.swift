import Encodings
import FeedReading
import Testing

@testable import TestSupport

@Suite struct KnownExportTests {
    /// Each movie as its title, TMDB id, own rating and viewings.
    private func history(_ text: String, _ keys: String = "") throws -> [String] {
        let preview = try preview(text, "time-zone = America/New_York\n\(keys)")
        #expect(preview.summary.counts.warnings + preview.summary.counts.rejected == 0, "\(preview.problems)")
        return preview.movies.map { movie in
            let viewings = movie.entries.map(\.entry).filter(\.isViewing).map { $0.watched ?? "seen" }.sorted()
            return ([movie.title ?? "", movie[.tmdbID].text, movie[.myRating].text] + viewings).joined(separator: " ")
        }
    }

    @Test func simklHasADayAlsoForWhatIsOnlyPlanned() throws {
        let export = """
            SIMKL_ID,Title,Type,Year,Watchlist,LastEpWatched,WatchedDate,Rating,Memo,TVDB,TMDB,IMDB
            1,Pier,movie,2003,completed,,25-01-2024 20:00:00,4,,,11,tt0000001
            2,Tide,movie,2004,plantowatch,,09-03-2024 20:00:00,,,,12,tt0000002
            3,Harbour,tv show,2020,completed,s2e8,09-03-2024 20:00:00,5,,7,13,tt0000003
            4,Gulls,anime,2020,completed,s1e12,09-03-2024 20:00:00,5,,8,14,
            5,Ferry,anime,2001,completed,s1e1,09-03-2024 20:00:00,3,,,15,
            """
        #expect(try history(export) == ["Pier 11 4.0 2024-01-25", "Tide 12 null", "Ferry 15 3.0 2024-03-09"])
    }

    @Test func eachRowOfMovarysHistoryIsAViewing() throws {
        let export = "title,year,tmdbId,imdbId,watchedAt,comment\nPier,2003,11,tt0000001,2024-03-09,\nTide,2004,12,,,\n"
        #expect(try history(export) == ["Pier 11 null 2024-03-09", "Tide 12 null seen"])
    }

    @Test func yamtrackHasOtherMediaAndOtherSitesIDs() throws {
        let export = """
            media_id,source,media_type,title,image,season_number,episode_number,score,progress,status,start_date,end_date
            11,tmdb,movie,Pier,,,,0.0,1,Completed,,2024-03-10 01:00:00+00:00
            12,tmdb,movie,Tide,,,,,0,Planning,,
            13,manual,movie,Salt,,,,4.5,1,Completed,,
            11,tmdb,tv,Harbour,,,,8,3,In progress,,
            11,mal,anime,Gulls,,,,8,24,Completed,,2024-03-09
            11,igdb,game,Anchor,,,,8,100,Completed,,2024-03-09
            """
        #expect(try history(export) == ["Pier 11 0.0 2024-03-09", "Tide 12 null", "Salt null 4.5 seen"])
    }

    @Test func watcharrHasItsViewingsAmongItsActivity() throws {
        let export = """
            [{"id":1,"status":"FINISHED","rating":4,"content":{"tmdbId":11,"title":"Pier","type":"movie","status":"Released"},
              "activity":[{"type":"ADDED_WATCHED","createdAt":"2023-01-01T12:00:00Z","data":"{\\"status\\":\\"PLANNED\\"}"},
                {"type":"STATUS_CHANGED","createdAt":"2024-03-09T12:00:00Z","data":"FINISHED"},
                {"type":"IMPORTED_ADDED_WATCHED","createdAt":"2024-06-01T12:00:00Z","customDate":"2020-05-05T00:00:00Z"}]},
             {"id":2,"status":"FINISHED","rating":0,"content":{"tmdbId":12,"title":"Tide","type":"movie"},
              "activity":[{"type":"IMPORTED_WATCHED","createdAt":"2024-06-01T12:00:00Z","countAsPlay":true}]},
             {"id":3,"status":"FINISHED","rating":9,"game":{"igdbId":5,"name":"Anchor"}}]
            """
        #expect(try history(export) == ["Pier 11 4.0 2020-05-05 2024-03-09", "Tide 12 null seen"])
    }

    @Test func ryotRatesOutOfAHundred() throws {
        let export = """
            {"metadata_groups":[{"title":"Piers","lot":"movie","source":"tmdb","identifier":"9"}],"metadata":[
             {"lot":"movie","source":"tmdb","identifier":"11","source_id":"Pier","collections":["Completed"],
              "seen_history":[{"progress":"100","ended_on":"2024-03-09"},{"progress":"100"},{"progress":"20"}],
              "reviews":[{"rating":"90","review":{"date":"2020-01-01T00:00:00Z"}},{"rating":"8","review":{"date":"2024-01-01T00:00:00Z"}}]},
             {"lot":"movie","source":"tmdb","identifier":"12","source_id":"Tide","seen_history":[],"reviews":[{"rating":"70"}]},
             {"lot":"show","source":"tmdb","identifier":"11","source_id":"Harbour","seen_history":[],"reviews":[]}]}
            """
        #expect(try history(export) == ["Pier 11 0.8 2024-03-09 seen", "Tide 12 7.0"])
    }

    @Test(arguments: [
        "TMDb ID,IMDb ID,Type,Name,Release Date,Rating,Your Rating,Date Rated\n11,,movie,Pier,2003-01-01T00:00:00Z,7.1,4.0,",
        "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n1,0000001,11,4,7.1,Pier (2003)",
        "type,title,trakt_rating,trakt_id,tmdb_id,rating\nmovie,Pier,7.1,5,11,4",
    ]) func theOwnRatingIsToldFromThePublicOne(export: String) throws {
        #expect(try preview(export).rows("rating", "my_rating") == "7.1|4.0")
    }

    @Test func aColumnThatWasAddedToLetterboxdsExportHasItsOwnScale() throws {
        let export = "Date,Name,Year,Letterboxd URI,Rating,IMDb Rating\n2024-03-09,Pier,2003,https://boxd.it/a,4.5,8.3"
        #expect(try preview(export).rows("rating", "my_rating") == "8.3|9.0")
    }

    @Test func netflixsEpisodesNeedNotNameASeason() throws {
        let films = ["Star Piers: Episode VIII: The Last Gull", "The Tide Saga: Dawn: Part 1", "Pier: Vol. 2"]
        let episodes =
            [
                "Harbour: Limited Series: Fog", "Gulls: Episode 3", "Masts: Masts 4: Calm", "Hafen: Staffel 1: Flut",
                "港：第 1 季：霧",
            ]
            + ["Ebb", "Flow", "Calm"].map { "Wrecks: The Gull: \($0)" }
            + ["Ebb", "Flow", "Surge", "Calm", "Storm"].map { "Waves: \($0)" }
        let list = try preview("Title,Date\n" + (films + episodes).map { "\($0),6/19/25\n" }.joined())
        #expect(list.movies.map(\.title) == films)
        #expect(list.problem(about: "kind").contains("Waves"))
    }

    @Test func netflixsSittingsAreOneViewingOfOnePerson() async throws {
        let export = """
            Profile Name,Start Time,Duration,Title,Supplemental Video Type,Bookmark
            Anna,2024-03-10 01:00:00,00:50:00,Pier,,01:50:00
            Anna,2024-03-08 20:00:00,01:00:00,Pier,,01:00:00
            Anna,2024-03-07 20:00:00,00:03:00,Tide,,00:03:00
            Anna,2021-03-08 20:00:00,01:50:00,Pier,,01:50:00
            Ben,2024-03-08 20:00:00,01:30:00,Salt,,01:30:00
            """
        #expect(
            try history(export, "profile = anna") == [
                "Pier null null 2024-03-09", "Tide null null", "Pier null null 2021-03-08",
            ])
        #expect(try history(export, "only = Profile Name: Ben") == ["Salt null null 2024-03-08"])
        #expect(await failure { try preview(export) }?.description.contains("only = Profile Name") == true)
    }
}
