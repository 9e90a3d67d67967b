import Encodings
import MovieModel
import Testing

@testable import TestSupport

/// Media servers' libraries, with the members that could be taken for the film's own.
@Suite struct LibraryTests {
    private func everything(in text: String) throws -> String {
        let read = try preview(text)
        #expect(read.problems.isEmpty)
        return read.rows(
            "imdb_id", "tmdb_id", "title", "year", "runtime_minutes", "genres", "directors", "cast", "rating", "votes",
            "my_rating", "certification", "poster_url")
    }

    @Test func radarr() throws {
        let text = """
            [{"id":1,"title":"Pier","alternateTitles":[{"title":"Mole","id":3}],"year":2003,"runtime":95,"tmdbId":5,
            "imdbId":"tt0000011","certification":"PG","genres":["Drama"],"tags":[1],"studio":"Example Films","hasFile":true,
            "images":[{"coverType":"fanart","remoteUrl":"https://example.org/f.jpg"},
            {"coverType":"poster","url":"/MediaCover/1/poster.jpg","remoteUrl":"https://example.org/p.jpg"}],
            "ratings":{"metacritic":{"votes":0,"value":71},"tmdb":{"votes":60,"value":6.1},"imdb":{"votes":900,"value":7.2}},
            "collection":{"title":"Piers","tmdbId":9},"movieFile":{"id":4,"mediaInfo":{"runTime":"1:34:10"}}},
            {"id":2,"title":"Tide","year":0,"runtime":0,"tmdbId":6,"ratings":{"tmdb":{"votes":3,"value":9}}}]
            """
        #expect(
            try everything(in: text)
                == "tt0000011|5|Pier|2003|95|Drama|||7.2|900|-|PG|https://example.org/p.jpg; -|6|Tide|-|-||||-|-|-|-|-")
    }

    @Test func jellyfin() throws {
        let text = """
            {"Items":[{"Name":"Pier","Id":"0a","ProductionYear":2003,"RunTimeTicks":57000000000,"CriticRating":71,
            "CommunityRating":7.2,"OfficialRating":"PG","Genres":["Drama"],"Type":"Movie","MediaType":"Video",
            "ProviderIds":{"Tmdb":"5","Imdb":"tt0000011","TmdbCollection":"9"},"Studios":[{"Name":"Example Films"}],
            "People":[{"Name":"Ben Sample","Role":"Ida","Type":"Actor"},{"Name":"Ada Example","Type":"Director"},
            {"Name":"Cy Model","Type":"Writer"}]},
            {"Name":"Piers","Type":"BoxSet","ProviderIds":{"Tmdb":"9"}}],"TotalRecordCount":2}
            """
        #expect(try everything(in: text) == "tt0000011|5|Pier|2003|95|Drama|Ada Example|Ben Sample|7.2|-|-|PG|-")
    }

    @Test func plex() throws {
        let text = """
            <MediaContainer size="2" title1="Films" title2="All Films">
            <Video ratingKey="19" guid="plex://movie/abc" type="movie" title="Pier" contentRating="PG" rating="7.2"
            audienceRating="8.0" userRating="9.0" year="2003" thumb="/library/metadata/19/thumb" duration="5700000">
            <Media duration="5699000"><Part duration="5699000" file="/films/Pier (2003).mkv"/></Media>
            <Guid id="tmdb://5"/><Guid id="imdb://tt0000011"/><Genre tag="Drama"/><Director tag="Ada Example"/>
            <Role tag="Ben Sample"/><Role tag="Cy Model"/><Collection tag="Piers"/></Video>
            <Video ratingKey="20" guid="com.plexapp.agents.themoviedb://6?lang=en" type="movie" title="Tide"/>
            </MediaContainer>
            """
        #expect(
            try everything(in: text)
                == "tt0000011|5|Pier|2003|95|Drama|Ada Example|Ben Sample,Cy Model|8.0|-|9.0|PG|-; -|6|Tide|-|-||||-|-|-|-|-"
        )
    }

    static let kodiMovie = """
        <movie><title>Pier</title><ratings><rating name="themoviedb" max="10"><value>6.1</value><votes>60</votes></rating>
        <rating name="imdb" max="10" default="true"><value>7.2</value><votes>900</votes></rating></ratings>
        <userrating>0</userrating><runtime>95</runtime><mpaa>Rated PG</mpaa><id>5</id><uniqueid type="tmdb">5</uniqueid>
        <uniqueid type="imdb">tt0000011</uniqueid><genre>Drama</genre><genre>War</genre><set><name>Piers</name></set>
        <director>Ada Example</director><year>2003</year><art><poster>https://example.org/p.jpg</poster></art>
        <actor><name>Ben Sample</name><role>Ida</role><thumb>https://example.org/b.jpg</thumb></actor></movie>
        """

    @Test(arguments: [
        kodiMovie,
        """
        <videodb><version>1</version>\(kodiMovie)<musicvideo><title>Song</title><year>1999</year></musicvideo>
        <tvshow><title>Show</title><year>2013</year><episodedetails><title>One</title></episodedetails>
        <episodedetails><title>Two</title></episodedetails></tvshow></videodb>
        """,
    ]) func kodi(text: String) throws {
        #expect(
            try everything(in: text)
                == "tt0000011|5|Pier|2003|95|Drama,War|Ada Example|Ben Sample|7.2|900|-|PG|https://example.org/p.jpg")
    }

    @Test(arguments: [
        (#"<list><title>Mine</title><film year="2003">Pier</film><film year="2014">Tide</film></list>"#, ""),
        (
            "<l><seen><movie><title><i>P</i>ier</title><year>2003</year></movie></seen><todo><movie><title>Tide</title><year>2014</year></movie></todo></l>",
            ""
        ),
        ("<a><b><c>Pier</c><d>2003</d></b><b><c>Tide</c><d>2014</d></b></a>", ""),
        (
            #"<a><movie title="Advert" year="1990"/><seen title="Pier" year="2003"/><seen title="Tide" year="2014"/></a>"#,
            "records = seen"
        ),
    ]) func otherXMLHasItsRecordsFound(text: String, keys: String) throws {
        let read = try preview(text, keys)
        #expect(read.rows("title", "year") == "Pier|2003; Tide|2014")
        #expect(read.summary.format == .xml)
    }
}
